// The Play panel: a game against the engine.

import { byId, replace } from "../view/dom.js";
import { pathTo, promote, remove } from "./tree.js";

/** A reply that came at once would be hard to follow. */
const LEAST_THOUGHT_MS = 350;
const FULL_STRENGTH = 10;

export class Play {
  /** @type {{ node: import("./tree.js").Node, square: number | null } | null} */
  #hint = null;
  #level = /** @type {HTMLSelectElement} */ (byId("level"));
  #side = /** @type {HTMLSelectElement} */ (byId("side"));

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    const on = (/** @type {string} */ id, /** @type {() => unknown} */ change) =>
      byId(id).addEventListener("click", () => app.change(change));
    on("play-new", async () => {
      await app.newGame(app.rules);
      this.#begin();
    });
    on("play-here", () => this.#begin());
    on("take-back", () => this.#takeBack());
    on("hint", () => {
      app.current = app.contest?.tip ?? app.current;
      if (this.#hint?.node !== app.current) this.#hint = { node: app.current, square: null };
    });
    on("to-review", () => {
      app.mode = "review";
    });
    this.#level.onchange = this.#side.onchange = () => {
      Object.assign(app.settings, { level: Number(this.#level.value), side: this.#side.value });
      if (app.contest) app.contest.level = app.settings.level;
      this.#name();
      app.update();
    };
  }

  #begin() {
    const { app } = this;
    app.contest = {
      side: app.settings.side,
      level: app.settings.level,
      start: app.current,
      tip: app.current,
    };
    promote(app.current);
    this.#name();
  }

  #name() {
    const { contest } = this.app;
    const name = (/** @type {string} */ side) =>
      side === contest?.side ? "You" : `Ninefold level ${contest?.level}`;
    if (contest) this.app.players = [name("x"), name("o")];
  }

  /** @param {import("./tree.js").Node} node */
  #isHumansTurn(node) {
    return !node.position.result && node.position.board.side === this.app.contest?.side;
  }

  /** The node of the human's last move in this game. */
  get #lastOwnMove() {
    const { contest } = this.app;
    if (!contest) return undefined;
    const path = pathTo(contest.tip);
    return path
      .slice(path.indexOf(contest.start) + 1)
      .findLast((node) => node.parent && this.#isHumansTurn(node.parent));
  }

  #takeBack() {
    const node = this.#lastOwnMove;
    if (!node?.parent || !this.app.contest) return;
    remove(node);
    this.app.current = this.app.contest.tip = node.parent;
  }

  /** @param {number} square A move before any game has begun begins one, on the side to move. */
  choose(square) {
    const { app } = this;
    app.change(async () => {
      if (!app.isLegal(square)) return;
      if (!app.contest) {
        app.settings.side = app.current.position.board.side;
        this.#begin();
      }
      if (!app.contest || !this.#isHumansTurn(app.current)) return;
      if (!pathTo(app.current).includes(app.contest.start)) app.contest.start = app.current;
      await app.play(square);
      promote(app.current);
      app.contest.tip = app.current;
    });
  }

  job() {
    const { contest } = this.app;
    if (!contest || contest.tip.position.result) return null;
    const { tip, level } = contest;
    if (!this.#isHumansTurn(tip)) {
      return {
        key: `reply ${level} ${tip.position.fen}`,
        run: (/** @type {AbortSignal} */ signal) => this.#reply(tip, level, signal),
      };
    }
    const hint = this.#hint;
    if (hint?.node !== tip || hint.square !== null) return null;
    const run = async (/** @type {AbortSignal} */ signal) => {
      const square = await this.#ask(tip, FULL_STRENGTH);
      if (!signal.aborted) hint.square = square;
      this.app.update();
    };
    return { key: `hint ${tip.position.fen}`, run };
  }

  /**
   * @param {import("./tree.js").Node} node
   * @param {number} level
   */
  async #ask(node, level) {
    const seed = Math.floor(Math.random() * 2 ** 50);
    return (await this.app.engine.ask("choose", { ...this.app.subject(node), level, seed })).square;
  }

  /**
   * @param {import("./tree.js").Node} node
   * @param {number} level
   * @param {AbortSignal} signal
   */
  async #reply(node, level, signal) {
    const { app } = this;
    const [square] = await Promise.all([
      this.#ask(node, level),
      new Promise((done) => setTimeout(done, LEAST_THOUGHT_MS)),
    ]);
    app.change(async () => {
      const { contest } = app;
      if (signal.aborted || square === null || !contest) return;
      const isWatched = app.current === contest.tip;
      contest.tip = await app.extend(contest.tip, square);
      promote(contest.tip);
      if (isWatched) app.current = contest.tip;
    });
  }

  #words() {
    const { contest, current } = this.app;
    if (!contest) return "Make a move to begin, or choose a game below.";
    const { result } = contest.tip.position;
    if (result)
      return result === "draw"
        ? "It is a draw."
        : result === contest.side
          ? "You won!"
          : `Level ${contest.level} won.`;
    if (!this.#isHumansTurn(contest.tip)) return "Ninefold is thinking…";
    if (current !== contest.tip) return "You are looking back. Go to the last move to play on.";
    if (this.#hint?.node !== current) return `Your move, as ${contest.side.toUpperCase()}.`;
    return this.#hint.square === null
      ? "Looking for a hint…"
      : `Try ${this.app.board.labels.squares[this.#hint.square]}.`;
  }

  draw() {
    const { app } = this;
    const tip = app.contest?.tip;
    const hinted = this.#hint?.node === app.current ? this.#hint.square : null;
    const notes = new Map(hinted === null ? [] : [[hinted, { kind: "hint", speech: "the hint" }]]);
    app.drawBoard(!tip || this.#isHumansTurn(app.current) ? { notes } : { moves: new Map() });
    this.#level.value = String(app.settings.level);
    this.#side.value = app.settings.side;
    replace(byId("turn"), this.#words());
    byId("hint").toggleAttribute("disabled", !tip || !this.#isHumansTurn(tip));
    byId("take-back").toggleAttribute("disabled", !this.#lastOwnMove);
    byId("play-here").toggleAttribute("disabled", Boolean(app.current.position.result));
    byId("to-review").hidden = !tip?.position.result;
    byId("hint").hidden = Boolean(tip?.position.result);
  }
}
