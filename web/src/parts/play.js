// Play: a game against the engine, or between two people at one screen.

import { pause } from "../app/jobs.js";
import {
  isHumansTurn,
  isUntouched,
  lastOwnMove,
  makeMove,
  newContest,
  other,
  resign,
  takeBack,
} from "../game/contest.js";
import { squaresTo } from "../game/tree.js";
import { blankData, RULES } from "../store/formats.js";
import { settings } from "../store/settings.js";
import { Slot } from "../store/slot.js";
import { mark } from "../view/board.js";
import { button, once, select, steps } from "../view/controls.js";
import { h } from "../view/dom.js";
import { drawingOf } from "../view/drawing.js";
import { counted } from "../view/words.js";
import { MoveList } from "./moves.js";
import { optionsButton, sceneOf, status, wordsOf } from "./scene.js";

/** @import { App, View } from "../app/app.js" */
/** @import { Game } from "../game/game.js" */
/** @import { Node } from "../game/tree.js" */
/** @import { Contest } from "../store/formats.js" */

/** A reply that came at once would be hard to follow. */
const LEAST_THOUGHT_MS = 450;
/** A tab that only watches a game leaves the reply to the tab that plays it, if that is still there. */
const DEFERENCE_MS = 4000;
/** @type {Record<number, string>} */
const LEVEL_NAMES = { 1: "a beginner", 3: "casual", 5: "a club player", 8: "an expert", 10: "full strength" };
const OPPONENTS = [
  ...Array.from({ length: 10 }, (_, n) => [
    `${n + 1}`,
    [`Level ${n + 1}`, LEVEL_NAMES[n + 1]].filter(Boolean).join(", "),
  ]),
  ["0", "A friend on this screen"],
];
const SIDES = [
  ["x", "X, who starts"],
  ["o", "O"],
  ["random", "At random"],
];

/**
 * @param {App} app
 * @param {import("../messages.js").GameData} start
 * @param {Omit<Contest, "start">} seats
 * @param {Partial<import("../store/formats.js").Saved>} header
 */
function begin(app, start, seats, header = {}) {
  const { data, contest } = newContest(start, seats);
  return app.showNew(data, { ...header, contest });
}

