// Stepping through the games of a report.

import { Board, boardOf } from "../view/board.js";
import { html, isShortcut, replace, reveal } from "../view/dom.js";
import { chanceChart, Graph } from "../view/graph.js";

/** @typedef {import("../view/board.js").BoardState} BoardState */
/** @import { Replay, Replays } from "../messages.js" */

/** The games that the list gains at a time. */
const BATCH = 100;

/**
 * The start, and the board after each move.
 * @param {BoardState} start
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

export class Viewer {
  #ply = 0;
  /** @type {BoardState[]} */
  #states = [];
  #heading = html("p", { class: "heading" });
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #moves = html("div", { class: "moves" });
  #list = html("div", { class: "games" });
  #graph = new Graph(html("div", { class: "chances" }), (ply) => this.#show(ply));

  /**
   * @param {HTMLElement} element
   * @param {Replays} replays
   */
  constructor(element, replays) {
    this.replays = replays;
    this.game = replays.games[0];
    this.board = new Board(replays.labels);
    /** @type {[string, string, string, number][]} */
    const steps = [
      ["«", "First move", "Home", -99],
      ["‹", "Back", "ArrowLeft", -1],
      ["›", "Forward", "ArrowRight", 1],
      ["»", "Last move", "End", 99],
    ];
    const buttons = steps.map(([sign, name, , step]) =>
      html("button", { "aria-label": name, title: name, onclick: () => this.#show(this.#ply + step) }, sign),
    );
    this.board.element.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.board.element.getBoundingClientRect();
      this.#show(this.#ply + (clientX < left + width / 2 ? -1 : 1));
    });
    document.addEventListener("keydown", (event) => {
      const step = steps.find(([, , key]) => key === event.key)?.[3];
      if (!step || !isShortcut(event)) return;
      event.preventDefault();
      this.#show(this.#ply + step);
    });

    const hasList = replays.games.length > 1;
    element.className = hasList ? "viewer with-list" : "viewer";
    replace(
      element,
      hasList && html("div", { class: "column" }, this.#filter(), this.#list),
      html("div", { class: "column" }, this.board.element, html("nav", { class: "steps" }, ...buttons)),
      html("div", { class: "column" }, this.#heading, this.#caption, this.#graph.element, this.#moves),
    );
    this.#showGames(replays.games);
  }

  #filter() {
    const { games } = this.replays;
    const groups = [...new Set(games.flatMap((game) => game.groups))].sort();
    if (!groups.length) return null;
    const select = html(
      "select",
      { "aria-label": "Which games" },
      ...["All games", ...groups].map((name) => html("option", {}, name)),
    );
    select.addEventListener("change", () => {
      const group = groups[select.selectedIndex - 1];
      this.#showGames(games.filter((game) => !group || game.groups.includes(group)));
    });
    return select;
  }

  /** @param {Replay[]} games */
  #showGames(games) {
    const addBatch = () => {
      for (const game of games.slice(this.#list.children.length, this.#list.children.length + BATCH)) {
        const button = html("button", { onclick: () => this.#open(game, button) }, game.title);
        this.#list.append(button);
      }
    };
    replace(this.#list);
    addBatch();
    this.#list.onscroll = () => {
      if (this.#list.scrollHeight - this.#list.scrollTop < 3 * this.#list.clientHeight) addBatch();
    };
    this.#open(games[0], this.#list.children[0]);
  }

  /**
   * @param {Replay} game
   * @param {Element} entry
   */
  #open(game, entry) {
    this.game = game;
    this.#states = unpack(game.start ?? this.replays.start, game.steps);
    for (const other of this.#list.children) other.ariaCurrent = String(other === entry);
    replace(this.#heading, html("b", {}, game.title), game.detail && html("span", {}, game.detail));
    this.#heading.hidden = !game.title;
    const buttons = this.#states.slice(1).map((_, ply) => {
      const className = `${this.#states[ply].side} ${game.notes[ply]?.judgement ?? ""}`;
      return html("button", { class: className, onclick: () => this.#show(ply + 1) }, this.#title(ply));
    });
    replace(this.#moves, ...buttons);
    this.#show(game.open);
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

  /** @param {number} wanted */
  #show(wanted) {
    const plies = this.#states.length - 1;
    const ply = Math.max(0, Math.min(plies, wanted));
    this.#ply = ply;
    const note = this.game.notes[ply - 1];
    const isBettered = note && note.judgement !== "best";
    const notes = new Map(isBettered ? [[note.best, { kind: "hint", speech: "the best move" }]] : []);
    this.board.draw(this.#states[ply], { notes, badge: note });

    const title = ply ? `${this.#title(ply - 1)} ${note?.judgement ?? ""}` : "The start";
    const lines = [note?.text, remarks(this.game, ply - 1)].filter(Boolean);
    replace(
      this.#caption,
      html("b", { class: note?.judgement }, title),
      ...lines.map((line) => html("span", {}, line)),
    );
    [...this.#moves.children].forEach((button, index) => {
      button.ariaCurrent = String(index + 1 === ply);
    });
    reveal(this.#moves, this.#moves.children[Math.max(ply - 1, 0)]);

    const reviewed = Object.values(this.game.notes);
    this.#graph.element.hidden = reviewed.length < Math.max(plies, 2);
    this.#graph.draw(chanceChart(reviewed, plies, ply));
  }
}
