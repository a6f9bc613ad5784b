// Puzzles: the built-in ones, near the player's rating, and those that the player's own games hold.

import { Line } from "../game/line.js";
import { Lost } from "../host/library.js";
import { RULES } from "../store/formats.js";
import { Slot } from "../store/slot.js";
import { button, choices, once, select, steps } from "../view/controls.js";
import { h } from "../view/dom.js";
import { capitalised, causeOf, counted, sentence } from "../view/words.js";
import { Exercise } from "./exercise.js";
import { findMistake } from "./mistakes.js";
import { optionsButton, status } from "./scene.js";

/** @import { App, View } from "../app/app.js" */
/** @import { Collection, Puzzle } from "../messages.js" */
/**
 * @typedef {object} Task
 * @property {Puzzle & { game?: string }} puzzle With the id of its game, if that is the player's.
 * @property {boolean} isOwn
 * @property {boolean} isRepeat
 * @property {Exercise} exercise
 * @property {{ isSolved: boolean, gain: number } | null} outcome Only the first counts.
 */

const SOURCES = [
  ["builtin", "Puzzles"],
  ["own", "Practise my mistakes"],
];
/** A puzzle is drawn from so many of those nearest to the player's rating. */
const NEAREST = 12;

/** @param {string} theme */
const titleOf = (theme) => capitalised(theme.replaceAll("-", " "));

