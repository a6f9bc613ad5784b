// A second try at a mistake. A bad move is refuted on the board, and after a good one the game goes on.

import { pause } from "../app/jobs.js";
import { button, chips } from "../view/controls.js";
import { h } from "../view/dom.js";
import { discreet, drawingOf } from "../view/drawing.js";
import { faultOf, sceneOf, status } from "./scene.js";

/** @import { Note } from "../messages.js" */

/** The try shows for this long before its reply does. */
const REPLY_MS = 450;

export class Retry {
  isSolved = false;
  /** The latest try: how many moves came before it, and its verdict once that has come.
   * @type {{ ply: number, square: number, note: Note | null } | null} */
  #try = null;

  /**
   * @param {import("../app/app.js").App} app
   * @param {import("../game/line.js").Line} line It begins before the mistake.
   * @param {number} played
   * @param {Note} note The review's, on that move.
   */
  constructor(app, line, played, note) {
    this.app = app;
    this.line = line;
    this.played = played;
    this.note = note;
  }

  get #isRefuted() {
    return Boolean(this.#try?.note?.symbol);
  }

  get #isWaiting() {
    return Boolean(this.#try && !this.#try.note);
  }

  #takeBack() {
    this.line.cut(this.#try?.ply ?? 0);
    this.#try = null;
  }

  /** @param {number} square */
  async choose(square) {
    const { line } = this;
    if (this.#isWaiting) return;
    if (this.#isRefuted) return this.#takeBack();
    if (!line.isAtEnd) return line.step("last");
    await line.play(square);
    this.#try = { ply: line.ply - 1, square, note: null };
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    if (!this.#isWaiting) this.line.step(step);
  }

  job() {
    const attempt = this.#try;
    if (!attempt || attempt.note) return null;
    const subject = { rules: this.line.rules, fen: this.line.positions[attempt.ply].fen };
    const run = async (/** @type {AbortSignal} */ signal) => {
      const isTheSame = !attempt.ply && attempt.square === this.played;
      const judged = isTheSame
        ? this.note
        : this.app.engine.ask("judge", { ...subject, square: attempt.square });
      const [found] = await Promise.all([judged, pause(REPLY_MS, signal)]);
      // The review's own choice is right, whatever another search makes of it.
      const note = !attempt.ply && attempt.square === this.note.best ? { ...found, symbol: "" } : found;
      const replies = note.symbol ? note.refutation : await this.#reply(note, signal);
      this.app.change(async () => {
        if (signal.aborted) return;
        if (replies.length) await this.line.play(...replies);
        attempt.note = note;
        this.isSolved ||= !note.symbol;
      });
    };
    return { key: `judge ${subject.fen} ${attempt.square}`, run };
  }

  /**
   * @param {Note} note
   * @param {AbortSignal} signal
   */
  async #reply(note, signal) {
    if (note.refutation.length || this.line.position.result || signal.aborted)
      return note.refutation.slice(0, 1);
    const { square } = await this.app.engine.ask("choose", { ...this.line.subject, level: 10, seed: 0 });
    return square === null ? [] : [square];
  }

  /** @returns {import("../view/dom.js").Content[]} */
  #words() {
    const { labels, position, positions } = this.line;
    const attempt = this.#try;
    const mover = positions[0].board.side.toUpperCase();
    if (!attempt) {
      return [
        this.isSolved
          ? `Your move, as ${mover}.`
          : `Find a better move than ${labels.squares[this.played]} for ${mover}.`,
        position.status,
      ];
    }
    const name = labels.squares[attempt.square];
    const reply = positions[attempt.ply + 2]?.board.last;
    if (!attempt.note) return [`Checking ${name}…`];
    if (this.#isRefuted) {
      const answer = reply == null ? "" : ` The reply is ${labels.squares[reply]}.`;
      return [h("span", { class: "mistake" }, `No, not ${name}.${answer}`), faultOf(attempt.note)];
    }
    const next = position.result
      ? position.explanation
      : `${position.status} Play on, or go to the next mistake.`;
    return [h("span", { class: "good" }, `Yes, ${name} is a good move.`), next];
  }

  view() {
    const { app, line } = this;
    const attempt = this.#try;
    const canMove = !this.#isWaiting && !this.#isRefuted && line.isAtEnd;
    const isFirst = !line.ply;
    const [headline, detail] = this.#words();
    const pick = app.action((/** @type {number} */ plies) => {
      line.ply = (attempt?.ply ?? 0) + plies;
    });
    const showsReasons = this.#isRefuted && attempt?.note && line.ply === attempt.ply + 2;
    return {
      scene: sceneOf(line.labels, line.position, {
        moves: canMove ? line.position.moves : [],
        notes: new Map(
          isFirst ? [[this.played, { text: "?", kind: "tried", speech: "the move that was played" }]] : [],
        ),
        drawing: showsReasons ? drawingOf(discreet(attempt.note?.reasons ?? []), "bad") : null,
      }),
      lead: [
        status(app, headline, detail),
        this.#isRefuted &&
          attempt &&
          h(
            "div",
            { class: "line" },
            chips(line.labels, line.squares.slice(attempt.ply), pick, line.ply - attempt.ply),
          ),
      ],
      bar:
        this.#isRefuted &&
        button(
          "Try another",
          app.action(() => this.#takeBack()),
          { class: "primary" },
        ),
    };
  }
}
