// What the parts of the page share: the library and the engine, the store, and the game on show.
// Each part owns its panel, its saved state and its jobs.

import { Game } from "../game/game.js";
import { squaresTo } from "../game/tree.js";
import { LOST } from "../host/channel.js";
import { Lost, Refusal, Session } from "../host/library.js";
import { Database } from "../store/database.js";
import { blankData, newSaved } from "../store/formats.js";
import { Games } from "../store/games.js";
import { Progress } from "../store/progress.js";
import { settings } from "../store/settings.js";
import { button, once } from "../view/controls.js";
import { h } from "../view/dom.js";
import { causeOf, sentence } from "../view/words.js";
import { Frame } from "./frame.js";
import { Jobs } from "./jobs.js";
import { Router } from "./router.js";

/** @import { Content } from "../view/dom.js" */
/**
 * @typedef {object} View
 * @property {import("../view/board.js").Scene} [scene] Without one, the panel has the whole page.
 * @property {Content} [lead] What must be in sight together with the board.
 * @property {Content} [panel]
 * @property {Content} [bar] The buttons that are needed next.
 */
/**
 * @typedef {object} Part
 * @property {(argument: string) => unknown} enter `argument` is what its address has after its name.
 * @property {string} address That argument, for what is on show now.
 * @property {() => View} view
 * @property {(square: number) => unknown} [choose] A square has been clicked.
 * @property {(step: import("../view/controls.js").Step) => unknown} [step]
 * @property {() => import("./jobs.js").Job | null} [job]
 * @property {() => import("../game/game.js").Snapshot | null} [shown] What Share gives.
 * @property {() => unknown} [renew] What New does, if not to open an empty board.
 * @property {() => unknown} [refresh] The notation has changed.
 * @property {(key: KeyboardEvent) => unknown} [onKey]
 */
/** @typedef {{ title: string, view(): Content }} Dialog */
/** @typedef {{ text: string, action?: { name: string, run(): unknown } }} Notice */

export class App {
  // The first address sets these two.
  game = /** @type {Game} */ ({});
  /** @type {Part | null} */
  part = null;
  /** @type {Dialog | null} */
  dialog = null;
  /** @type {Notice | null} */
  notice = null;
  /** Why the square that was last chosen cannot be played. */
  objection = "";
  /** @type {Promise<unknown>} */
  #changes = Promise.resolve();
  #waiting = 0;

  /**
   * @param {Record<string, () => Promise<new (app: App) => Part>>} parts Each is fetched when it is needed.
   * @param {() => void} onReady Called once the first is on show.
   */
  constructor(parts, onReady) {
    this.onReady = onReady;
    const notation = () => settings.value.notation;
    const listener = {
      onState: (/** @type {boolean} */ isOpen) => this.#onState(isOpen),
      onLoading: (/** @type {string} */ words) => this.frame.say(words),
    };
    // A question about the rules must not wait behind a search.
    this.library = new Session("library", notation, listener);
    this.engine = new Session("engine", notation, listener);
    this.jobs = new Jobs(this.engine, (error) => this.complain(error));
    this.database = new Database(() => this.draw());
    this.progress = new Progress(this.database);
    this.games = new Games(this.database, this.library, {
      onChange: (ids) => this.change(() => this.#catchUp(ids)),
      onFork: () => this.notify("Another tab had changed this game, so both versions are now in your games."),
      onKept: () => this.update(),
    });
    this.router = new Router(this, parts);
    this.frame = new Frame(this);
  }

  get isConnected() {
    return this.library.isOpen && this.engine.isOpen;
  }

  /** Whether something that was asked for is not yet done, or not yet kept. */
  get isBusy() {
    return this.#waiting > 0 || this.games.isWriting;
  }

  /** @param {boolean} isOpen */
  #onState(isOpen) {
    if (this.isConnected) {
      this.engine.ask("prepare", {}).catch((error) => this.complain(error));
      if (!this.part) this.router.start().then(this.onReady);
    }
    if (!isOpen) this.frame.say(LOST);
    this.update();
  }

