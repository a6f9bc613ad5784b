// The board: a view of plain state. It knows where squares lie, and nothing of the rules.

import { html, replace, svg } from "./dom.js";

/** @typedef {import("../messages.js").BoardView} BoardState */
/** @typedef {import("../messages.js").Labels} Labels */
/**
 * What is shown on a square beside its mark.
 * @typedef {object} Note
 * @property {string} [text]
 * @property {string} [kind] Classes: `best`, `proven`, `hint`.
 * @property {string} [speech] The same for a screen reader.
 */
/**
 * @typedef {object} Extras
 * @property {Map<number, Note>} [notes]
 * @property {Map<number, number>} [moves] The squares that can be chosen, and the boards that each sends to.
 * @property {{ symbol: string, judgement: string } | null} [badge] For the last move.
 */

/** @param {string} letter */
export function mark(letter) {
  const shape =
    letter === "x" ? svg("path", { d: "M5.5 5.5l9 9m0-9l-9 9" }) : svg("circle", { cx: 10, cy: 10, r: 5 });
  return svg("svg", { class: `mark ${letter}`, viewBox: "0 0 20 20", "aria-hidden": "true" }, shape);
}

/** @param {number} square */
export function boardOf(square) {
  return Math.floor(square / 27) * 3 + Math.floor((square % 9) / 3);
}

/**
 * The grid line of the nth square from the left or the top. A gap follows every third.
 * @param {number} n
 */