export class Puzzles {
  /** `id` is that of the puzzle that is under way, so that a reload is no way round it. */
  #saved = new Slot("puzzles", { source: "builtin", theme: "", rules: "standard", id: "" });
  /** @type {Collection | null} */
  #collection = null;
  /** @type {Task | null} */
  #task = null;
  /** Why there is no puzzle, once that is known. */
  #excuse = "";
  #scanned = 0;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  get address() {
    return this.#task && !this.#task.isOwn ? this.#task.puzzle.id : "";
  }

  /** @param {string} id */
  async enter(id) {
    await this.app.progress.load();
    if (id && id !== this.#task?.puzzle.id) this.#next({ source: "builtin", id });
    this.#excuse = "";
  }

  refresh() {
    if (this.#task) this.#next({ id: this.#task.puzzle.id });
  }

  /** @param {Partial<{ source: string, theme: string, rules: string, id: string }>} changes */
  #next(changes = {}) {
    this.#saved.set({ id: "", ...changes });
    [this.#task, this.#excuse, this.#scanned] = [null, "", 0];
  }

  /** @param {number} square */
  choose(square) {
    return this.#task?.exercise.choose(square);
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    this.#task?.exercise.step(step);
  }

  shown() {
    return this.#task?.exercise.line.snapshot() ?? null;
  }

  job() {
    if (this.#task) return this.#task.exercise.job();
    if (this.#excuse) return null;
    const run = async (/** @type {AbortSignal} */ signal) => {
      const found = await this.#find(signal).catch((error) => {
        if (error instanceof Lost) throw error;
        return sentence(causeOf(error));
      });
      this.app.change(() => signal.aborted || this.#begin(found));
    };
    return { key: `puzzle ${JSON.stringify(this.#saved.value)}`, run };
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Puzzle | string>} The next puzzle, or why there is none.
   */
  async #find(signal) {
    const { app } = this;
    const { source, theme, rules, id } = this.#saved.value;
    const { latest, due, standing } = app.progress;
    this.#collection ??= await app.engine.ask("puzzles", {});
    if (source === "own") {
      const onScan = () => {
        this.#scanned++;
        app.draw();
      };
      const again = due.find(({ isOwn }) => isOwn)?.puzzle;
      const fresh = again ?? (await findMistake(app, (puzzle) => !latest.has(puzzle.id), onScan, signal));
      const failed = [...latest.values()].filter(({ isOwn, isSolved }) => isOwn && !isSolved);
      const none =
        "When a move of yours throws away a proven win or draw, its position comes here. There is none to practise now.";
      return fresh ?? failed.sort((a, b) => a.time - b.time)[0]?.puzzle ?? none;
    }

    const all = this.#collection.puzzles;
    const named = all.find((own) => own.id === id);
    if (id && !named) app.notify("This version does not have that puzzle, so here is another.");
    const fits = (/** @type {Puzzle} */ own) => own.rules === rules && (!theme || own.themes.includes(theme));
    const again = due.find(({ puzzle, isOwn }) => !isOwn && fits(puzzle))?.puzzle;
    const unseen = all.filter((own) => fits(own) && !latest.has(own.id));
    const gap = (/** @type {Puzzle} */ own) => Math.abs((own.rating ?? 0) - standing.rating);
    const near = (unseen.length ? unseen : all.filter(fits))
      .sort((a, b) => gap(a) - gap(b))
      .slice(0, NEAREST);
    const drawn = near[Math.floor(Math.random() * near.length)];
    return named ?? again ?? drawn ?? "No puzzle has this theme under these rules.";
  }

  /** @param {Puzzle | string} puzzle */
  async #begin(puzzle) {
    const { app } = this;
    if (typeof puzzle === "string") {
      this.#excuse = puzzle;
      return;
    }
    const isOwn = this.#saved.value.source === "own";
    const onOutcome = async (/** @type {boolean} */ isSolved) => {
      if (task.outcome) return;
      const before = app.progress.standing.rating;
      await app.progress.record({ puzzle, isOwn, isSolved });
      task.outcome = { isSolved, gain: app.progress.standing.rating - before };
      this.#saved.set({ id: "" });
    };
    const exercise = new Exercise(app, await Line.open(app.library, puzzle), puzzle.is_win, onOutcome);
    /** @type {Task} */
    const task = { puzzle, isOwn, isRepeat: app.progress.latest.has(puzzle.id), exercise, outcome: null };
    this.#task = task;
    app.frame.showLead();
    this.#saved.set({ id: puzzle.id });
  }

  /** @param {Task} task */
  #bar({ exercise, outcome }) {
    const { app } = this;
    const next = once(app.action(() => this.#next()));
    const stepping = steps(
      app.action((step) => this.step(step)),
      false,
    );
    const analyse = app.action(async () => {
      await app.showNew(exercise.line.snapshot().data);
      await app.router.go("analyse");
    });
    if (exercise.isDone)
      return [stepping, button("Analyse", analyse), button("Next puzzle", next, { class: "primary" })];
    return [
      exercise.hasBegun ? stepping : optionsButton("Themes, and my mistakes"),
      exercise.isRefuted &&
        button(
          "Try again",
          app.action(() => exercise.takeBack()),
          { class: "primary" },
        ),
      button("Answer", !exercise.isWaiting && app.action(() => exercise.giveAnswer())),
      outcome && button("Next puzzle", next),
    ];
  }

  #standing() {
    const { rating, solved, tried } = this.app.progress.standing;
    const gain = this.#task?.outcome?.gain;
    return h(
      "div",
      { class: "spread" },
      h(
        "p",
        {},
        "Your rating ",
        h("b", { id: "rating", class: "figure" }, String(rating)),
        " ",
        Boolean(gain) &&
          h(
            "b",
            { class: (gain ?? 0) > 0 ? "good" : "mistake" },
            `${(gain ?? 0) > 0 ? "+" : "−"}${Math.abs(gain ?? 0)}`,
          ),
      ),
      h("span", { class: "soft" }, `${solved} of ${tried} solved`),
    );
  }

  /** @param {Task["puzzle"]} puzzle Its game opens at the move that went wrong. */
  async #openGame({ game: id, fen }) {
    await this.app.router.go(`review/${id}`);
    const { game } = this.app;
    game.current = game.mainLine.find(({ parent }) => parent?.position.fen === fen) ?? game.current;
  }

  /** @param {Task} task Its themes would give it away, so they wait for its end. */
  #about({ puzzle, isOwn, isRepeat, exercise }) {
    const descriptions = new Map(this.#collection?.themes);
    const origin = isOwn
      ? "This went wrong in one of your games. It does not change your rating."
      : `This puzzle is rated ${puzzle.rating}, going by which of the engine's levels solve it.`;
    const repeat = !isOwn && isRepeat && " You have met this one before, so it is not rated again.";
    const theme = (/** @type {string} */ name) =>
      h("p", { class: "small" }, h("b", {}, `${titleOf(name)}. `), descriptions.get(name));
    return [
      h("p", { class: "soft small" }, origin, repeat),
      puzzle.game &&
        button(
          "Open that game",
          this.app.action(() => this.#openGame(puzzle)),
        ),
      exercise.isDone && puzzle.themes.map(theme),
    ];
  }

  #options() {
    const { app } = this;
    const { source, theme, rules } = this.#saved.value;
    const set = (/** @type {string} */ name) =>
      app.action((/** @type {string} */ value) => this.#next({ [name]: value }));
    const themes = [
      ["", "Any theme"],
      ...(this.#collection?.themes ?? []).map(([name]) => [name, titleOf(name)]),
    ];
    const ruleSets = Object.entries(RULES).filter(([name]) => name !== "classic");
    return h(
      "section",
      { id: "options", class: "card stack", key: "options" },
      choices("Source", source, SOURCES, set("source")),
      source === "builtin" &&
        h(
          "div",
          { class: "row" },
          select("Theme", theme, themes, set("theme")),
          select("Rules", rules, ruleSets, set("rules")),
        ),
    );
  }

  /** @returns {View} */
  view() {
    const { app } = this;
    const task = this.#task;
    const standing = h(
      "section",
      { class: "card stack", key: "standing" },
      this.#standing(),
      task && this.#about(task),
    );
    const panel = [standing, this.#options()];
    if (task) {
      const { exercise, puzzle } = task;
      const [headline, detail] = exercise.words;
      const counts =
        puzzle.rules === "codingame" && !exercise.hasBegun && " Without a line, more boards win.";
      this.lastScene = { ...exercise.scene, moves: [] };
      return {
        scene: exercise.scene,
        lead: [status(app, headline, [detail, counts]), exercise.proof],
        panel,
        bar: this.#bar(task),
      };
    }
    if (this.#excuse) return { lead: status(app, "There is no puzzle to show.", this.#excuse), panel };
    const scanned = this.#scanned > 0 && `${counted(this.#scanned, "game")} searched.`;
    // The board stays where it is until the next puzzle comes.
    return { scene: this.lastScene, lead: status(app, "Finding a puzzle…", scanned), panel, bar: [] };
  }
}