  /**
   * @param {string} text
   * @param {Notice["action"]} [action]
   */
  notify(text, action) {
    this.notice = { text, action };
    this.frame.say(text);
    this.draw();
  }

  /** @param {unknown} error */
  complain(error) {
    if (error instanceof Lost) return;
    if (error instanceof Refusal && error.kind === "illegal") this.objection = sentence(error.message);
    else this.notify(`That did not work: ${causeOf(error)}.`);
    // Anything but a refusal is the page's own fault, and belongs in the console too.
    if (error instanceof TypeError || error instanceof ReferenceError) reportError(error);
  }

  /**
   * Makes a change once all earlier ones are made, and then shows it.
   * @param {() => unknown} change
   */
  change(change) {
    this.#waiting++;
    this.frame.showBusy();
    this.#changes = this.#changes
      .then(change)
      .catch((error) => this.complain(error))
      .then(() => {
        this.#waiting--;
        this.update();
      })
      .catch(reportError);
    return this.#changes;
  }

  /**
   * A listener that makes a change which the user has asked for.
   * @template {unknown[]} A
   * @param {(...parameters: A) => unknown} change
   */
  action(change) {
    return (/** @type {A} */ ...parameters) => {
      this.change(() => {
        this.objection = "";
        return change(...parameters);
      });
    };
  }

  /** @param {Dialog | null} dialog */
  openDialog(dialog) {
    this.dialog = dialog;
    this.draw();
  }

  /**
   * Asks before doing what cannot be undone.
   * @param {string} title
   * @param {string} name
   * @param {() => unknown} change
   */
  confirm(title, name, change) {
    const agree = this.action(() => {
      this.dialog = null;
      return change();
    });
    const buttons = [
      button("Cancel", () => this.openDialog(null)),
      button(name, once(agree), { class: "primary" }),
    ];
    this.openDialog({ title, view: () => h("div", { class: "row" }, buttons) });
  }

  /** @param {Game} game It takes the place of the one on show, which stays in the store. */
  show(game) {
    this.#keep();
    this.game = game;
  }

  /**
   * Shows a game that is not in the store. It goes there with its first edit.
   * @param {Partial<import("../store/formats.js").Saved>} header
   */
  async showNew(data = blankData(settings.value.rules), header = {}, current = data.plies) {
    this.show(await Game.open(this.library, newSaved(data, header), current));
    if (data.moves.length || data.fen) this.game.commit(() => {});
  }

  /** @param {string} id The game on show stays if the store has no such game. */
  async showStored(id) {
    if (id === this.game.header.id) return true;
    this.#keep();
    const game = await this.games.open(id);
    game?.goTo(this.router.placeIn(game));
    if (game) this.show(game);
    return Boolean(game);
  }

  /** @param {string[]} ids Another tab has changed these games. */
  async #catchUp(ids) {
    const { game } = this;
    if (!this.part || !ids.includes(game.header.id)) return;
    const latest = await this.games.open(game.header.id);
    const isUnsaved = game.version !== game.keptVersion || this.games.isWriting;
    if (!latest || isUnsaved || latest.header.revision <= game.header.revision) return;
    if (game.current !== game.tip) latest.goTo(squaresTo(game.current));
    latest.isFollowing = true;
    this.game = latest;
  }

  #keep() {
    if (this.game.header) this.games.keep(this.game)?.catch((error) => this.complain(error));
  }

  draw() {
    if (this.part) this.frame.draw(this.part.view());
  }

  /** Saves and shows the state, and sets the engine to whatever it now calls for. */
  update() {
    if (!this.part) return;
    this.#keep();
    this.router.record();
    this.draw();
    this.jobs.want((this.isConnected && this.part.job?.()) || null);
  }
}
