// A game with its variations, as plain data. A node's first child is the main line.

/** @typedef {import("../messages.js").PositionReply} Position */
/** @typedef {{ position: Position, parent: Node | null, children: Node[] }} Node */
/** @typedef {Extract<import("../messages.js").Request, { type: "expand" }>["moves"]} Moves */

/** The library reads no larger tree. */
export const MAX_MOVES = 5000;

/**
 * @param {Node | null} parent
 * @param {Position} position
 */
export function addNode(parent, position) {
  /** @type {Node} */
  const node = { position, parent, children: [] };
  parent?.children.push(node);
  return node;
}

/** @param {[number, Position][]} list Each node after its parent, with that one's place. */
export function buildNodes(list) {
  /** @type {Node[]} */
  const nodes = [];
  for (const [parent, position] of list) nodes.push(addNode(nodes[parent] ?? null, position));
  return nodes;
}

/**
 * `node` and all that follows it, each after its parent.
 * @param {Node} node
 * @returns {Node[]}
 */
export function allFrom(node) {
  return [node, ...node.children.flatMap(allFrom)];
}

/**
 * The moves of `nodes`, as the library takes a tree.
 * @param {Node[]} nodes
 * @returns {Moves}
 */
export function movesOf(nodes) {
  const places = new Map(nodes.map((node, place) => [node, place]));
  return nodes.slice(1).map((node) => [places.get(node.parent ?? node) ?? 0, squareOf(node)]);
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
 * `node` and the main line after it.
 * @param {Node} node
 * @returns {Node[]}
 */
export function lineFrom(node) {
  return node.children.length ? [node, ...lineFrom(node.children[0])] : [node];
}

/**
 * The nodes from the start to `node`.
 * @param {Node} node
 * @returns {Node[]}
 */
export function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

/** @param {Node} node */
export function isOnMainLine(node) {
  return pathTo(node).every((own) => !own.parent || own.parent.children[0] === own);
}

/** @param {Node} node It becomes part of the main line. */
export function promote(node) {
  for (const own of pathTo(node)) {
    if (own.parent) own.parent.children = [own, ...own.parent.children.filter((other) => other !== own)];
  }
}

/** @param {Node} node It leaves the tree, with all that follows it. */
export function remove(node) {
  if (node.parent) node.parent.children = node.parent.children.filter((other) => other !== node);
}

/**
 * What tells the main line after `root` from any other.
 * @param {Node} root
 */
export function mainLineKey(root) {
  return lineFrom(root).map(squareOf).join(" ");
}
