// The Analyse panel: a live search of every legal move.

import { SLICE_MS } from "../host/channel.js";
import { byId, html, replace } from "../view/dom.js";

/** @typedef {import("../messages.js").Analysis} Analysis */
/** @typedef {import("../messages.js").LineReply} Line */

/** A position is searched for this long, and then the machine may rest. */
const TOTAL_MS = 60_000;
const LINES_SHOWN = 3;

/**
 * What a line's square shows.
 * @param {Line} line
 * @param {number} rank
 * @returns {[number, import("../view/board.js").Note]}
 */
function noteOf({ pv, chance, score, is_proven }, rank) {
  const text = is_proven ? score.split(" ")[0] : `${Math.round(Math.min(99, Math.max(1, chance)))}`;
  const speech = `${is_proven ? `proven ${score}` : `${text} percent`}${rank ? "" : ", the best move"}`;
  return [pv[0], { text, speech, kind: `${rank ? "" : "best"} ${is_proven ? "proven" : ""}` }];
}

/** @param {number[]} wdl In thousandths. The three that come back add up to 100. */
function percentages([win, , loss]) {
  const wins = Math.round(win / 10);
  const losses = Math.min(100 - wins, Math.round(loss / 10));
  return [wins, 100 - wins - losses, losses];
}

export class Analyse {
  /** @type {{ key: string, analysis: Analysis } | null} */
  #found = null;
  #switch = /** @type {HTMLInputElement} */ (byId("shows-engine"));
  // The buttons last, so that a new depth cannot take a click or the focus away.
  #buttons = Array.from({ length: LINES_SHOWN }, (_, rank) =>
    html("button", { onclick: () => this.#playLine(rank) }),
  );

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    byId("lines").append(...this.#buttons);
    this.#switch.onchange = () => {
      app.settings.showsEngine = this.#switch.checked;
      app.update();
    };
    document.addEventListener("visibilitychange", () => app.update());
  }

  get #key() {
    return `${this.app.rules} ${this.app.current.position.fen}`;
  }

  /** What has been found about the current position, and never about another. */
  get #analysis() {
    return this.app.settings.showsEngine && this.#found?.key === this.#key ? this.#found.analysis : null;
  }

  /** @param {number} square */
  choose(square) {
    this.app.change(() => this.app.play(square));
  }

  /** @param {number} rank The line is added to the tree, and its first move is shown. */
  #playLine(rank) {
    const { app } = this;
    const from = app.current;
    const [first, ...rest] = this.#analysis?.lines[rank]?.pv ?? [];
    app.change(async () => {
      if (app.current !== from || first === undefined) return;
      await app.play(first);
      let node = app.current;
      for (const square of rest) node = await app.extend(node, square);
    });
  }

  job() {
    const { app } = this;
    if (!app.settings.showsEngine || app.current.position.result || document.hidden) return null;
    const key = this.#key;
    const subject = app.subject(app.current);
    return { key, run: (/** @type {AbortSignal} */ signal) => this.#search(key, subject, signal) };
  }

  /**
   * Searches in slices, each of which finds the work of the last in the engine's table.
   * @param {string} key
   * @param {import("./library.js").Subject} subject
   * @param {AbortSignal} signal
   */
  async #search(key, subject, signal) {
    let nodes = 0;
    let time = 0;
    const show = (/** @type {Analysis} */ latest) => {
      if (signal.aborted) return;
      const earlier = this.#found?.key === key ? this.#found.analysis : latest;
      const isBetter = latest.depth >= earlier.depth || latest.lines.every((line) => line.is_proven);
      this.#found = {
        key,
        analysis: {
          ...(isBetter ? latest : earlier),
          nodes: nodes + latest.nodes,
          time_ms: time + latest.time_ms,
        },
      };
      this.draw();
    };
    while (!signal.aborted && time < TOTAL_MS) {
      const last = await this.app.engine.ask(
        "analyse",
        { ...subject, time_ms: Math.min(SLICE_MS, TOTAL_MS - time) },
        show,
      );
      show(last);
      if (last.lines.every((line) => line.is_proven)) return;
      nodes += last.nodes;
      time += last.time_ms;
    }
  }

  draw() {
    const { app } = this;
    const analysis = this.#analysis;
    const lines = analysis?.lines ?? [];
    this.#switch.checked = app.settings.showsEngine;
    byId("findings").hidden = !app.settings.showsEngine;
    app.drawBoard({ notes: new Map(lines.map(noteOf)) });
    replace(byId("effort"), analysis && this.#effort(analysis));
    this.#drawBar(lines[0]);
    this.#buttons.forEach((button, rank) => {
      const line = lines[rank];
      const moves = line?.pv
        .map((square) => app.board.labels.squares[square])
        .join(app.settings.notation === "codingame" ? ", " : " ");
      button.disabled = !line;
      replace(
        button,
        line &&
          html(
            "b",
            { class: line.is_proven && "proof" },
            line.is_proven ? `proven ${line.score}` : line.score,
          ),
        line && html("span", {}, moves),
      );
    });
  }

  /** @param {Analysis} analysis */
  #effort({ depth, nodes, time_ms, lines }) {
    if (lines.every((line) => line.is_proven)) return "every move is proven";
    return `depth ${depth}${time_ms > 20 ? ` · ${(nodes / time_ms / 1000).toFixed(1)}M nodes/s` : ""}`;
  }

  /** @param {Line | undefined} best */
  #drawBar(best) {
    const { result, board } = this.app.current.position;
    const forMover = best && percentages(best.wdl);
    const ended = result && ["x", "draw", "o"].map((own) => (own === result ? 100 : 0));
    const shares = ended || (board.side === "x" ? forMover : forMover?.reverse());
    ["X wins", "Draw", "O wins"].forEach((name, index) => {
      const part = /** @type {HTMLElement} */ (byId("bar").children[index]);
      if (shares) part.style.flexGrow = String(shares[index]);
      replace(byId("shares").children[index], `${name} `, html("b", {}, shares ? `${shares[index]}%` : "–"));
    });
  }
}
