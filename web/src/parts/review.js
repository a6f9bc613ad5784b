// Review: each move of the main line judged, with its reasons, and a second try at each mistake.

import { Line } from "../game/line.js";
import { squareOf, squaresTo } from "../game/tree.js";
import { settings } from "../store/settings.js";
import { button, chips } from "../view/controls.js";
import { h } from "../view/dom.js";
import { discreet, drawingOf, numbersOf } from "../view/drawing.js";
import { chanceChart, Graph } from "../view/graph.js";
import { counted } from "../view/words.js";
import { badgeOf } from "./moves.js";
import { Retry } from "./retry.js";
import { faultOf, sceneOf, status, wordsOf } from "./scene.js";
import { Study } from "./study.js";

/** @import { App } from "../app/app.js" */
/** @import { Game } from "../game/game.js" */
/** @import { Node } from "../game/tree.js" */
/** @import { Note } from "../messages.js" */

/** The graph grows about this often. */
const SLICE_MS = 150;
const ERRORS = [
  ["?!", "inaccuracy", "Inaccuracies"],
  ["?", "mistake", "Mistakes"],
  ["??", "blunder", "Blunders"],
];

export class Review extends Study {
  /**
   * What is on the board in place of the move that led to `node`, for as long as that is the current one.
   * @type {{ node: Node, retry?: Retry, line?: Line, isAnswer?: boolean } | null}
   */
  #aside = null;

  /** @param {App} app */
  constructor(app) {
    super(app);
    const element = document.createElement("div");
    element.className = "chances";
    const pick = app.action((/** @type {number} */ ply) => {
      app.game.current = app.game.mainLine[ply] ?? app.game.current;
    });
    this.graph = new Graph(element, pick);
  }

  get #shown() {
    if (this.#aside?.node !== this.app.game.current) this.#aside = null;
    return this.#aside;
  }

  /** @param {string} id */
  async enter(id) {
    await super.enter(id);
    this.#aside = null;
  }

  shown() {
    return (this.#shown?.retry?.line ?? this.#shown?.line ?? this.app.game).snapshot();
  }

  /** @param {number} square A move in a line on show takes that line into the game, as a variation. */
  async choose(square) {
    const { node, retry, line } = this.#shown ?? {};
    if (retry) return retry.choose(square);
    if (!line || !node?.parent) return super.choose(square);
    const squares = [...line.squares.slice(0, line.ply), square];
    await this.app.library.ask("line", { ...line.subject, squares: [square] });
    this.app.game.current = node.parent;
    await this.app.game.explore(squares);
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    const { retry, line } = this.#shown ?? {};
    if (line) line.step(step);
    else if (retry) retry.step(step);
    else super.step(step);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.key === "Escape") this.app.change(() => this.#leave());
    else super.onKey(event);
  }

  #leave() {
    this.#aside = null;
  }

