// Analyse: a live search of every legal move.

import { other } from "../game/contest.js";
import { IS_INTERRUPTIBLE, SLICE_MS } from "../host/channel.js";
import { Session } from "../host/library.js";
import { blankData, RULES } from "../store/formats.js";
import { settings } from "../store/settings.js";
import { button, chips, select } from "../view/controls.js";
import { h } from "../view/dom.js";
import { status } from "./scene.js";
import { Study } from "./study.js";

/** @import { Analysis, LineReply } from "../messages.js" */
/**
 * What has been found about one position, the time that it took, and the time that it may take.
 * @typedef {{ key: string, analysis: Analysis | null, spent: number, allowed: number }} Search
 */

/** A position is searched for this long, and then the machine may rest. */
const SPELL_MS = 60_000;
/** Where the engine cannot be interrupted, a second one has a first look for this long. */
const GLANCE_MS = 6;
const LINES_SHOWN = 3;
const PLIES_SHOWN = 10;

/**
 * What a line's square shows.
 * @param {Pick<LineReply, "pv" | "chance" | "score" | "is_proven">} line
 * @param {number} rank
 * @returns {[number, import("../view/board.js").Note]}
 */
export function noteOf({ pv, chance, score, is_proven }, rank) {
  const text = is_proven ? score.split(" ")[0] : `${Math.round(Math.min(99, Math.max(1, chance)))}`;
  const speech = `${is_proven ? `proven ${score}` : `${text} percent`}${rank ? "" : ", the best move"}`;
  const kinds = [is_proven && `proven ${text}`, !rank && text !== "loss" && "best"];
  return [pv[0], { text, speech, kind: kinds.filter(Boolean).join(" ") }];
}

/**
 * A score from X's side, as the bar, the graph and the glyphs are.
 * @param {Pick<LineReply, "score" | "is_proven">} line It has the mover's.
 * @param {string} mover
 */
export function scoreOf({ score, is_proven }, mover) {
  if (!is_proven) {
    const lead = mover === "x" ? Number(score) : -Number(score);
    return h("b", { class: "score" }, (lead < 0 ? "" : "+") + lead.toFixed(2));
  }
  const [value, ...distance] = score.split(" ");
  const winner = value !== "draw" && (value === "win" ? mover : other(mover));
  const words = winner ? [winner.toUpperCase(), "wins", ...distance].join(" ") : "proven draw";
  return h("b", { class: ["score proof", winner], title: "Proven" }, words);
}

/**
 * Three shares side by side: those of X's wins, of draws and of O's wins.
 * @param {number[]} shares
 */
export function resultBar(shares, hasFigures = false) {
  const total = shares.reduce((sum, share) => sum + share);
  const part = (/** @type {number} */ share) =>
    h("i", { style: `flex-grow: ${share}` }, hasFigures && share / total > 0.15 && String(share));
  const label = `X wins ${shares[0]}, draws ${shares[1]}, O wins ${shares[2]}`;
  return h("div", { class: "results", role: "img", "aria-label": label }, shares.map(part));
}

/** @param {LineReply} line Its wins, draws and losses, in percent. Certainty is kept for proofs. */
function percentages({ wdl: [win, , loss], is_proven }) {
  const most = is_proven ? 100 : 99;
  const wins = Math.min(most, Math.round(win / 10));
  const losses = Math.min(most, 100 - wins, Math.round(loss / 10));
  return [wins, Math.min(most, 100 - wins - losses), losses];
}

export class Analyse extends Study {
  /** @type {Search} */
  #search = { key: "", analysis: null, spent: 0, allowed: 0 };
  /** @type {Session | null} */
  #glancer = null;

  /** The search of the current position, and never of another. */
  get #current() {
    const key = JSON.stringify(this.app.game.subject());
    if (this.#search.key !== key) this.#search = { key, analysis: null, spent: 0, allowed: SPELL_MS };
    return this.#search;
  }

