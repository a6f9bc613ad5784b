// One game on the page: its tree, the place in it, and the edits that can be undone.

import { History } from "./history.js";
import {
  addNode,
  allFrom,
  childAt,
  endOf,
  follow,
  pathTo,
  remove,
  reorder,
  squareOf,
  squaresTo,
} from "./tree.js";

/** @import { Annotation, GameData, Labels, Note } from "../messages.js" */
/** @import { Session } from "../host/library.js" */
/** @import { Saved, SavedReview } from "../store/formats.js" */
/** @import { Node } from "./tree.js" */
/** @typedef {Omit<GameData, "moves" | "plies" | "annotations">} Facts */
/** @typedef {{ data: GameData, current: number }} Snapshot */

/** The library reads no larger tree. */
const MAX_MOVES = 5000;

export class Game {
  /** Counts the edits. Whatever draws or saves the game can tell from it that nothing has changed. */
  version = 0;
  /** The version that the store has been given. */
  keptVersion = 0;
  /** Whether another tab made the last edit. */
  isFollowing = false;
  /** @type {SavedReview | null} */
  review = null;
  // `#plant` sets the rest.
  facts = /** @type {Facts} */ ({});
  labels = /** @type {Labels} */ ({});
  root = /** @type {Node} */ ({});
  /** The end of the main line. Any moves after it are a variation. */
  tip = this.root;
  current = this.root;
  /** How it ended, if its moves do not show that.
   * @type {string | null} */
  ending = null;

  /** @type {History<Snapshot>} */
  history = new History();

  /**
   * @param {Session} library
   * @param {Omit<Saved, "data">} header
   */
  constructor(library, header) {
    this.library = library;
    this.header = header;
  }

  /**
   * @param {Session} library
   * @param {Saved} saved
   * @param {number} [current] The node to show, if not the end of the main line.
   */
  static async open(library, { data, ...header }, current = data.plies) {
    const game = new Game(library, header);
    await game.#plant({ data, current });
    return game;
  }

