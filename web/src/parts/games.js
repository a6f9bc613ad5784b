// My games: all that was played, opened or set up, to find, rename, delete and export.

import { openDialog } from "../app/open.js";
import { download, exportBackup } from "../app/share.js";
import { writePgn } from "../store/backup.js";
import { openingOf, RULES } from "../store/formats.js";
import { DAYS_DELETED } from "../store/games.js";
import { button, once, select } from "../view/controls.js";
import { h } from "../view/dom.js";
import { counted, nameOfSquare, RESULTS } from "../view/words.js";
import { detailsDialog } from "./details.js";

/** @import { App, View } from "../app/app.js" */
/** @import { Entry } from "../store/formats.js" */

/** The rows that the list gains at a time. */
const BATCH = 40;

/** @param {Entry} entry How it went, for the person who played it if there was just one. */
function outcomeOf({ result, contest }) {
  if (!result) return contest ? "unfinished" : "analysis";
  if (result === "draw") return "drawn";
  if (!contest?.side) return `${result.toUpperCase()} won`;
  return result === contest.side ? "won" : "lost";
}

/** @type {Record<string, [string, (entry: Entry) => unknown]>} */
const FILTERS = {
  all: ["All games", () => true],
  played: ["Played here", (entry) => entry.contest],
  won: ["Won", (entry) => outcomeOf(entry) === "won"],
  lost: ["Lost", (entry) => outcomeOf(entry) === "lost"],
  drawn: ["Drawn", (entry) => entry.result === "draw"],
  unfinished: ["Unfinished", (entry) => outcomeOf(entry) === "unfinished"],
  others: ["Opened or analysed", (entry) => !entry.contest],
  deleted: ["Deleted", () => true],
};

export class MyGames {
  #query = { search: "", filter: "all" };
  /** Each entry, with all that a search may find in it.
   * @type {[Entry, string][]} */
  #index = [];
  #version = -1;
  #rows = BATCH;
  #timer = 0;
  /** Those deleted during this visit keep their places, each with its Undo. */
  #justDeleted = new Set();

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  get address() {
    const { search, filter } = this.#query;
    return search || filter !== "all" ? String(new URLSearchParams(this.#query)) : "";
  }

  /** @param {string} query */
  async enter(query) {
    const fields = new URLSearchParams(query);
    const filter = Object.keys(FILTERS).find((name) => name === fields.get("filter")) ?? "all";
    this.#query = { search: fields.get("search") ?? "", filter };
    this.#rows = BATCH;
    this.#justDeleted.clear();
    await this.#load();
  }

  async #load() {
    const { games } = this.app;
    if (this.#version === games.version) return;
    this.#version = games.version;
    const wordsOf = (/** @type {Entry} */ entry) =>
      `${entry.name} ${entry.words} ${entry.date} ${entry.date.replaceAll(".", "-")} ${entry.rules} ${outcomeOf(entry)}`;
    this.#index = (await games.list()).map((entry) => [entry, wordsOf(entry).toLowerCase()]);
  }

  get #matches() {
    const { search, filter } = this.#query;
    const words = search.toLowerCase().split(/\s+/);
    const [, passes] = FILTERS[filter];
    const isListed = (/** @type {Entry} */ { id, deleted }) =>
      filter === "deleted" ? deleted : !deleted || this.#justDeleted.has(id);
    const found = this.#index.filter(
      ([entry, text]) => isListed(entry) && passes(entry) && words.every((word) => text.includes(word)),
    );
    return found.map(([entry]) => entry);
  }

