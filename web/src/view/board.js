// The board: a view of plain state. It knows where squares lie, and nothing of the rules.

import { h, render } from "./dom.js";
import { boardOf, overlay } from "./drawing.js";

/** @import { BoardView, Labels } from "../messages.js" */
/**
 * What is shown on a square beside its mark.
 * @typedef {object} Note
 * @property {string} [text]
 * @property {string} [kind] Classes: `best`, `proven`, `lost`, `hint`.
 * @property {string} [speech] The same for a screen reader.
 */
/**
 * @typedef {object} Scene
 * @property {Labels} labels
 * @property {BoardView} board
 * @property {[number, number][]} [moves] The squares that can be played, and the boards that each sends to.
 * @property {Map<number, Note>} [notes]
 * @property {{ symbol: string, judgement: string } | null} [badge] For the last move.
 * @property {import("./drawing.js").Drawing | null} [drawing]
 */

/** @type {Record<string, string>} */
const CLOSED_WORDS = { x: "board won by X", o: "board won by O", "#": "drawn board" };

/** @param {string} letter */
export function mark(letter) {
  const shape =
    letter === "x" ? h("path", { d: "M5.5 5.5l9 9m0-9l-9 9" }) : h("circle", { cx: 10, cy: 10, r: 5 });
  return h("svg", { class: `mark ${letter}`, viewBox: "0 0 20 20", "aria-hidden": true, key: letter }, shape);
}

/**
 * The grid line of the nth square from the left or the top. A gap follows every third.
 * @param {number} n
 */
function track(n) {
  return 1 + n + Math.floor(n / 3);
}

/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, index) => index);

export class Board {
  element = document.createElement("div");
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Map<number, number>} */
  #moves = new Map();
  /** The square under the pointer or the focus. */
  #pointed = -1;
  /** The one square that Tab reaches. */
  #cursor = 40;

  /** @param {(square: number) => void} [onChoose] Without this the board is only to look at. */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  focus() {
    /** @type {HTMLElement | null} */ (this.element.querySelector('[tabindex="0"]'))?.focus({
      preventScroll: true,
    });
  }

  /** @param {Scene} scene */
  draw(scene) {
    const hadMoves = [...this.#moves.keys()].join();
    this.#scene = scene;
    this.#moves = new Map(scene.moves);
    // The keyboard's cursor follows the game to where it can go on.
    const open = [...this.#moves.keys()];
    const isLeftBehind = open.length > 0 && open.join() !== hadMoves && !this.#moves.has(this.#cursor);
    if (isLeftBehind) this.#cursor = open[open.length >> 1];
    if (!scene.labels.squares[this.#cursor]) this.#cursor = 10;
    this.#redraw();
    if (isLeftBehind && this.element.contains(document.activeElement)) this.focus();
  }

  #redraw() {
    if (!this.#scene) return;
    const { labels, board, drawing } = this.#scene;
    const width = labels.files.length;
    const label = (/** @type {string} */ name, /** @type {string} */ area) =>
      h("span", { class: "axis", "aria-hidden": true, style: `grid-area: ${area}` }, name);
    const scene = this.#scene;
    const row = (/** @type {number} */ rank) =>
      h(
        "div",
        { role: "row" },
        upTo(width).map((file) => this.#cell(9 * rank + file, scene)),
      );
    render(
      this.element,
      h(
        "div",
        {
          class: `board width-${width}`,
          key: width,
          role: "grid",
          "aria-label": "Board",
          "data-side": board.side,
        },
        upTo((width / 3) ** 2).map((index) => this.#smallBoard(index, scene)),
        upTo(width).reverse().map(row),
        labels.ranks.map((name, rank) => label(name, `${track(width - 1 - rank)} / 1`)),
        labels.files.map((name, file) => label(name, `-2 / ${track(file) + 1}`)),
        overlay(drawing ?? {}, width),
      ),
    );
  }

  /**
   * What lies behind its squares, and what lies in front.
   * @param {number} index
   * @param {Scene} scene
   */
  #smallBoard(index, { labels, board }) {
    const width = labels.files.length;
    const row = track(width - 3 - 3 * Math.floor(index / 3));
    const place = {
      style: `grid-area: ${row} / ${track(3 * (index % 3)) + 1} / span 3 / span 3`,
      "aria-hidden": true,
    };
    const letter = board.boards[index];
    const isTarget = width > 3 && ((this.#moves.get(this.#pointed) ?? 0) >> index) & 1;
    return [
      h("div", {
        ...place,
        class: "back",
        "data-state": (board.playable >> index) & 1 ? "playable" : letter,
      }),
      h(
        "div",
        { ...place, class: ["front", isTarget && "target"] },
        width > 3 && "xo".includes(letter) && mark(letter),
      ),
    ];
  }

  /**
   * @param {number} square
   * @param {Scene} scene
   */
  #cell(square, { labels, board, notes, badge }) {
    const width = labels.files.length;
    const letter = board.cells[square];
    const note = notes?.get(square);
    const isLast = board.last === square;
    const isOpen = this.#moves.has(square);
    const closed = width > 3 && CLOSED_WORDS[board.boards[boardOf(square)]];
    const name = labels.squares[square];
    const words = [
      name,
      letter === "." ? "empty" : letter.toUpperCase(),
      isLast && "last move",
      isOpen && "playable",
    ];
    return h(
      "div",
      {
        role: "gridcell",
        class: ["cell", isLast && "last", isOpen && "open", closed && "closed", note?.kind],
        style: `grid-area: ${track(width - 1 - Math.floor(square / 9))} / ${track(square % 9) + 1}`,
        "data-square": name,
        "aria-label": [...words, closed, note?.speech].filter(Boolean).join(", "),
        ...(this.onChoose && this.#listeners(square)),
      },
      letter !== "." && mark(letter),
      note?.text && h("span", { class: "note" }, note.text),
      isLast && badge?.symbol && h("b", { class: `badge ${badge.judgement}` }, badge.symbol),
    );
  }

  /** @param {number} square */
  #listeners(square) {
    return {
      tabindex: square === this.#cursor ? 0 : -1,
      // A click must not take the arrow keys away from the list of moves.
      onmousedown: (/** @type {MouseEvent} */ event) => {
        event.preventDefault();
        /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
      },
      onclick: () => this.onChoose?.(square),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event, square),
      onpointerenter: () => this.#point(square),
      onfocus: () => this.#point(square),
      onpointerleave: () => this.#point(-1),
      onblur: () => this.#point(-1),
    };
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} square
   */
  #onKey(event, square) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const step = {
      ArrowLeft: square % 9 ? -1 : 0,
      ArrowRight: square % 9 < 8 ? 1 : 0,
      ArrowUp: 9,
      ArrowDown: -9,
    }[event.key];
    if (event.key === "Enter" || event.key === " ") this.onChoose?.(square);
    else if (step === undefined) return;
    event.preventDefault();
    if (!step || !this.#scene?.labels.squares[square + step]) return;
    this.#cursor = square + step;
    this.#redraw();
    this.focus();
  }

  /**
   * Shows where playing `square` would send the opponent.
   * @param {number} square
   */
  #point(square) {
    this.#pointed = square;
    // A redraw that removes the focused square causes this, and must end first.
    queueMicrotask(() => this.#redraw());
  }
}
