// A position with a proven value, played out against the best defence until the point is made.

import { pause } from "../app/jobs.js";
import { chips } from "../view/controls.js";
import { h } from "../view/dom.js";
import { discreet, drawingOf } from "../view/drawing.js";
import { sceneOf, wordsOf } from "./scene.js";

/** @import { Attempt } from "../messages.js" */
/** @import { Content } from "../view/dom.js" */

/** A move shows for at least this long before its reply does. */
const REPLY_MS = 150;
const PLIES_SHOWN = 12;

export class Exercise {
  /** The latest move: how many came before it, and the verdict on it once that has come.
   * @type {{ ply: number, square: number, attempt: Attempt | null, isGiven?: boolean } | null} */
  #try = null;
  #wantsAnswer = false;

  /**
   * @param {import("../app/app.js").App} app
   * @param {import("../game/line.js").Line} line
   * @param {boolean} isWin If not, the draw is to be held.
   * @param {(isSolved: boolean) => unknown} onOutcome Called after a wrong move, an answer that was given, and the end.
   */
  constructor(app, line, isWin, onOutcome) {
    this.app = app;
    this.line = line;
    this.isWin = isWin;
    this.onOutcome = onOutcome;
  }

  get mover() {
    return this.line.positions[0].board.side.toUpperCase();
  }

  get isWaiting() {
    return this.#wantsAnswer || Boolean(this.#try && !this.#try.attempt);
  }

  get isRefuted() {
    return this.#try?.attempt?.is_right === false;
  }

  get isDone() {
    return this.#try?.attempt?.is_done ?? false;
  }

  get hasBegun() {
    return Boolean(this.#try) || this.line.positions.length > 1;
  }

  takeBack() {
    if (!this.#try || !this.isRefuted) return;
    this.line.cut(this.#try.ply);
    this.#try = null;
  }

  /**
   * @param {number} square
   * @param {boolean} isGiven Whether the engine has made it for the player.
   */
  async choose(square, isGiven = false) {
    if (this.isRefuted) return this.takeBack();
    if (this.isWaiting || this.isDone) return;
    if (!this.line.isAtEnd) return this.line.step("last");
    await this.line.play(square);
    this.#try = { ply: this.line.ply - 1, square, attempt: null, isGiven };
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    if (!this.isWaiting) this.line.step(step);
  }

  /** Makes the next move for the player. */
  giveAnswer() {
    if (this.isWaiting || this.isDone) return;
    this.takeBack();
    this.line.step("last");
    this.#wantsAnswer = true;
    return this.onOutcome(false);
  }

  /** @returns {import("../app/jobs.js").Job | null} */
  job() {
    const { app, line } = this;
    const own = this.#try;
    if (this.#wantsAnswer)
      return { key: `answer ${line.position.fen}`, run: (signal) => this.#findAnswer(signal) };
    if (!own || own.attempt) return null;
    const fields = {
      rules: line.rules,
      fen: line.positions[own.ply].fen,
      square: own.square,
      is_win: this.isWin,
    };
    const run = async (/** @type {AbortSignal} */ signal) => {
      const [attempt] = await Promise.all([app.engine.ask("attempt", fields), pause(REPLY_MS, signal)]);
      app.change(() => signal.aborted || this.#answer(own, attempt));
    };
    return { key: `attempt ${fields.fen} ${own.square}`, run };
  }

  /** @param {AbortSignal} signal */
  async #findAnswer(signal) {
    const { square } = await this.app.engine.ask("solution", this.line.subject);
    this.app.change(() => {
      if (signal.aborted) return;
      this.#wantsAnswer = false;
      return square === null
        ? this.app.notify("The engine could not prove a move here.")
        : this.choose(square, true);
    });
  }

  /**
   * @param {{ ply: number, attempt: Attempt | null }} own
   * @param {Attempt | null} attempt
   */
  async #answer(own, attempt) {
    if (!attempt) {
      this.line.cut(own.ply);
      this.#try = null;
      return this.app.notify("The engine could not prove that move in time, so it is not counted.");
    }
    const isOver = attempt.is_done || !attempt.is_right;
    const replies = attempt.replies.slice(0, isOver ? PLIES_SHOWN : 1);
    if (replies.length) await this.line.play(...replies);
    // A right move that makes the point stays on the board, and the rest can be stepped through.
    if (attempt.is_done) this.line.ply = own.ply + 1;
    own.attempt = attempt;
    if (isOver) await this.onOutcome(attempt.is_right);
  }

  /** @returns {[Content, Content]} */
  get words() {
    const { labels, position, positions } = this.line;
    const own = this.#try;
    const task = `${this.mover} to move and ${this.isWin ? "win" : "save the draw"}.`;
    if (!own) return [task, position.explanation];
    const name = labels.squares[own.square];
    const { attempt } = own;
    if (!attempt) return [`Checking ${name}…`, null];
    const reasons = wordsOf(attempt.is_right ? attempt.reasons : discreet(attempt.reasons));
    const end = positions[own.ply + 1].result && positions[own.ply + 1].explanation;
    if (attempt.is_done) {
      const proof = `${name} ${this.isWin ? "wins" : "holds the draw"} against any defence.`;
      return [
        h("span", { class: "good" }, own.isGiven ? `The answer is ${name}.` : "Solved!"),
        end || reasons || proof,
      ];
    }
    const praise = own.isGiven ? `The answer is ${name}.` : `${name} is right.`;
    if (attempt.is_right) return [h("span", { class: "good" }, `${praise} Go on.`), position.explanation];
    const reply = attempt.replies.length ? `, after ${labels.squares[attempt.replies[0]]}` : "";
    const verdict = `No: ${name} ${attempt.value === "draw" ? "only draws" : "loses"}${reply}.`;
    return [h("span", { class: "mistake" }, verdict), end || reasons];
  }

  /** The proven play from the last move on, once that can give nothing away. */
  get proof() {
    const { app, line } = this;
    const from = this.#try?.ply ?? 0;
    const pick = app.action((/** @type {number} */ plies) => {
      line.ply = from + plies;
    });
    const isShown = (this.isRefuted || this.isDone) && line.squares.length > from + 1;
    return (
      isShown &&
      h("div", { class: "line" }, chips(line.labels, line.squares.slice(from), pick, line.ply - from))
    );
  }

  get scene() {
    const { line } = this;
    const { attempt, ply = 0 } = this.#try ?? {};
    const canMove = !this.isWaiting && !this.isRefuted && !this.isDone && line.isAtEnd;
    const isExplained = attempt && !canMove && line.ply > ply && line.ply <= ply + 2;
    const reasons = isExplained ? (attempt.is_right ? attempt.reasons : discreet(attempt.reasons)) : [];
    return sceneOf(line.labels, line.position, {
      moves: canMove ? line.position.moves : [],
      drawing: drawingOf(reasons, attempt?.is_right ? "idea" : "bad"),
    });
  }
}
