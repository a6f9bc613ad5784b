// The state of the page, and all that changes the game. Each mode adds its own panel and thinking.

import { LOST } from "../host/channel.js";
import { Board } from "../view/board.js";
import { byId, replace } from "../view/dom.js";
import { Lost, Session } from "./library.js";
import { causeOf, notify } from "./notice.js";
import { FRESH, save } from "./storage.js";
import { addNode, allFrom, buildNodes, childAt, lineFrom, MAX_MOVES, mainLineKey, movesOf } from "./tree.js";

/** @typedef {import("./tree.js").Node} Node */
/** @typedef {import("./storage.js").Saved} Saved */
/**
 * Work for the engine. It runs for as long as a job with its `key` is wanted.
 * @typedef {{ key: string, run(signal: AbortSignal): Promise<unknown> }} Job
 */
/**
 * @typedef {object} Mode
 * @property {() => void} draw Draws its panel and the board.
 * @property {(square: number) => void} choose A square has been clicked.
 * @property {() => Job | null} job
 */

export class App {
  settings = { ...FRESH.settings };
  mode = FRESH.mode;
  rules = FRESH.rules;
  players = FRESH.players;
  origin = FRESH.origin;
  /** The game against the engine: the human's side, where it began, and its latest position.
   * @type {{ side: string, level: number, start: Node, tip: Node } | null} */
  contest = null;
  /** @type {Saved["review"]} */
  review = null;
  /** @type {Record<string, Mode>} */
  modes = {};
  /** @type {(() => void)[]} */
  views = [];
  isLoaded = false;
  // These three are set by the first `restore`.
  root = /** @type {Node} */ ({});
  current = this.root;
  board = /** @type {Board} */ ({});

  /** @type {Promise<unknown>} */
  #changes = Promise.resolve();
  /** @type {Promise<unknown>} */
  #thinking = Promise.resolve();
  #job = { key: "", control: new AbortController() };

  /** @param {() => void} onReady Called when the library is first there to be asked. */
  constructor(onReady) {
    let hasBegun = false;
    const onState = (/** @type {boolean} */ isOpen) => {
      if (isOpen && !this.isConnected) return;
      replace(byId("lost"), !isOpen && LOST);
      if (isOpen) this.engine.ask("prepare", this.subject()).catch((error) => this.complain(error));
      if (isOpen && !hasBegun) onReady();
      hasBegun ||= isOpen;
      this.update();
    };
    // A question about the rules must not wait behind a search.
    this.library = new Session(onState);
    this.engine = new Session(onState);
  }

  get isConnected() {
    return this.library.isOpen && this.engine.isOpen;
  }

  /** @param {Node} [node] */
  subject(node) {
    return { rules: this.rules, notation: this.settings.notation, fen: node?.position.fen };
  }

  /** @param {unknown} error */
  complain(error) {
    if (!(error instanceof Lost)) notify(`That did not work: ${causeOf(error)}.`);
  }

  /**
   * Makes a change once all earlier ones are made, and then shows it.
   * @param {() => unknown} change
   */
  change(change) {
    this.#changes = this.#changes
      .then(change)
      .catch((error) => this.complain(error))
      .then(() => this.update());
  }

  /** @param {() => void} action It is done once the changes so far are on show. */
  afterChanges(action) {
    this.#changes.then(action);
  }

  /** @param {() => Node | null | undefined} target */
  goTo(target) {
    this.change(() => {
      this.current = target() ?? this.current;
    });
  }

  /**
   * The node after `square` is played at `node`, which is added if it is new.
   * @param {Node} node
   * @param {number} square
   */
  async extend(node, square) {
    const known = childAt(node, square);
    if (known) return known;
    if (allFrom(this.root).length > MAX_MOVES)
      throw new Error(`a game may have up to ${MAX_MOVES} moves in all its variations`);
    return addNode(node, await this.library.ask("play", { ...this.subject(node), square }));
  }

  /** @param {number} square */
  isLegal(square) {
    return this.current.position.moves.some(([own]) => own === square);
  }

  /** @param {number} square It is played at the current node, if it is legal there. */
  async play(square) {
    if (!this.isLegal(square)) return;
    // The search of this position winds up while the next one is worked out.
    this.#want(null);
    this.current = await this.extend(this.current, square);
  }