  /** @param {Snapshot} snapshot */
  async #plant({ data, current }) {
    const { labels, positions, ending } = await this.library.ask("expand", { game: data });
    const { moves, plies, annotations, ...facts } = data;
    /** @type {Node[]} */
    const nodes = [];
    positions.forEach((position, index) => {
      nodes.push(addNode(index ? nodes[moves[index - 1][0]] : null, position, annotations[index]));
    });
    Object.assign(this, { facts, labels, ending, root: nodes[0], tip: nodes[plies] });
    this.current = nodes[current] ?? this.tip;
  }

  /** Asks the library again for all that it said, as after a change of notation. */
  refresh() {
    return this.#plant(this.snapshot());
  }

  /** @returns {Snapshot} The main line comes first, as the library wants. */
  snapshot() {
    const { mainLine } = this;
    const branches = mainLine.flatMap(({ children }) =>
      children.filter((child) => !mainLine.includes(child)),
    );
    const nodes = [...mainLine, ...branches.flatMap(allFrom)];
    const places = new Map(nodes.map((node, place) => [node, place]));
    const annotated = nodes.filter(({ annotation }) => Object.keys(annotation).length);
    const data = {
      ...this.facts,
      result: this.result,
      moves: nodes
        .slice(1)
        .map((node) => /** @type {[number, number]} */ ([places.get(node.parent ?? node), squareOf(node)])),
      plies: this.plies,
      annotations: Object.fromEntries(annotated.map((node) => [places.get(node), node.annotation])),
    };
    return { data, current: places.get(this.current) ?? 0 };
  }

  /** Its id, once it has anything to keep. */
  get address() {
    return this.version || this.header.revision ? this.header.id : "";
  }

  get mainLine() {
    return pathTo(this.tip);
  }

  get plies() {
    return this.mainLine.length - 1;
  }

  get result() {
    return this.header.isFinished ? this.facts.result : this.tip.position.result;
  }

  /** Whether its main line is what was played, which no edit may change. */
  get isFixed() {
    return this.header.isFinished || Boolean(this.header.contest);
  }

  /** @param {Node} node What the library needs to know its position. */
  subject(node = this.current) {
    return { rules: this.facts.rules, fen: node.position.fen };
  }

  /** What the review says of each move of the main line that it has seen. */
  get notes() {
    /** @type {Map<Node, Note>} */
    const notes = new Map();
    for (const [ply, node] of this.mainLine.slice(1).entries()) {
      const note = this.review?.moves[ply];
      if (!note || this.review?.squares[ply] !== squareOf(node)) break;
      notes.set(node, note);
    }
    return notes;
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    const { current, tip } = this;
    const siblings = current.parent?.children ?? [];
    const isBeforeTip = current !== tip && this.mainLine.includes(current);
    const targets = {
      first: this.root,
      back: current.parent,
      forward: current.children[0],
      last: isBeforeTip ? tip : endOf(current),
      up: siblings[siblings.indexOf(current) - 1],
      down: siblings[siblings.indexOf(current) + 1],
    };
    this.current = targets[step] ?? current;
  }

  /** @param {number[]} squares */
  goTo(squares) {
    this.current = follow(this.root, squares);
  }

  /**
   * Makes an edit that can be undone.
   * @param {() => void} change
   * @param {unknown} [typedInto]
   */
  edit(change, typedInto = null) {
    this.history.remember(() => this.snapshot(), typedInto);
    change();
    this.#touch();
  }

  /**
   * Makes a change that no undo reaches back over: a move of a game that is being played, or its end.
   * @param {() => void} change
   */
  commit(change) {
    this.history = new History();
    change();
    this.#touch();
  }

  #touch() {
    this.version++;
    this.isFollowing = false;
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    return this.history.travel(way, this.snapshot(), (state) => this.#plant(state).then(() => this.#touch()));
  }

  /**
   * Works out the moves of a line. It fails, with the reason, at an illegal one.
   * @param {number[]} squares
   * @returns {Promise<() => Node>} Adds those that are new, and gives the last.
   */
  async prepare(squares, start = this.current) {
    const { positions } = await this.library.ask("line", { ...this.subject(start), squares });
    if (allFrom(this.root).length + squares.length > MAX_MOVES) {
      throw new Error(`a game may have up to ${MAX_MOVES} moves in all its variations`);
    }
    const extend = (/** @type {Node} */ node, /** @type {number} */ square, /** @type {number} */ ply) =>
      childAt(node, square) ?? addNode(node, positions[ply + 1]);
    return () => squares.reduce(extend, start);
  }

  /**
   * Goes to the end of a line from the current node, and adds as a variation whatever of it is new.
   * @param {number[]} squares
   */
  async explore(squares) {
    const known = follow(this.current, squares);
    if (squaresTo(known).length === squaresTo(this.current).length + squares.length) {
      this.current = known;
      return;
    }
    const add = await this.prepare(squares);
    this.edit(() => {
      this.current = add();
    });
  }

  /** @param {number} square At the end of a main line that is not fixed, it goes on with that. */
  async play(square) {
    if (this.current !== this.tip || this.isFixed) return this.explore([square]);
    const add = await this.prepare([square]);
    this.edit(() => this.advance(add()));
  }

  /** @param {Node} node The main line leads to it, and it is shown. */
  advance(node) {
    for (const own of pathTo(node)) reorder(own, 0);
    this.current = this.tip = node;
  }

  /** The first move of the innermost variation that can be moved up, of those that the current move is in. */
  get promotable() {
    const { mainLine, tip } = this;
    const canRise = (/** @type {Node} */ node) => {
      const place = node.parent?.children.indexOf(node) ?? 0;
      const displacesMain =
        node.parent === tip ? place === 0 : place === 1 && mainLine.includes(node.parent ?? node);
      return displacesMain ? !this.isFixed : place > 0;
    };
    return pathTo(this.current).findLast(canRise);
  }

  /** Moves the current variation up by one place, which may make it the main line. */
  promote() {
    const node = this.promotable;
    if (!node?.parent) return;
    const { parent } = node;
    this.edit(() => {
      reorder(node, Math.max(0, parent.children.indexOf(node) - 1));
      if (parent.children[0] === node && this.mainLine.includes(parent)) this.tip = endOf(node);
    });
  }

  get canDelete() {
    return Boolean(this.current.parent) && !(this.isFixed && this.mainLine.includes(this.current));
  }

  /** Deletes the current move, and all that follows it. */
  delete() {
    const node = this.current;
    const { parent } = node;
    if (!parent || !this.canDelete) return;
    this.edit(() => {
      const wasMain = this.mainLine.includes(node);
      remove(node);
      if (wasMain) this.tip = endOf(parent);
      this.current = parent;
    });
  }

  /**
   * @param {Node} node
   * @param {Annotation} changes An empty list removes what was there.
   */
  annotate(node, changes) {
    const entries = Object.entries({ ...node.annotation, ...changes });
    const kept = entries.filter(([, value]) => !Array.isArray(value) || value.length > 0);
    const change = () => {
      node.annotation = Object.fromEntries(kept);
    };
    this.edit(change, changes.comments && node);
  }
}
