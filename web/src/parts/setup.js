// Setting up a position by hand. The library says whether a game could reach it.

import { Line } from "../game/line.js";
import { Refusal } from "../host/library.js";
import { blankData, RULES } from "../store/formats.js";
import { Slot } from "../store/slot.js";
import { button, choices, select } from "../view/controls.js";
import { h } from "../view/dom.js";
import { sentence } from "../view/words.js";
import { status } from "./scene.js";

/** @import { App, View } from "../app/app.js" */
/** @import { Labels, PositionReply } from "../messages.js" */
/**
 * @typedef {object} Draft
 * @property {string} rules
 * @property {string} cells
 * @property {number | null} last
 * @property {string} starter Who is to move while both have as many marks.
 */

const EMPTY = ".".repeat(81);
const TOOLS = [
  ["x", "Put X"],
  ["o", "Put O"],
  [".", "Erase"],
  ["last", "Last move"],
];

/** @param {Pick<Draft, "cells" | "starter">} draft */
function moverOf({ cells, starter }) {
  const lead = cells.split("x").length - cells.split("o").length;
  return lead ? (lead > 0 ? "o" : "x") : starter;
}

export class Setup {
  /** A draft is kept until it is done or cancelled: the latest of any tab, */
  #saved = new Slot("setup", { draft: /** @type {Draft | null} */ (null), tool: "x" });
  /** and this tab's own. */
  #own = new Slot("setup", { draft: /** @type {Draft | null} */ (null) }, "sessionStorage");
  // `enter` sets these.
  #draft = /** @type {Draft} */ ({});
  #labels = /** @type {Labels} */ ({});
  /** The position, or else why it is none.
   * @type {PositionReply | string} */
  #verdict = "";

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /** That of the game that Cancel returns to. */
  get address() {
    return this.app.game.address;
  }

  /** @param {string} id */
  async enter(id) {
    if (id) await this.app.showStored(id);
    const { game, part } = this.app;
    const { cells, last, side } = part?.view().scene?.board ?? game.current.position.board;
    const { rules } = part?.shown?.()?.data ?? game.facts;
    const starter = moverOf({ cells, starter: "" }) ? "x" : side;
    return this.#show(this.#own.value.draft ?? this.#saved.value.draft ?? { rules, cells, last, starter });
  }

  refresh() {
    return this.#draft.cells && this.#show(this.#draft);
  }

  /** @param {Draft} draft */
  async #show(draft) {
    const { library } = this.app;
    const { labels } = await Line.open(library, { rules: draft.rules });
    this.#verdict = await library.ask("setup", { ...draft, side: moverOf(draft) }).catch((error) => {
      if (error instanceof Refusal) return sentence(error.message);
      throw error;
    });
    [this.#draft, this.#labels] = [draft, labels];
  }

  /** @param {Partial<Draft>} changes */
  async #edit(changes) {
    await this.#show({ ...this.#draft, ...changes });
    this.#keep(this.#draft);
  }

  /** @param {Draft | null} draft */
  #keep(draft) {
    for (const slot of [this.#saved, this.#own]) slot.set({ draft });
  }

  /** The board is cleared, and can be had back. */
  async renew() {
    const before = this.#draft;
    await this.#edit({ cells: EMPTY, last: null, starter: "x" });
    if (before.cells !== EMPTY)
      this.app.notify("The board is cleared.", { name: "Undo", run: () => this.#edit(before) });
  }

  /** @param {number} square A click puts the chosen mark there, or takes it away again. */
  choose(square) {
    const { tool } = this.#saved.value;
    const { last, starter } = this.#draft;
    if (tool === "last") return this.#edit({ last: last === square ? null : square });
    const letter = this.#draft.cells[square] === tool ? "." : tool;
    const cells = this.#draft.cells.slice(0, square) + letter + this.#draft.cells.slice(square + 1);
    const hasJustMoved = (/** @type {number | null} */ own) =>
      own !== null && cells[own] !== "." && cells[own] !== moverOf({ cells, starter });
    // Where the last move was known, a mark that is added is the reply to it.
    const candidates = last === null ? [] : [square, last];
    return this.#edit({ cells, last: candidates.find(hasJustMoved) ?? null });
  }

  shown() {
    const verdict = this.#verdict;
    return typeof verdict === "string"
      ? null
      : { data: blankData(this.#draft.rules, verdict.fen), current: 0 };
  }

  /** @param {KeyboardEvent} event */
  onKey({ key }) {
    if (key === "Escape") this.app.change(() => this.app.router.go("analyse"));
  }

  /** @param {boolean} isDone */
  async #leave(isDone) {
    const shown = this.shown();
    if (isDone && shown) await this.app.showNew(shown.data);
    this.#keep(null);
    await this.app.router.go("analyse");
  }

  /** @returns {View} */
  view() {
    const { app } = this;
    const [draft, verdict] = [this.#draft, this.#verdict];
    const isFault = typeof verdict === "string";
    const side = moverOf(draft);
    const board = isFault ? { ...draft, side, boards: ".".repeat(9), playable: 0 } : verdict.board;
    const setRules = app.action((/** @type {string} */ rules) => this.#edit({ rules, last: null }));
    const setSide = app.action(async (/** @type {string} */ starter) => {
      if (moverOf({ ...draft, starter }) === starter) await this.#edit({ starter, last: null });
      else
        app.objection = `${starter.toUpperCase()} has more marks, so it cannot be ${starter.toUpperCase()}'s turn.`;
    });
    const sides = ["x", "o"].map((own) => [own, `${own.toUpperCase()} to move`]);
    return {
      scene: { labels: this.#labels, board },
      lead: [
        choices(
          "A tap on the board",
          this.#saved.value.tool,
          TOOLS,
          app.action((tool) => this.#saved.set({ tool })),
        ),
        status(app, null, h("span", { class: isFault && "blunder" }, isFault ? verdict : verdict.status)),
      ],
      panel: h(
        "section",
        { class: "card stack" },
        h("h2", {}, "Set up a position"),
        draft.rules !== "classic" &&
          h(
            "p",
            { class: "soft small" },
            "Mark the last move to say which board is next. Without one, the mover may play in any.",
          ),
        choices("Who is to move", side, sides, setSide),
        select("Rules", draft.rules, Object.entries(RULES), setRules),
      ),
      bar: [
        button(
          "Clear",
          app.action(() => this.renew()),
        ),
        button(
          "Cancel",
          app.action(() => this.#leave(false)),
        ),
        button("Done", !isFault && app.action(() => this.#leave(true)), { class: "primary" }),
      ],
    };
  }
}