  /**
   * Puts another game in the place of this one, which can be had back for a moment.
   * @param {import("../messages.js").TreeReply} tree
   */
  replaceGame(tree) {
    const before = this.isLoaded && this.root.children.length ? this.snapshot() : null;
    const nodes = this.#adopt(tree);
    this.players = tree.players;
    this.origin = tree.origin
      ? { pgn: tree.origin, ending: tree.ending, line: mainLineKey(this.root) }
      : null;
    this.current = nodes[tree.current ?? -1] ?? lineFrom(this.root).at(-1);

    const note = tree.note && `Note: ${tree.note}.`;
    const gist = (/** @type {Saved} */ { fen, moves, origin }) => String([fen, moves, origin?.pgn]);
    if (before && gist(before) !== gist(this.snapshot())) {
      const run = () => this.change(() => this.restore(before));
      notify(`The earlier game was replaced. ${note ?? ""}`, { name: "Bring it back", run });
    } else if (note) notify(note);
  }

  /** The words under the board. */
  get status() {
    const { origin, current, root } = this;
    const isAtEnding = origin?.line === mainLineKey(root) && current === lineFrom(root).at(-1);
    return (isAtEnding && origin.ending) || current.position.status;
  }

  /**
   * @param {string} rules
   * @param {string} [fen]
   */
  async newGame(rules, fen) {
    this.replaceGame(await this.library.ask("expand", { ...this.subject(), rules, fen, moves: [] }));
  }

  /** @param {import("../messages.js").TreeReply} tree */
  #adopt(tree) {
    const nodes = buildNodes(tree.nodes);
    this.root = nodes[0];
    this.rules = tree.rules;
    this.contest = null;
    this.review = null;
    this.board = new Board(tree.labels, (square) => this.modes[this.mode].choose(square));
    replace(byId("board"), this.board.element);
    this.isLoaded = true;
    return nodes;
  }

  /** @returns {Saved} */
  snapshot() {
    const nodes = allFrom(this.root);
    const { settings, rules, players, origin, contest, review } = this;
    return {
      version: 1,
      settings,
      mode: this.mode === "setup" ? "analyse" : this.mode,
      rules,
      fen: this.root.position.fen,
      moves: movesOf(nodes),
      current: nodes.indexOf(this.current),
      players,
      origin,
      contest: contest && {
        ...contest,
        start: nodes.indexOf(contest.start),
        tip: nodes.indexOf(contest.tip),
      },
      review,
    };
  }

  /** @param {Saved} saved */
  async restore({ settings, mode, rules, fen, moves, current, players, origin, contest, review }) {
    const nodes = this.#adopt(
      await this.library.ask("expand", { rules, notation: settings.notation, fen, moves }),
    );
    const at = (/** @type {number} */ place) => nodes[place] ?? this.root;
    Object.assign(this, { settings: { ...settings }, players, origin, review });
    this.mode = Object.hasOwn(this.modes, mode) ? mode : FRESH.mode;
    this.current = at(current);
    this.contest = contest && { ...contest, start: at(contest.start), tip: at(contest.tip) };
  }

  /** @param {import("../view/board.js").Extras} extras */
  drawBoard(extras = {}) {
    const { board, moves } = this.current.position;
    this.board.draw(board, { moves: new Map(moves), ...extras });
  }

  /** Saves and shows the state, and sets the engine to whatever it now calls for. */
  update() {
    if (!this.isLoaded) return;
    save(this.snapshot());
    for (const draw of this.views) draw();
    this.modes[this.mode].draw();
    this.#want(this.isConnected ? this.modes[this.mode].job() : null);
  }

  /** @param {Job | null} job */
  #want(job) {
    const key = job ? `${this.rules} ${job.key}` : "";
    if (key === this.#job.key) return;
    this.#job.control.abort();
    if (this.engine.isBusy) this.engine.ask("stop", this.subject()).catch(() => {});
    this.#job = { key, control: new AbortController() };
    const { signal } = this.#job.control;
    this.#thinking = this.#thinking
      .then(() => signal.aborted || job?.run(signal))
      .catch((error) => this.complain(error));
  }
}