function track(n) {
  return 1 + n + Math.floor(n / 3);
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function setIfNew(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** @type {Record<string, string>} */
const CLOSED_WORDS = { x: "board won by X", o: "board won by O", "#": "drawn board" };

export class Board {
  /** @type {Map<number, HTMLElement>} */
  #cells = new Map();
  /** @type {{ back: HTMLElement, front: HTMLElement }[]} */
  #boards = [];
  /** @type {Map<number, number>} */
  #moves = new Map();
  #pointed = -1;

  /**
   * @param {Labels} labels
   * @param {(square: number) => void} [onChoose] Without this the board is only to look at.
   */
  constructor(labels, onChoose) {
    this.labels = labels;
    this.width = labels.files.length;
    this.onChoose = onChoose;
    this.element = html("div", { class: `board width-${this.width}`, role: "grid", "aria-label": "Board" });
    for (let index = 0; index < (this.width / 3) ** 2; index++) this.#addBoard(index);
    for (let rank = this.width - 1; rank >= 0; rank--) this.#addRank(rank);
    for (const [file, name] of labels.files.entries()) this.#addLabel(name, `-2 / ${track(file) + 1}`);
    if (onChoose) this.#cells.get(10 * (this.width >> 1))?.setAttribute("tabindex", "0");
  }

  focus() {
    [...this.#cells.values()].find((cell) => cell.tabIndex === 0)?.focus({ preventScroll: true });
  }

  /** @param {number} index */
  #addBoard(index) {
    const row = track(this.width - 3 - 3 * Math.floor(index / 3));
    const style = `grid-area: ${row} / ${track(3 * (index % 3)) + 1} / span 3 / span 3`;
    const [back, front] = ["back", "front"].map((name) =>
      html("div", { class: name, "aria-hidden": "true" }),
    );
    back.style.cssText = front.style.cssText = style;
    this.#boards.push({ back, front });
    this.element.append(back, front);
  }

  /** @param {number} rank */
  #addRank(rank) {
    const line = track(this.width - 1 - rank);
    const row = html("div", { role: "row" });
    for (let file = 0; file < this.width; file++) {
      const cell = this.#cell(9 * rank + file);
      cell.style.gridArea = `${line} / ${track(file) + 1}`;
      row.append(cell);
    }
    this.element.append(row);
    this.#addLabel(this.labels.ranks[rank], `${line} / 1`);
  }

  /**
   * @param {string} name
   * @param {string} area
   */
  #addLabel(name, area) {
    const label = html("span", { class: "axis", "aria-hidden": "true" }, name);
    label.style.gridArea = area;
    this.element.append(label);
  }

  /** @param {number} square */
  #cell(square) {
    const cell = html("div", { role: "gridcell", "data-square": this.labels.squares[square] });
    this.#cells.set(square, cell);
    if (!this.onChoose) return cell;
    cell.tabIndex = -1;
    // A click must not take the arrow keys away from the list of moves.
    cell.addEventListener("mousedown", (event) => event.preventDefault());
    cell.addEventListener("click", () => this.onChoose?.(square));
    cell.addEventListener("keydown", (event) => this.#onKey(event, square));
    cell.addEventListener("pointerenter", (event) =>
      this.#point(event.pointerType === "mouse" ? square : -1),
    );
    cell.addEventListener("focus", () => this.#point(square));
    for (const name of ["pointerleave", "blur"]) cell.addEventListener(name, () => this.#point(-1));
    return cell;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} square
   */
  #onKey(event, square) {
    const step = {
      ArrowLeft: square % 9 ? -1 : 0,
      ArrowRight: square % 9 < 8 ? 1 : 0,
      ArrowUp: 9,
      ArrowDown: -9,
    }[event.key];
    if (event.key === "Enter" || event.key === " ") this.onChoose?.(square);
    else if (step === undefined) return;
    event.preventDefault();
    const next = this.#cells.get(square + (step ?? 0));
    if (!next) return;
    for (const cell of this.#cells.values()) cell.tabIndex = cell === next ? 0 : -1;
    next.focus();
  }

  /**
   * Shows where playing `square` would send the opponent.
   * @param {number} square
   */
  #point(square) {
    this.#pointed = square;
    const sends = this.#moves.get(square) ?? 0;
    for (const [index, { front }] of this.#boards.entries()) {
      front.classList.toggle("target", Boolean((sends >> index) & 1));
    }
  }

  /**
   * @param {BoardState} state
   * @param {Extras} extras
   */
  draw(state, extras = {}) {
    this.#moves = extras.moves ?? new Map();
    this.element.dataset.side = state.side;
    this.#boards.forEach(({ back, front }, index) => {
      const letter = state.boards[index];
      back.dataset.state = (state.playable >> index) & 1 ? "playable" : letter;
      const isWon = this.width > 3 && "xo".includes(letter);
      if (front.dataset.state !== letter) replace(front, isWon && mark(letter));
      front.dataset.state = letter;
    });
    for (const [square, cell] of this.#cells) this.#drawCell(cell, square, state, extras);
    this.#point(this.#pointed);
  }

  /**
   * @param {HTMLElement} cell
   * @param {number} square
   * @param {BoardState} state
   * @param {Extras} extras
   */
  #drawCell(cell, square, state, { notes, badge }) {
    const letter = state.cells[square];
    const note = notes?.get(square);
    const isLast = state.last === square;
    const isOpen = this.#moves.has(square);
    const closed = this.width > 3 && CLOSED_WORDS[state.boards[boardOf(square)]];
    const classes = ["cell", isLast && "last", isOpen && "open", closed && "closed", note?.kind];
    setIfNew(cell, "class", classes.filter(Boolean).join(" "));
    const words = [this.labels.squares[square], letter === "." ? "empty" : letter.toUpperCase()];
    const extra = [isLast && "last move", isOpen && "playable", closed, note?.speech];
    setIfNew(cell, "aria-label", [...words, ...extra.filter(Boolean)].join(", "));

    // Replacing what has not changed would lose a click that is half made.
    const shown = `${letter}|${note?.text}|${isLast && badge?.symbol}`;
    if (cell.dataset.shown === shown) return;
    cell.dataset.shown = shown;
    replace(
      cell,
      letter !== "." && mark(letter),
      note?.text && html("span", { class: "note" }, note.text),
      isLast && badge?.symbol && html("b", { class: `badge ${badge.judgement}` }, badge.symbol),
    );
  }
}
