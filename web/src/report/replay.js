// Stepping through the games of a report.

import { Board } from "../view/board.js";
import { button, chips, listenForSteps, steps } from "../view/controls.js";
import { h, render, reveal } from "../view/dom.js";
import { boardOf, drawingOf } from "../view/drawing.js";
import { chanceChart, Graph } from "../view/graph.js";
import { nameOfSquare } from "../view/words.js";

/** @import { BoardView, Replay, Replays } from "../messages.js" */

/** The games that the list gains at a time. */
const BATCH = 100;
/** Where `ninefold board` is, unless its port is taken. */
const BOARD = "http://127.0.0.1:9009/";

/**
 * The start, and the board after each move.
 * @param {BoardView} start
 * @param {string} steps
 */
function unpack(start, steps) {
  const put = (/** @type {string} */ text, /** @type {number} */ at, /** @type {string} */ letter) =>
    text.slice(0, at) + letter + text.slice(at + 1);
  const states = [start];
  for (const [name, result, next] of steps.match(/.../g) ?? []) {
    const before = states[states.length - 1];
    const last = name.charCodeAt(0) - "(".charCodeAt(0);
    const boards = put(before.boards, boardOf(last), result);
    const isPlayable = (/** @type {number} */ index) =>
      next === "*" ? boards[index] === "." : next === String(index);
    const playable = [...boards].reduce((mask, _, index) => mask | (Number(isPlayable(index)) << index), 0);
    states.push({
      cells: put(before.cells, last, before.side),
      boards,
      playable,
      last,
      side: before.side === "x" ? "o" : "x",
    });
  }
  return states;
}

/**
 * What is known of the move after `ply` others, in words.
 * @param {Replay} game
 * @param {number} ply
 */
function remarks({ times, scores, messages }, ply) {
  const score = scores[ply];
  const isProof = score != null && Math.abs(score) > 29000;
  const own = isProof
    ? score > 0
      ? "a proven win"
      : "a proven loss"
    : score != null && `${score < 0 ? "" : "+"}${(score / 100).toFixed(2)}`;
  const all = [
    times[ply] > 0 && `${times[ply]} ms`,
    own && `its score: ${own}`,
    messages[ply] && `“${messages[ply]}”`,
  ];
  return all.filter(Boolean).join(" · ");
}

/** @param {BoardView[]} states */
const squaresOf = (states) => states.slice(1).map(({ last }) => last ?? 0);

/**
 * A link that opens a game on the board, with `line` as a variation if it is none of the game's own.
 * @param {string} rules
 * @param {string | undefined} fen
 * @param {number[]} squares
 * @param {number[]} line The moves that lead to the position.
 */
function linkTo(rules, fen, squares, line) {
  const fork = line.findIndex((square, ply) => square !== squares[ply]);
  const words = squares.map(nameOfSquare);
  // A variation stands after the move whose place it takes, which may be the last of the game.
  const from = Math.min(fork, squares.length - 1);
  if (fork >= 0) words.splice(from + 1, 0, `(${line.slice(from).map(nameOfSquare).join(" ")})`);
  const tags = `[Rules "${rules}"]${fen ? ` [FEN "${fen}"]` : ""}`;
  return `${BOARD}#${new URLSearchParams({ v: "1", rules, game: [tags, ...words].join(" "), at: line.join(".") })}`;
}

export class Viewer {
  #ply = 0;
  /** @type {BoardView[]} */
  #states = [];
  /** A line in place of the move on show, and how much of it is on the board.
   * @type {{ name: string, states: BoardView[], ply: number } | null} */
  #line = null;
  #group = "";
  #listed = BATCH;
  #board = new Board();
  #graph = new Graph(document.createElement("div"), (ply) => this.#show(ply));

  /**
   * @param {HTMLElement} element
   * @param {Replays} replays
   */
  constructor(element, replays) {
    this.element = element;
    this.replays = replays;
    this.game = replays.games[0];
    this.groups = [...new Set(replays.games.flatMap((game) => game.groups))].sort();
    element.className = replays.games.length > 1 ? "viewer with-list" : "viewer";
    this.#graph.element.classList.add("chances");
    this.#board.element.onclick = ({ clientX }) => {
      const { left, width } = this.#board.element.getBoundingClientRect();
      this.#step(clientX < left + width / 2 ? "back" : "forward");
    };
    listenForSteps((step) => this.#step(step));
    this.#open(this.game);
  }