export class Play {
  /** The game that was last played here. */
  #latest = new Slot("play", { id: "" });
  /** @type {{ node: Node, found: import("../messages.js").Hint | null } | null} */
  #hint = null;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.moves = new MoveList(app);
  }

  get address() {
    return this.app.game.address;
  }

  get #contest() {
    return /** @type {Contest} */ (this.app.game.header.contest);
  }

  /** @param {string} id */
  async enter(id) {
    const { app } = this;
    if (id) await app.showStored(id);
    else if (!app.game.header.contest) {
      const latest = await app.games.saved(this.#latest.value.id);
      const isKept = latest && !(await app.database.get("entries", latest.id))?.deleted;
      if (isKept && !latest.isFinished) await app.showStored(latest.id);
    }
    if (!app.game.header.contest) await this.#begin();
    app.game.current = app.game.tip;
  }

  /** @param {Partial<import("../store/formats.js").Saved>} header */
  #begin(header = {}) {
    const { level, side, rules } = settings.value;
    const drawn = Math.random() < 0.5 ? "x" : "o";
    return begin(
      this.app,
      blankData(rules),
      { level: level || null, side: side === "random" ? drawn : side },
      header,
    );
  }

  async renew() {
    await this.#begin();
    await this.app.router.go("play");
  }

  async #rematch() {
    const { level, side } = this.#contest;
    await begin(this.app, blankData(this.app.game.facts.rules), { level, side: other(side) });
    await this.app.router.go("play");
  }

  shown() {
    return this.app.game.snapshot();
  }

  /** What the options show. A rematch, or a game that another tab began, may differ from the settings. */
  get #choices() {
    const { game } = this.app;
    const { level, side, rules } = settings.value;
    if (!isUntouched(game)) return { level, side, rules };
    const own = side === "random" ? side : (this.#contest.side ?? side);
    return { level: this.#contest.level ?? 0, side: own, rules: game.facts.rules };
  }

  /** @param {Partial<typeof settings.value>} changes They apply to the next game, or at once before the first move. */
  async #configure(changes) {
    const { app } = this;
    settings.set({ ...this.#choices, ...changes });
    if (!isUntouched(app.game)) return;
    await app.games.written();
    const { id, revision } = app.game.header;
    await this.#begin({ id, revision });
    if (revision) app.game.commit(() => {});
    if (!isHumansTurn(app.game, app.game.tip)) app.frame.showLead();
  }

  /** @param {number} square */
  async choose(square) {
    const { app } = this;
    const { game } = app;
    app.frame.showLead();
    if (game.result) app.objection = "This game is over. You can review it, or start another.";
    else if (game.current !== game.tip) game.current = game.tip;
    else if (isHumansTurn(game, game.tip)) await this.#move(game, square);
  }

  /**
   * @param {Game} game
   * @param {number} square
   */
  async #move(game, square) {
    await makeMove(game, square);
    this.#latest.set({ id: game.header.id });
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    const { game } = this.app;
    const before = game.current;
    game.step(step);
    if (!game.mainLine.includes(game.current)) game.current = before;
  }

  job() {
    const { game } = this.app;
    if (!game.header.contest || game.result) return null;
    const { tip } = game;
    const key = `${game.header.id} ${game.version} ${this.#contest.level} ${game.facts.rules} ${tip.position.fen}`;
    if (!isHumansTurn(game, tip)) {
      return { key: `reply ${key}`, run: (/** @type {AbortSignal} */ signal) => this.#reply(game, signal) };
    }
    const hint = this.#hint;
    if (hint?.node !== tip || hint.found) return null;
    const run = async (/** @type {AbortSignal} */ signal) => {
      const found = await this.app.engine.ask("hint", game.subject(tip));
      if (!signal.aborted) hint.found = found;
      this.app.update();
    };
    return { key: `hint ${key}`, run };
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async #reply(game, signal) {
    const { app } = this;
    const { fen } = game.tip.position;
    const fields = {
      ...game.subject(game.tip),
      level: this.#contest.level ?? 1,
      seed: Math.floor(Math.random() * 2 ** 50),
    };
    const delay = pause(game.isFollowing ? DEFERENCE_MS : LEAST_THOUGHT_MS, signal);
    const [{ square }] = await Promise.all([app.engine.ask("choose", fields), delay]);
    app.change(() => {
      const isWanted = !signal.aborted && app.game.tip.position.fen === fen && !app.game.result;
      return isWanted && square !== null && this.#move(app.game, square);
    });
  }

  /** @returns {[string, string | null]} */
  #words() {
    const { game } = this.app;
    const { level, side } = this.#contest;
    const { position } = game.current;
    if (game.current !== game.tip)
      return ["You are looking back.", game.result ? position.status : "Tap the board to play on."];
    if (game.result) {
      const winner = game.facts.players[game.result === "x" ? 0 : 1] ?? game.result.toUpperCase();
      const won = game.result === side ? "You won!" : `${winner} won.`;
      return [game.result === "draw" ? "It is a draw." : won, game.ending ?? position.explanation];
    }
    if (!isHumansTurn(game, game.tip)) return ["Ninefold is thinking…", position.explanation];
    if (this.#hint?.node === game.tip) {
      const { found } = this.#hint;
      return found
        ? [`Try ${game.labels.squares[found.square]}.`, wordsOf(found.reasons)]
        : ["Looking for a hint…", null];
    }
    const mover = position.board.side.toUpperCase();
    if (position.board.last !== null)
      return [level ? `Your move, as ${mover}.` : `${mover} to move.`, position.explanation];
    const goal =
      game.facts.rules === "classic"
        ? "Three in a line win."
        : "Win three small boards in a line. The square that you pick sends your opponent to the matching board.";
    return [`Choose any square to begin, as ${mover}.`, goal];
  }

  #scene() {
    const { game } = this.app;
    const { position } = game.current;
    const isLive = game.current === game.tip && !game.result && isHumansTurn(game, game.tip);
    const hint = isLive && this.#hint?.node === game.tip && this.#hint.found;
    const sending = position.sending && { arrows: [position.sending], tone: "faint" };
    return sceneOf(game.labels, position, {
      moves: isLive ? position.moves : [],
      notes: new Map(hint ? [[hint.square, { kind: "hint", speech: "the hint" }]] : []),
      drawing: hint ? drawingOf(hint.reasons, "idea") : sending,
    });
  }

  /** Who plays, and how many boards each has. */
  #seats() {
    const { facts, current } = this.app.game;
    const { boards, side } = current.position.board;
    const seat = (/** @type {string} */ own, /** @type {number} */ place) =>
      h(
        "div",
        { class: ["seat", own === side && !current.position.result && "to-move"] },
        h("i", {}, mark(own)),
        h("b", {}, facts.players[place] ?? own.toUpperCase()),
        facts.rules !== "classic" &&
          h("span", { class: "soft" }, counted(boards.split(own).length - 1, "board")),
      );
    return h("div", { class: "seats" }, ["x", "o"].map(seat));
  }

  #options() {
    const { app } = this;
    const { level, side, rules } = this.#choices;
    const set = (/** @type {string} */ name) =>
      app.action((/** @type {string} */ value) =>
        this.#configure({ [name]: name === "level" ? Number(value) : value }),
      );
    return h(
      "section",
      { id: "options", class: "card stack", key: "options" },
      h("h2", {}, isUntouched(app.game) ? "This game" : "A new game"),
      select("Opponent", String(level), OPPONENTS, set("level")),
      h(
        "div",
        { class: "row" },
        level > 0 && select("Your side", side, SIDES, set("side")),
        select("Rules", rules, Object.entries(RULES), set("rules")),
      ),
      !isUntouched(app.game) && button("Start it", once(app.action(() => this.renew()))),
    );
  }

  #bar() {
    const { app } = this;
    const { game } = app;
    const go = (/** @type {string} */ name) => app.action(() => app.router.go(name));
    if (!game.plies && !game.facts.fen) {
      return [button("Learn the rules", go("learn/sending")), optionsButton("Choose an opponent")];
    }
    const stepping = steps(
      app.action((step) => this.step(step)),
      false,
    );
    if (game.result) {
      const rematch = once(app.action(() => this.#rematch()));
      return [
        stepping,
        button("Rematch", rematch),
        button("Review the game", go("review"), { class: "primary" }),
      ];
    }
    const hint = app.action(() => {
      game.current = game.tip;
      app.frame.showLead();
      if (this.#hint?.node !== game.tip) this.#hint = { node: game.tip, found: null };
    });
    return [
      stepping,
      button("Hint", isHumansTurn(game, game.tip) && hint),
      button("Take back", lastOwnMove(game) && app.action(() => takeBack(app.game))),
      button(
        "Resign",
        lastOwnMove(game) && (() => app.confirm("Resign this game?", "Resign", () => resign(app.game))),
      ),
    ];
  }

  /** @returns {View} */
  view() {
    const { app } = this;
    // For a moment, on the way to another part, the game may be none that is played here.
    if (!app.game.header.contest) return { scene: sceneOf(app.game.labels, app.game.current.position) };
    const record = h(
      "section",
      { class: "card record", key: "record" },
      this.#seats(),
      this.moves.view(false),
    );
    return {
      scene: this.#scene(),
      lead: status(app, ...this.#words()),
      panel: [record, this.#options()],
      bar: this.#bar(),
    };
  }
}

/** @param {App} app A new game goes on from the position on show, with the person to move. */
export async function playFromHere(app) {
  const { facts, current } = app.game;
  const seats = { level: settings.value.level || null, side: current.position.board.side };
  await begin(app, blankData(facts.rules, facts.fen, squaresTo(current)), seats);
  await app.router.go("play");
}