  /** @param {Partial<{ search: string, filter: string }>} changes */
  #narrow(changes) {
    this.#query = { ...this.#query, ...changes };
    this.#rows = BATCH;
    this.app.draw();
    // Safari limits how often an address may change, so that waits for a pause in the typing.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.app.update(), 300);
  }

  /** @param {string[]} ids */
  async #delete(ids) {
    const { app } = this;
    if (ids.includes(app.game.header.id)) await app.showNew();
    await app.games.setDeleted(ids, true);
    if (ids.length === 1) this.#justDeleted.add(ids[0]);
    else
      app.notify(`Deleted ${counted(ids.length, "game")}.`, {
        name: "Undo",
        run: () => app.games.setDeleted(ids, false),
      });
  }

  /** @param {string} id */
  async #rename(id) {
    const { app } = this;
    const game = id === app.game.header.id ? app.game : await app.games.open(id);
    if (game) app.dialog = detailsDialog(app, game);
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { app } = this;
    const { id, name, date, rules, plies, result, contest, deleted } = entry;
    const outcome = outcomeOf(entry);
    const facts = [
      date.replaceAll(".", "-"),
      (result || contest) && outcome,
      counted(Math.ceil(plies / 2), "move"),
      rules !== "standard" && RULES[rules],
      openingOf(entry).map(nameOfSquare).join(" "),
    ].filter(Boolean);
    const go = (/** @type {string} */ part) => app.action(() => app.router.go(`${part}/${id}`));
    const restore = once(app.action(() => app.games.setDeleted([id], false)));
    return h(
      "li",
      { key: id, class: deleted && "deleted", "data-id": id },
      h(
        "button",
        {
          type: "button",
          class: "entry",
          disabled: Boolean(deleted),
          onclick: go(contest && !result ? "play" : "analyse"),
        },
        h("span", { class: ["outcome", contest?.side && outcome] }, result ? RESULTS[result] : "…"),
        h(
          "span",
          {},
          h("b", {}, name),
          h("span", { class: "soft small" }, deleted ? "Deleted" : facts.join(" · ")),
        ),
      ),
      h(
        "span",
        { class: "edits" },
        !deleted && plies > 1 && button("Review", go("review")),
        !deleted &&
          button(
            "Rename",
            app.action(() => this.#rename(id)),
          ),
        deleted
          ? button("Undo", restore, { key: "last" })
          : button("Delete", once(app.action(() => this.#delete([id]))), { key: "last" }),
      ),
    );
  }

  /** @param {Entry[]} matches */
  #tools(matches) {
    const { app } = this;
    const { search, filter } = this.#query;
    const ids = matches.filter(({ deleted }) => !deleted).map(({ id }) => id);
    const isNarrowed = Boolean(search.trim()) || filter !== "all";
    const exportPgn = app.action(async () => download("games.pgn", await writePgn(app.games, ids)));
    const count = counted(filter === "deleted" ? matches.length : ids.length, "game");
    return h(
      "div",
      { class: "spread wrap" },
      h(
        "p",
        { id: "count", role: "status" },
        filter === "deleted" ? `${count}, each kept for ${DAYS_DELETED} days` : count,
      ),
      h(
        "span",
        { class: "edits" },
        filter === "deleted" &&
          button(
            "Erase them now",
            matches.length > 0 &&
              (() => app.confirm("Erase all the deleted games?", "Erase for good", () => app.games.purge(0))),
          ),
        isNarrowed && ids.length > 1 && button("Delete these", once(app.action(() => this.#delete(ids)))),
        button("Import", () => app.openDialog(openDialog(app))),
        button("Export as PGN", ids.length > 0 && exportPgn),
        button(
          "Back up all",
          app.action(() => exportBackup(app)),
          { title: "Every game with its review, and your puzzles and lessons" },
        ),
      ),
    );
  }

  /** @returns {View} */
  view() {
    const { app } = this;
    if (this.#version !== app.games.version) app.change(() => this.#load());
    const { search, filter } = this.#query;
    const matches = this.#matches;
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      this.#narrow({ search: target.value });
    const filters = Object.entries(FILTERS).map(([value, [name]]) => [value, name]);
    const more = () => {
      this.#rows += 5 * BATCH;
      app.draw();
    };
    const none = this.#index.length
      ? "No game matches."
      : "Whatever you play, open or set up is kept here, in this browser.";
    return {
      lead: [
        h("h2", {}, "My games"),
        h(
          "div",
          { class: "row finder" },
          h("input", {
            id: "search",
            type: "search",
            placeholder: "Search",
            "aria-label": "Search",
            value: search,
            oninput,
          }),
          select("Show", filter, filters, (value) => this.#narrow({ filter: value })),
        ),
        this.#tools(matches),
      ],
      panel: h(
        "section",
        { class: "card stack" },
        h(
          "ul",
          { id: "games", class: "entries" },
          matches.slice(0, this.#rows).map((entry) => this.#row(entry)),
        ),
        !matches.length && h("p", { class: "soft" }, none),
        matches.length > this.#rows && button("Show more", more),
      ),
    };
  }
}
