// The list of moves, with its variations, glyphs and comments.

import { squareOf } from "../game/tree.js";
import { h, render, reveal } from "../view/dom.js";
import { RESULTS } from "../view/words.js";

/** @import { Game } from "../game/game.js" */
/** @import { Node } from "../game/tree.js" */
/** @import { Content } from "../view/dom.js" */

/** PGN's numbers for a move, each with its sign and its name.
 * @type {[number, string, string][]} */
export const MOVE_GLYPHS = [
  [3, "!!", "brilliant"],
  [1, "!", "good"],
  [5, "!?", "interesting"],
  [6, "?!", "inaccuracy"],
  [2, "?", "mistake"],
  [4, "??", "blunder"],
];
/** And for the position after it.
 * @type {[number, string, string][]} */
export const POSITION_GLYPHS = [
  [18, "+−", "X is winning"],
  [16, "±", "X is better"],
  [10, "=", "level"],
  [13, "∞", "unclear"],
  [17, "∓", "O is better"],
  [19, "−+", "O is winning"],
];

/**
 * The mark on a move: the user's own, or else the review's.
 * @param {Node} node
 * @param {import("../messages.js").Note} [note]
 */
export function badgeOf({ annotation }, note) {
  const own = MOVE_GLYPHS.find(([glyph]) => annotation.glyphs?.includes(glyph));
  return own ? { symbol: own[1], judgement: own[2] } : note;
}

/** @param {Node} node Its glyphs beyond that mark. */
function otherGlyphs({ annotation }) {
  const first = MOVE_GLYPHS.find(([glyph]) => annotation.glyphs?.includes(glyph))?.[0];
  const signOf = (/** @type {number} */ glyph) =>
    [...MOVE_GLYPHS, ...POSITION_GLYPHS].find(([own]) => own === glyph)?.[1] ?? `$${glyph}`;
  return (annotation.glyphs ?? []).filter((glyph) => glyph !== first).map((glyph) => ` ${signOf(glyph)}`);
}

/** @param {string[] | undefined} comments */
function remarks(comments = []) {
  return comments.map((comment) => h("p", { class: "comment" }, comment));
}

export class MoveList {
  #element = document.createElement("div");
  /** What it was last drawn from. A tree can be large, and the engine's findings redraw the page often.
   * @type {unknown[]} */
  #drawn = [];
  /** @type {Game["notes"]} */
  #notes = new Map();

  /** @param {import("../app/app.js").App} app */
  constructor(app) {
    this.app = app;
    this.#element.id = "moves";
    // This follows its coming into the document too.
    new ResizeObserver(() => reveal(this.#element, this.#current)).observe(this.#element);
  }

  /** @returns {HTMLElement | null} */
  get #current() {
    return this.#element.querySelector('[aria-current="true"]');
  }

  /** @param {boolean} isWhole If not, it has only the main line's moves. */
  view(isWhole = true) {
    const { game } = this.app;
    const state = [game.root, game.version, game.current, game.review];
    if (state.some((part, place) => part !== this.#drawn[place])) {
      this.#drawn = state;
      this.#draw(game, isWhole);
    }
    return this.#element;
  }

  /**
   * @param {Game} game
   * @param {boolean} isWhole
   */
  #draw(game, isWhole) {
    const list = this.#element;
    const hadFocus = list.contains(document.activeElement);
    this.#notes = isWhole ? game.notes : new Map();
    const moves = isWhole
      ? this.#after(game.root, false)
      : game.mainLine.slice(1).map((node) => this.#move(node, true));
    const isEmpty = isWhole ? !game.root.children.length : !game.plies;
    render(
      list,
      isWhole && remarks(game.root.annotation.comments),
      moves,
      isEmpty && h("p", { class: "soft" }, "No moves yet. Choose a square on the board."),
      game.result && h("b", { class: "result" }, RESULTS[game.result]),
    );
    if (hadFocus) this.#current?.focus({ preventScroll: true });
    // Measuring it sooner would lay the page out twice.
    requestAnimationFrame(() => reveal(list, this.#current));
  }

  /**
   * @param {Node} node
   * @param {boolean} followsMove If not, a move of O has its number too.
   */
  #move(node, followsMove) {
    const { app } = this;
    const { game } = app;
    const { number, board } = (node.parent ?? node).position;
    const badge = badgeOf(node, this.#notes.get(node));
    const isCurrent = node === game.current;
    const isReachable = isCurrent || (game.current === game.root && node === game.root.children[0]);
    const onclick = app.action(() => {
      if (app.game.root === game.root) game.current = node;
    });
    return h(
      "button",
      {
        type: "button",
        class: badge?.symbol && badge.judgement,
        "aria-current": isCurrent,
        tabindex: isReachable ? 0 : -1,
        onclick,
      },
      (board.side === "x" || !followsMove) && h("span", { class: "soft" }, `${number} `),
      [game.labels.squares[squareOf(node)].replace(" ", ","), badge?.symbol, ...otherGlyphs(node)].join(""),
    );
  }

  /**
   * `node`'s move with what is said of it, then its `rivals`, and then all that follows it.
   * @param {Node} node
   * @param {boolean} followsMove
   * @param {Node[]} rivals
   * @returns {Content}
   */
  #line(node, followsMove, rivals) {
    const { starting_comments, comments } = node.annotation;
    return [
      remarks(starting_comments),
      this.#move(node, followsMove),
      remarks(comments),
      rivals.map((rival) => this.#variation(rival)),
      this.#after(node, !rivals.length && !comments),
    ];
  }

  /** @param {Node} node */
  #variation(node) {
    return h("div", { class: "variation" }, this.#line(node, false, []));
  }

  /**
   * @param {Node} node
   * @param {boolean} followsMove
   * @returns {Content}
   */
  #after(node, followsMove) {
    if (node === this.app.game.tip) return node.children.map((child) => this.#variation(child));
    const [main, ...rivals] = node.children;
    return main && this.#line(main, followsMove, rivals);
  }
}
