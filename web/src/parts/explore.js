// Openings: what the book knows of the position, and how the user's own games went from it.

import { squaresTo } from "../game/tree.js";
import { Lost } from "../host/library.js";
import { blankData, RULES } from "../store/formats.js";
import { Slot } from "../store/slot.js";
import { button, choices } from "../view/controls.js";
import { h } from "../view/dom.js";
import { causeOf, counted, RESULTS, sentence } from "../view/words.js";
import { noteOf, resultBar, scoreOf } from "./analyse.js";
import { status } from "./scene.js";
import { Study } from "./study.js";

/** @import { Opening } from "../messages.js" */
/** @import { Entry } from "../store/formats.js" */
/** @typedef {{ square: number, games: Entry[] }} Branch */

const SOURCES = [
  ["book", "Book"],
  ["all", "My games"],
  ["x", "As X"],
  ["o", "As O"],
];
const GAMES_SHOWN = 5;

export class Explore extends Study {
  #saved = new Slot("explore", { source: "book" });
  /** What is known of one position.
   * @type {{ key: string, opening?: Opening, branches?: Branch[], fault?: string }} */
  #found = { key: "" };

  get #key() {
    const { game, games } = this.app;
    const { source } = this.#saved.value;
    return JSON.stringify([game.subject(), source, source !== "book" && games.version]);
  }

  job() {
    const key = this.#key;
    if (this.#found.key === key) return null;
    const run = async (/** @type {AbortSignal} */ signal) => {
      const found = await this.#look().catch((error) => {
        if (error instanceof Lost) throw error;
        return { fault: sentence(causeOf(error)) };
      });
      if (!signal.aborted) this.#found = { key, ...found };
      this.app.update();
    };
    return { key: `explore ${key}`, run };
  }

  async #look() {
    const { game, games, engine } = this.app;
    const { source } = this.#saved.value;
    const subject = game.subject();
    if (source === "book") return { opening: await engine.ask("book", subject) };

    const ply = game.current.position.board.cells.replaceAll(".", "").length;
    const counts = (/** @type {Entry} */ { deleted, result, rules, line, contest }) =>
      !deleted &&
      result &&
      rules === subject.rules &&
      (line?.length ?? 0) > ply &&
      (source === "all" || contest?.side === source);
    const entries = (await games.list()).filter(counts);
    const { next } = await engine.ask("follow", {
      ...subject,
      lines: entries.map(({ line }) => line?.slice(0, ply + 1) ?? ""),
    });
    const squares = [...new Set(next)].filter((square) => square !== null);
    const branches = squares.map((square) => ({
      square,
      games: entries.filter((_, place) => next[place] === square),
    }));
    return { branches: branches.sort((a, b) => b.games.length - a.games.length) };
  }

  /**
   * @param {string[]} head
   * @param {[number, ...import("../view/dom.js").Content[]][]} rows Each begins with its move.
   */
  #table(head, rows) {
    const { app } = this;
    const from = app.game.current;
    const row = (/** @type {(typeof rows)[0]} */ [square, ...cells]) => {
      const onclick = app.action(() => app.game.current === from && this.choose(square));
      const name = h("button", { type: "button" }, app.game.labels.squares[square]);
      return h(
        "tr",
        { onclick },
        [name, ...cells].map((cell) => h("td", {}, cell)),
      );
    };
    const heads = h(
      "thead",
      {},
      h(
        "tr",
        {},
        head.map((name) => h("th", {}, name)),
      ),
    );
    return h("div", { id: "openings" }, h("table", {}, heads, h("tbody", {}, rows.map(row))));
  }

  /** @param {Opening} opening */
  #book({ moves, positions, own_rules }) {
    const distinct = moves.filter(({ is_mirror }) => !is_mirror);
    const rows = distinct.map(({ line, positions }) => {
      const chance = line.is_proven ? "" : `${Math.round(line.chance)}%`;
      return /** @type {[number, ...any[]]} */ ([
        line.pv[0],
        scoreOf(line, this.app.game.current.position.board.side),
        chance,
        positions.toLocaleString("en"),
      ]);
    });
    const { app } = this;
    const isOwn = own_rules === app.game.facts.rules;
    const openOwn = app.action(() => app.showNew(blankData(own_rules ?? "")));
    const elsewhere =
      own_rules && !isOwn && button(`Open your book, under ${RULES[own_rules]} rules`, openOwn);
    const book = `${isOwn ? "Your book" : "The built-in book"} has ${counted(positions, "position")} under these rules`;
    if (!positions) return [elsewhere, h("p", { class: "soft" }, "There is no book for these rules.")];
    if (!moves.length)
      return [
        elsewhere,
        h("p", { class: "soft" }, `${book}, and this is not among them. The Engine tab can search it.`),
      ];
    return [
      elsewhere,
      this.#table(["Move", "Score", "Chance", "Positions"], rows),
      h(
        "p",
        { class: "soft small" },
        `${book}. Scores are the engine's, from X's side, and the chance is the mover's. Mirror images are listed once.`,
      ),
    ];
  }

  /** @param {Branch[]} branches */
  #games(branches) {
    const { app } = this;
    const { source } = this.#saved.value;
    const whose = source === "all" ? "" : ` that you played here as ${source.toUpperCase()}`;
    const scope = `finished games${whose} under ${RULES[app.game.facts.rules]} rules`;
    if (!branches.length)
      return h("p", { class: "soft" }, `None of the ${scope} went on from this position.`);
    const rows = branches.map(({ square, games }) => {
      const shares = ["x", "draw", "o"].map(
        (result) => games.filter((entry) => entry.result === result).length,
      );
      return /** @type {[number, ...any[]]} */ ([square, String(games.length), resultBar(shares, true)]);
    });
    const ply = app.game.current.position.board.cells.replaceAll(".", "").length;
    const open = (/** @type {string} */ id) =>
      app.action(async () => {
        await app.router.go(`explore/${id}`);
        app.game.goTo(squaresTo(app.game.tip).slice(0, ply));
      });
    const latest = branches.flatMap(({ games }) => games).sort((a, b) => b.updated - a.updated);
    const link = (/** @type {Entry} */ { id, name, result }) =>
      button(`${RESULTS[result ?? ""]}  ${name}`, open(id), { key: id });
    return [
      this.#table(["Move", "Games", "X wins, draws, O wins"], rows),
      h("div", { class: "links" }, latest.slice(0, GAMES_SHOWN).map(link)),
      h("p", { class: "soft small" }, `These are the ${scope}.`),
    ];
  }

  view() {
    const { app } = this;
    const found = this.#found.key === this.#key ? this.#found : null;
    const { opening, branches, fault } = found ?? {};
    const counts = branches?.map(({ square, games }, rank) => {
      const note = {
        text: String(games.length),
        kind: rank ? "" : "best",
        speech: counted(games.length, "game"),
      };
      return /** @type {[number, typeof note]} */ ([square, note]);
    });
    const best = opening?.moves[0]?.line.score;
    const notes = new Map(
      opening?.moves.map(({ line }) => noteOf(line, Number(line.score !== best))) ?? counts,
    );
    const choose = app.action((/** @type {string} */ source) => this.#saved.set({ source }));
    const lead = [
      choices("Source", this.#saved.value.source, SOURCES, choose),
      h(
        "div",
        { class: "explorer stack tight" },
        opening && this.#book(opening),
        branches && this.#games(branches),
        fault && h("p", {}, fault),
      ),
      status(app, null, this.words),
    ];
    return this.frame({ scene: this.scene({ notes }), lead });
  }
}
