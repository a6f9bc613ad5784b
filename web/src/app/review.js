// The Review panel: each move of the main line judged, and a second try at each mistake.

import { byId, html, replace } from "../view/dom.js";
import { chanceChart, Graph } from "../view/graph.js";
import { lineFrom, squareOf } from "./tree.js";

/** @typedef {import("./tree.js").Node} Node */
/** @typedef {import("../messages.js").MoveNote} MoveNote */

/** The graph grows about this often. */
const SLICE_MS = 120;

/**
 * What tells one main line, in one notation, from another.
 * @param {import("./app.js").App} app
 */
function subjectOf(app) {
  return [
    app.rules,
    app.settings.notation,
    app.root.position.fen,
    ...lineFrom(app.root).slice(1).map(squareOf),
  ].join(" ");
}

/**
 * The review, if it is of the present main line.
 * @param {import("./app.js").App} app
 */
function reviewOf(app) {
  return app.review?.subject === subjectOf(app) ? app.review.result : null;
}

/**
 * What the review says of the move that led to each node.
 * @param {import("./app.js").App} app
 */
export function notesOf(app) {
  const line = lineFrom(app.root);
  return new Map(reviewOf(app)?.moves.map((note, ply) => [line[ply + 1], note]));
}

export class Review {
  /** A second try at the move that led to `node`.
   * @type {{ node: Node, square: number | null, verdict: MoveNote | null, isShown: boolean } | null} */
  #retry = null;

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    this.graph = new Graph(byId("chances"), (ply) => app.goTo(() => lineFrom(app.root)[ply]));
    byId("try-again").onclick = () => app.change(() => this.#tryAgain(app.current));
    byId("next-mistake").onclick = () => app.goTo(() => this.#nextMistake());
    byId("give-up").onclick = () =>
      app.change(() => {
        if (this.#retry) this.#retry.isShown = true;
      });
  }

  /** @param {Node} node */
  #tryAgain(node) {
    this.#retry = { node, square: null, verdict: null, isShown: false };
    this.app.current = node.parent ?? node;
  }

  /** The first error after the current move, or else the first of all. The human's own come first. */
  #nextMistake() {
    const line = lineFrom(this.app.root);
    const place = line.indexOf(this.#retry?.node ?? this.app.current);
    const all = [...notesOf(this.app)].filter(([, note]) => note.symbol).map(([node]) => node);
    const own = all.filter((node) => node.parent?.position.board.side === this.app.contest?.side);
    const errors = own.length ? own : all;
    return errors.find((node) => line.indexOf(node) > place) ?? errors[0];
  }

  /** @param {number} square */
  choose(square) {
    const { app } = this;
    app.change(async () => {
      if (!this.#retry) await app.play(square);
      else if (app.isLegal(square)) Object.assign(this.#retry, { square, verdict: null, isShown: false });
    });
  }

  job() {
    const { app } = this;
    const retry = this.#retry;
    if (retry && retry.square !== null && !retry.verdict) {
      const fields = { ...app.subject(app.current), square: retry.square };
      const run = async (/** @type {AbortSignal} */ signal) => {
        const verdict = await app.engine.ask("judge", fields);
        if (!signal.aborted) retry.verdict = verdict;
        app.update();
      };
      return { key: `judge ${fields.fen} ${fields.square}`, run };
    }
    const squares = lineFrom(app.root).slice(1).map(squareOf);
    if ((reviewOf(app)?.moves.length ?? 0) === squares.length) return null;
    const subject = subjectOf(app);
    const fields = { ...app.subject(app.root), squares, time_ms: SLICE_MS };
    const run = async (/** @type {AbortSignal} */ signal) => {
      while (!signal.aborted) {
        const result = await app.engine.ask("review", fields);
        if (!signal.aborted) app.review = { subject, result };
        app.update();
      }
    };
    return { key: `review ${subject}`, run };
  }

  draw() {
    const { app } = this;
    const notes = notesOf(app);
    if (this.#retry && (this.#retry.node.parent !== app.current || !notes.has(this.#retry.node)))
      this.#retry = null;
    const line = lineFrom(app.root);
    const review = reviewOf(app);
    const done = review?.moves.length ?? 0;
    const plies = line.length - 1;
    byId("no-game").hidden = plies > 0;
    byId("reviewed").hidden = plies === 0;
    this.graph.draw(chanceChart(review?.moves ?? [], plies, Math.max(0, line.indexOf(app.current))));
    const rows = ["X", "O"].map((side, index) => {
      const figures = review
        ? [review.accuracy[index], ...review.errors[index].map(String)]
        : ["", "", "", ""];
      const name = app.players[index] ? `${app.players[index]} (${side})` : side;
      return html("tr", {}, ...[name, ...figures].map((text) => html("td", {}, text)));
    });
    replace(byId("accuracy"), ...rows);
    replace(byId("decision"), done < plies ? `Reviewing move ${done + 1} of ${plies}…` : review?.decision);

    const note = notes.get(app.current);
    byId("try-again").hidden = Boolean(this.#retry);
    byId("try-again").toggleAttribute("disabled", !note?.symbol);
    byId("give-up").hidden = !this.#retry;
    byId("next-mistake").toggleAttribute("disabled", !this.#nextMistake());
    if (this.#retry) this.#drawRetry(notes.get(this.#retry.node)?.best ?? 0);
    else this.#drawMove(note);
  }

  /** @param {MoveNote | undefined} note */
  #drawMove(note) {
    const { app } = this;
    const isBettered = note && note.judgement !== "best";
    app.drawBoard({
      notes: new Map(isBettered ? [[note.best, { kind: "hint", speech: "the best move" }]] : []),
      badge: note,
    });
    const title =
      note && `${app.board.labels.squares[squareOf(app.current)]}${note.symbol} ${note.judgement}. `;
    replace(
      byId("comment"),
      note ? html("b", { class: note.judgement }, title) : "Step through the game, or click the graph.",
      note?.text,
    );
  }

  /** @param {number} best */
  #drawRetry(best) {
    if (!this.#retry) return;
    const { node, square, verdict, isShown } = this.#retry;
    const names = this.app.board.labels.squares;
    const notes = new Map([[squareOf(node), { text: "?", kind: "", speech: "the move that was played" }]]);
    let words = `Find a better move than ${names[squareOf(node)]} for ${this.app.current.position.board.side.toUpperCase()}.`;
    if (isShown) {
      notes.set(best, { text: "✓", kind: "best", speech: "the best move" });
      words = `${names[best]} was best.`;
    } else if (square !== null && verdict) {
      const isGood = square === best || (!verdict.symbol && square !== squareOf(node));
      notes.set(
        square,
        isGood
          ? { text: "✓", kind: "best", speech: "a good move" }
          : { text: "?", kind: "", speech: "no better" },
      );
      words = isGood
        ? `Yes, ${names[square]} is a good move.`
        : `No, ${names[square]} gives up too much. Try another.`;
    } else if (square !== null) {
      words = `Checking ${names[square]}…`;
    }
    this.app.drawBoard({ notes });
    replace(byId("comment"), html("b", {}, words));
  }
}