  /** The first error after the current move, or else the first of all. A person's own come first. */
  get #nextMistake() {
    const { mainLine, current, notes, header } = this.app.game;
    const all = [...notes].filter(([, note]) => note.symbol).map(([node]) => node);
    const own = all.filter((node) => node.parent?.position.board.side === header.contest?.side);
    const errors = own.length ? own : all;
    return errors.find((node) => mainLine.indexOf(node) > mainLine.indexOf(current)) ?? errors[0];
  }

  /**
   * @param {Node} node
   * @param {Note} note
   */
  async #tryAgain(node, note) {
    const line = await Line.open(this.app.library, this.app.game.subject(node.parent ?? node));
    this.app.frame.showLead();
    this.#aside = { node, retry: new Retry(this.app, line, squareOf(node), note) };
  }

  /**
   * @param {Node} node
   * @param {number[]} squares In place of its move.
   * @param {number} ply
   */
  async #showLine(node, squares, ply) {
    const line = await Line.open(this.app.library, this.app.game.subject(node.parent ?? node), squares);
    line.ply = ply;
    this.app.frame.showLead();
    this.#aside = { node, line, isAnswer: squares[0] !== squareOf(node) };
  }

  job() {
    const { game } = this.app;
    const ownJob = this.#shown?.retry?.job();
    if (ownJob) return ownJob;
    const { notation } = settings.value;
    const { review, notes, plies } = game;
    const isWhole = notes.size === plies && review?.moves.length === plies && review.notation === notation;
    if (isWhole || !plies) return null;
    const key = `review ${game.header.id} ${notation} ${squaresTo(game.tip)}`;
    return { key, run: (/** @type {AbortSignal} */ signal) => this.#review(notation, signal) };
  }

  /**
   * Each request is given the verdicts so far, so none is ever made twice.
   * @param {string} notation
   * @param {AbortSignal} signal
   */
  async #review(notation, signal) {
    const { app } = this;
    while (!signal.aborted) {
      const { game } = app;
      const squares = squaresTo(game.tip);
      const known = [...game.notes.values()].flatMap(({ verdict }) => verdict ?? []);
      const fields = { ...game.subject(game.root), squares, known, result: game.result, time_ms: SLICE_MS };
      const found = await app.engine.ask("review", fields);
      if (signal.aborted) return;
      game.review = { ...found, id: game.header.id, squares, notation };
      app.games.keepReview(game);
      app.update();
    }
  }

  /** How far the review has come, until it is whole. */
  get #progress() {
    const { review, notes, plies } = this.app.game;
    const isWhole = notes.size === plies && review?.moves.length === plies;
    return isWhole ? null : `Reviewing the game: ${Math.floor((100 * notes.size) / plies)}%…`;
  }

  /** The errors of the person who played, or else of both sides. */
  get #tally() {
    const { review, header } = this.app.game;
    const side = header.contest?.side;
    const rows = review?.errors.filter((_, place) => !side || side === "xo"[place]) ?? [];
    const count = rows.flat().reduce((sum, errors) => sum + errors, 0);
    const whose = side ? "of yours" : "in this game";
    return count
      ? `The review found ${counted(count, "error")} ${whose}. Press “Next mistake”.`
      : `The review found no error ${whose}.`;
  }

  /** @param {Game} game */
  #summary({ review, notes, plies, mainLine, current, facts }) {
    this.graph.draw(chanceChart([...notes.values()], plies, Math.max(0, mainLine.indexOf(current))));
    const row = (/** @type {string} */ side, /** @type {number} */ place) => {
      const player = facts.players[place] ?? side;
      const name = player.split(" ").includes(side) ? player : `${player} (${side})`;
      const figures = review
        ? [this.#progress ? "…" : review.accuracy[place], ...review.errors[place].map(String)]
        : ["", "", "", ""];
      return h(
        "tr",
        {},
        [name, ...figures].map((text) => h("td", {}, text)),
      );
    };
    const heads = ERRORS.map(([sign, kind, title]) => h("th", {}, h("abbr", { class: kind, title }, sign)));
    return h(
      "section",
      { class: "card stack tight", key: "summary" },
      this.graph.element,
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, h("th", {}, "Player"), h("th", {}, "Accuracy"), heads)),
        h("tbody", { id: "accuracy" }, ["X", "O"].map(row)),
      ),
      // The rest of its sentence would give the better move away.
      h("p", { id: "decision", class: "soft small" }, this.#progress ?? review?.decision.replace(/;.*/, ".")),
    );
  }

  /**
   * An error shows what was wrong with it, but not what was right until that is asked for.
   * @param {Node} node
   * @param {Note} note
   */
  #verdict(node, note) {
    const { app } = this;
    const { labels } = app.game;
    const name = `${node.parent?.position.number} ${labels.squares[squareOf(node)]}${note.symbol} ${note.judgement}`;
    const title = h("span", { class: note.judgement }, name);
    if (!note.symbol)
      return { lead: status(app, title, note.text), bar: [this.steps(), this.#nextButton(true)] };

    const refute = app.action((/** @type {number} */ plies) =>
      this.#showLine(node, [squareOf(node), ...note.refutation], plies + 1),
    );
    const { board } = node.position;
    const reasons = discreet(note.reasons);
    return {
      scene: this.scene({
        badge: badgeOf(node, note),
        drawing: drawingOf(reasons, "bad"),
        notes: numbersOf(reasons, board),
      }),
      lead: [
        status(app, title, faultOf(note)),
        note.refutation.length > 0 &&
          h(
            "div",
            { class: "line" },
            h("span", { class: "soft" }, "Refutation"),
            chips(labels, note.refutation, refute),
          ),
      ],
      bar: [
        this.steps(false),
        button(
          "Try again",
          app.action(() => this.#tryAgain(node, note)),
          { class: "primary" },
        ),
        button(
          "Answer",
          app.action(() => this.#showLine(node, note.line, 1)),
        ),
        this.#nextButton(false),
      ],
    };
  }

  /** @param {boolean} isFirstChoice */
  #nextButton(isFirstChoice) {
    const { app } = this;
    const next = app.action(() => {
      this.#aside = null;
      app.frame.showLead();
      app.game.current = this.#nextMistake ?? app.game.current;
    });
    return button("Next mistake", Boolean(this.#nextMistake) && next, {
      class: ["next", isFirstChoice && "primary"],
    });
  }

  /**
   * @param {Line} line
   * @param {Note} note
   * @param {boolean} isAnswer
   */
  #lineView(line, note, isAnswer) {
    const { app } = this;
    const pick = app.action((/** @type {number} */ ply) => {
      line.ply = ply;
    });
    const [first] = line.squares.map((square) => line.labels.squares[square]);
    const answer =
      wordsOf(note.reasons.filter(({ reveals }) => reveals)) || note.text.replace(/ The refutation.*/, "");
    const notes = new Map(
      isAnswer && line.ply <= 1 ? [[note.best, { kind: "hint", speech: "the best move" }]] : [],
    );
    return {
      scene: sceneOf(line.labels, line.position, { notes }),
      lead: [
        status(
          app,
          isAnswer ? `Ninefold prefers ${first}.` : `How ${first} is punished`,
          isAnswer ? answer : line.position.status,
        ),
        h("div", { class: "line" }, chips(line.labels, line.squares, pick, line.ply)),
      ],
      bar: [this.steps(false), this.#backButton(), this.#nextButton(false)],
    };
  }

  #backButton() {
    return button(
      "Back to the game",
      this.app.action(() => this.#leave()),
    );
  }

  view() {
    const { app } = this;
    const { game } = app;
    if (!game.plies)
      return this.frame({
        lead: status(app, "There is nothing to review yet.", "Play a game, open one, or make some moves."),
      });
    const note = game.notes.get(game.current);
    const { retry, line, isAnswer = false } = (note && this.#shown) || {};
    const panel = this.#summary(game);
    if (retry) {
      const { bar, ...rest } = retry.view();
      const answer = app.action(() => note && this.#showLine(game.current, note.line, 1));
      const way = retry.isSolved ? this.#nextButton(true) : button("Answer", answer);
      return this.frame({ ...rest, panel, bar: [bar, way, this.#backButton()] });
    }
    const isAtEnd = game.current === game.tip && game.result && !note?.symbol;
    if (note && !isAtEnd)
      return this.frame({
        ...(line ? this.#lineView(line, note, isAnswer) : this.#verdict(game.current, note)),
        panel,
      });
    const lead = status(app, this.words, this.#progress ?? this.#tally);
    return this.frame({ lead, panel, bar: [this.steps(), this.#nextButton(true)] });
  }
}