  /** @param {import("../view/controls.js").Step} step Stepping back out of a line returns to the game. */
  #step(step) {
    if (step === "up" || step === "down") return false;
    const by = { first: -99, back: -1, forward: 1, last: 99 }[step];
    const line = this.#line;
    if (line && line.ply + by > 0) {
      line.ply = Math.min(line.ply + by, line.states.length - 1);
      this.#draw();
    } else this.#show(this.#ply + by);
    return true;
  }

  /** @param {Replay} game */
  #open(game) {
    this.game = game;
    this.#states = unpack(game.start ?? this.replays.start, game.steps);
    this.#show(game.open);
  }

  /** @param {number} ply */
  #show(ply) {
    this.#ply = Math.max(0, Math.min(this.#states.length - 1, ply));
    this.#line = null;
    this.#draw();
    const moves = this.element.querySelector(".moves");
    reveal(moves, moves?.children[Math.max(this.#ply - 1, 0)]);
  }

  #list() {
    const chosen = () =>
      this.replays.games.filter((game) => !this.#group || game.groups.includes(this.#group));
    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
      [this.#group, this.#listed] = [target.value, BATCH];
      this.#open(chosen()[0]);
    };
    const onscroll = (/** @type {{ target: HTMLElement }} */ { target }) => {
      if (target.scrollHeight - target.scrollTop > 3 * target.clientHeight) return;
      this.#listed += BATCH;
      this.#draw();
    };
    const options = ["", ...this.groups].map((value) => h("option", { value }, value || "All games"));
    const entry = (/** @type {Replay} */ game) =>
      button(game.title, () => this.#open(game), { key: null, "aria-current": game === this.game });
    return h(
      "div",
      { class: "column" },
      this.groups.length > 0 &&
        h("select", { "aria-label": "Which games", value: this.#group, onchange }, options),
      h("div", { class: "games", key: this.#group, onscroll }, chosen().slice(0, this.#listed).map(entry)),
    );
  }

  /**
   * `12… e5??`
   * @param {number} ply
   */
  #title(ply) {
    const { cells, side } = this.#states[ply];
    const number = 1 + (cells.replaceAll(".", "").length >> 1);
    const name = this.replays.labels.squares[this.#states[ply + 1].last ?? 0];
    return `${number}${side === "x" ? "." : "…"} ${name}${this.game.notes[ply]?.symbol ?? ""}`;
  }

  /**
   * @param {string} name
   * @param {string} steps
   */
  #lineOf(name, steps) {
    const states = unpack(this.#states[this.#ply - 1], steps);
    const pick = (/** @type {number} */ ply) => {
      this.#line = { name, states, ply };
      this.#draw();
    };
    const shown = this.#line?.name === name ? this.#line.ply : 0;
    return h(
      "div",
      { class: "line" },
      h("span", { class: "soft" }, name),
      chips(this.replays.labels, squaresOf(states), pick, shown),
    );
  }

  #commentary() {
    const { game, replays } = this;
    const [ply, line] = [this.#ply, this.#line];
    const [note, fault] = [game.notes[ply - 1], game.faults[ply - 1]];
    const title = ply ? `${this.#title(ply - 1)} ${note?.judgement ?? ""}` : "The start";
    const reasons = fault?.reasons.map(({ text }) => text) ?? [];
    const sentences = [...reasons, note?.text, remarks(game, ply - 1)].filter(Boolean);
    const squares = squaresOf(this.#states);
    const path = line
      ? [...squares.slice(0, ply - 1), ...squaresOf(line.states).slice(0, line.ply)]
      : squares.slice(0, ply);
    const link = { href: linkTo(replays.rules, game.fen, squares, path), target: "_blank" };
    return [
      game.title &&
        h("p", { class: "heading" }, h("b", {}, game.title), game.detail && h("span", {}, game.detail)),
      h(
        "p",
        { class: "caption", "aria-live": "polite" },
        h("b", { class: note?.judgement }, title),
        sentences.map((text) => h("span", {}, text)),
      ),
      fault &&
        h("div", {}, this.#lineOf("Refutation", fault.refutation), this.#lineOf("Better", fault.better)),
      h(
        "p",
        { class: "soft" },
        h("a", link, "Open this position on the board"),
        ", while “ninefold board” runs.",
      ),
    ];
  }

  #draw() {
    const { game, replays } = this;
    const [ply, line] = [this.#ply, this.#line];
    const plies = this.#states.length - 1;
    const note = game.notes[ply - 1];
    const isBettered = note && note.judgement !== "best";
    const notes = new Map(isBettered ? [[note.best, { kind: "hint", speech: "the best move" }]] : []);
    const drawing = drawingOf(game.faults[ply - 1]?.reasons ?? [], "bad");
    const scene = line
      ? { board: line.states[line.ply] }
      : { board: this.#states[ply], notes, badge: note, drawing };
    this.#board.draw({ labels: replays.labels, ...scene });

    const move = (/** @type {BoardView} */ { side }, /** @type {number} */ own) =>
      button(this.#title(own), () => this.#show(own + 1), {
        key: null,
        class: [side, game.notes[own]?.symbol && game.notes[own].judgement],
        "aria-current": own + 1 === ply,
      });
    const reviewed = Object.values(game.notes);
    render(
      this.element,
      replays.games.length > 1 && this.#list(),
      h(
        "div",
        { class: "column" },
        this.#board.element,
        h(
          "div",
          { class: "steps" },
          steps((step) => this.#step(step)),
        ),
      ),
      h(
        "div",
        { class: "column" },
        this.#commentary(),
        reviewed.length >= Math.max(plies, 2) && this.#graph.element,
        h("div", { class: "moves", key: "moves" }, this.#states.slice(0, -1).map(move)),
      ),
    );
    this.#graph.draw(chanceChart(reviewed, plies, ply));
  }
}