  get #isProven() {
    return this.#current.analysis?.lines.every((line) => line.is_proven) ?? false;
  }

  /** @param {number} square */
  choose(square) {
    // The search of this position winds up while the next one is worked out.
    if (this.app.game.current.position.moves.some(([own]) => own === square)) this.app.jobs.want(null);
    return super.choose(square);
  }

  job() {
    const { game } = this.app;
    const search = this.#current;
    const isIdle = !settings.value.showsEngine || game.current.position.result || document.hidden;
    if (isIdle || this.#isProven || search.spent >= search.allowed) return null;
    const subject = game.subject();
    if (!IS_INTERRUPTIBLE && !search.analysis) this.#glance(search, subject);
    return {
      key: `analyse ${search.key}`,
      run: (/** @type {AbortSignal} */ signal) => this.#run(search, subject, signal),
    };
  }

  /**
   * @param {Search} search
   * @param {import("../host/library.js").Subject} subject
   */
  async #glance(search, subject) {
    // The library could do this, but no move could be made while it set up the network.
    this.#glancer ??= new Session("glance", this.app.engine.notation, {
      onState: () => this.#glancer?.ask("prepare", {}).catch(() => {}),
      onLoading() {},
    });
    if (this.#glancer.isBusy || !this.app.engine.isBusy) return;
    const analysis = await this.#glancer.ask("analyse", { ...subject, time_ms: GLANCE_MS }).catch(() => null);
    search.analysis ??= analysis;
    this.app.draw();
  }

  /**
   * Searches in slices, each of which finds the work of the last in the engine's table.
   * @param {Search} search
   * @param {import("../host/library.js").Subject} subject
   * @param {AbortSignal} signal
   */
  async #run(search, subject, signal) {
    const show = (/** @type {Analysis} */ latest) => {
      if (signal.aborted) return;
      const isBetter =
        latest.depth >= (search.analysis?.depth ?? 0) || latest.lines.every((line) => line.is_proven);
      if (!isBetter) return;
      search.analysis = latest;
      this.app.draw();
    };
    while (!signal.aborted && search.spent < search.allowed && !this.#isProven) {
      const time_ms = Math.min(SLICE_MS, search.allowed - search.spent);
      const last = await this.app.engine.ask("analyse", { ...subject, time_ms }, show);
      show(last);
      search.spent += signal.aborted ? last.time_ms : time_ms;
    }
    if (!signal.aborted) this.app.update();
  }

  #effort() {
    const { app } = this;
    const search = this.#current;
    if (!search.analysis) return null;
    if (this.#isProven) return "every move is proven";
    const { depth, nodes, time_ms } = search.analysis;
    if (search.spent < search.allowed) {
      return `depth ${depth}${time_ms > 20 ? ` · ${(nodes / time_ms / 1000).toFixed(1)}M nodes/s` : ""}`;
    }
    const goOn = app.action(() => {
      search.allowed = search.spent + 5 * SPELL_MS;
    });
    return [`paused at depth ${depth} `, button("Go deeper", goOn)];
  }

  /** @param {LineReply | undefined} best */
  #chances(best) {
    const { result, board } = this.app.game.current.position;
    const forMover = best && percentages(best);
    const ended = result && ["x", "draw", "o"].map((own) => (own === result ? 100 : 0));
    const shares = ended || (board.side === "x" ? forMover : forMover?.reverse());
    const share = (/** @type {string} */ name, /** @type {number} */ place) =>
      h("span", {}, `${name} `, h("b", {}, shares ? `${shares[place]}%` : "–"));
    return [
      resultBar(shares ?? [0, 1, 0]),
      h("div", { id: "shares", class: "spread" }, ["X wins", "Draw", "O wins"].map(share)),
    ];
  }

  /** @param {LineReply | undefined} line A move of it adds the line up to there, as a variation. */
  #line(line) {
    const { app } = this;
    const from = app.game.current;
    const explore = app.action(async (/** @type {number} */ plies) => {
      if (!line || app.game.current !== from) return;
      await this.makeRoom();
      await app.game.explore(line.pv.slice(0, plies));
    });
    return h(
      "div",
      { class: "line" },
      line && [
        scoreOf(line, from.position.board.side),
        chips(app.game.labels, line.pv.slice(0, PLIES_SHOWN), explore),
      ],
    );
  }

  /** The empty board can be had under any rules. */
  #rules() {
    const { app } = this;
    const change = app.action((/** @type {string} */ rules) => {
      settings.set({ rules });
      return app.showNew(blankData(rules));
    });
    const isEmpty = !app.game.root.children.length && !app.game.facts.fen;
    return isEmpty && select("Rules", app.game.facts.rules, Object.entries(RULES), change);
  }

  view() {
    const { app } = this;
    const { showsEngine } = settings.value;
    const lines = (showsEngine && this.#current.analysis?.lines) || [];
    const onchange = () => {
      settings.set({ showsEngine: !showsEngine });
      app.update();
    };
    const { result, board } = app.game.current.position;
    const legend = ` A square shows ${board.side.toUpperCase()}'s chance, with a draw as half a win.`;
    const lead = [
      showsEngine && h("div", { class: "stack tight" }, this.#chances(lines[0])),
      showsEngine &&
        !result &&
        h(
          "div",
          { id: "lines" },
          Array.from({ length: LINES_SHOWN }, (_, rank) => this.#line(lines[rank])),
        ),
      h(
        "div",
        { class: "spread" },
        h(
          "label",
          { class: "choice" },
          h("input", { type: "checkbox", checked: showsEngine, onchange }),
          "Engine on",
        ),
        h("span", { id: "effort", class: "soft small" }, showsEngine && this.#effort()),
      ),
      status(app, null, [
        this.words,
        ` ${RULES[app.game.facts.rules]} rules.`,
        showsEngine && !result && legend,
      ]),
      this.#rules(),
    ];
    return this.frame({ scene: this.scene({ notes: new Map(lines.map(noteOf)) }), lead });
  }
}
