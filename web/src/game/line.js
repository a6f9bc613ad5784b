// A line of play that belongs to no game: a refutation on show, a second try, a puzzle or a lesson.

import { blankData } from "../store/formats.js";

/** @import { Labels, PositionReply } from "../messages.js" */
/** @import { Session } from "../host/library.js" */

export class Line {
  /**
   * @param {Session} library
   * @param {string} rules
   * @param {{ labels: Labels, positions: PositionReply[] }} reply
   */
  constructor(library, rules, { labels, positions }) {
    this.library = library;
    this.rules = rules;
    this.labels = labels;
    this.positions = positions;
    /** The moves that are on the board. */
    this.ply = 0;
  }

  /**
   * @param {Session} library
   * @param {{ rules: string, fen?: string }} subject
   * @param {number[]} squares
   */
  static async open(library, { rules, fen }, squares = []) {
    return new Line(library, rules, await library.ask("line", { rules, fen, squares }));
  }

  get position() {
    return this.positions[this.ply];
  }

  get subject() {
    return { rules: this.rules, fen: this.position.fen };
  }

  get squares() {
    return this.positions.slice(1).map(({ board }) => board.last ?? 0);
  }

  get isAtEnd() {
    return this.ply === this.positions.length - 1;
  }

  /** @param {number[]} squares They replace all that followed, and the first is made. An illegal one fails, with the reason. */
  async play(...squares) {
    const { positions } = await this.library.ask("line", { ...this.subject, squares });
    this.positions = [...this.positions.slice(0, this.ply), ...positions];
    this.ply++;
  }

  /** @param {number} ply All that follows it is forgotten. */
  cut(ply) {
    this.positions = this.positions.slice(0, ply + 1);
    this.ply = ply;
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    const last = this.positions.length - 1;
    const targets = {
      first: 0,
      back: this.ply - 1,
      forward: this.ply + 1,
      last,
      up: this.ply,
      down: this.ply,
    };
    this.ply = Math.max(0, Math.min(last, targets[step]));
  }

  /** As a game, up to the move on show. */
  snapshot() {
    return {
      data: blankData(this.rules, this.positions[0].fen, this.squares.slice(0, this.ply)),
      current: this.ply,
    };
  }
}
