// A game's moves with their variations. A node's first child goes on with its line.

/** @import { Annotation, PositionReply } from "../messages.js" */
/** @typedef {{ position: PositionReply, parent: Node | null, children: Node[], annotation: Annotation }} Node */

/**
 * @param {Node | null} parent
 * @param {PositionReply} position
 * @param {Annotation} annotation
 */
export function addNode(parent, position, annotation = {}) {
  /** @type {Node} */
  const node = { position, parent, children: [], annotation };
  parent?.children.push(node);
  return node;
}

/**
 * `node` and all that follows it, each after its parent.
 * @param {Node} node
 * @returns {Node[]}
 */
export function allFrom(node) {
  return [node, ...node.children.flatMap(allFrom)];
}

/** @param {Node} node The move that led to it. */
export function squareOf(node) {
  return node.position.board.last ?? 0;
}

/**
 * @param {Node} node
 * @param {number} square
 */
export function childAt(node, square) {
  return node.children.find((child) => squareOf(child) === square);
}

/**
 * The last node of the line that goes on from `node`.
 * @param {Node} node
 * @returns {Node}
 */
export function endOf(node) {
  return node.children.length ? endOf(node.children[0]) : node;
}

/**
 * The nodes from the start to `node`.
 * @param {Node} node
 * @returns {Node[]}
 */
export function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

/** @param {Node} node The moves from the start to it. */
export function squaresTo(node) {
  return pathTo(node).slice(1).map(squareOf);
}

/**
 * The node that `squares` lead to, or the last on the way that there is.
 * @param {Node} node
 * @param {number[]} squares
 * @returns {Node}
 */
export function follow(node, squares) {
  const child = squares.length ? childAt(node, squares[0]) : undefined;
  return child ? follow(child, squares.slice(1)) : node;
}

/**
 * Gives `node` another place among its siblings.
 * @param {Node} node
 * @param {number} place
 */
export function reorder(node, place) {
  remove(node);
  node.parent?.children.splice(place, 0, node);
}

/** @param {Node} node It leaves the tree, with all that follows it. */
export function remove(node) {
  if (node.parent) node.parent.children = node.parent.children.filter((other) => other !== node);
}
