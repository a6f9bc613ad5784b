// The address says what is on show, such as `#review/ID`, so Back, Forward and a reload all work.

import { squaresTo } from "../game/tree.js";
import { migrate } from "../store/migration.js";
import { Slot } from "../store/slot.js";
import { causeOf } from "../view/words.js";
import { openText } from "./open.js";

/** @import { App, Part } from "./app.js" */
/** @import { Game } from "../game/game.js" */

const HOME = "play";

export class Router {
  /** Of the part on show. */
  name = "";
  /** @type {Map<string, Part>} */
  #made = new Map();
  /** The address as it was last written or followed. */
  #address = "";
  #isNewPlace = false;
  /** The addresses that are still to be followed. Until then, none is written. */
  #pending = 0;
  /** Where a new tab begins. */
  #latest = new Slot("latest", { address: HOME });
  /** This tab's place in each game where that is not the end of the main line. */
  #places = new Slot("places", /** @type {Record<string, number[] | undefined>} */ ({}), "sessionStorage");

  /**
   * @param {App} app
   * @param {Record<string, () => Promise<new (app: App) => Part>>} parts
   */
  constructor(app, parts) {
    this.app = app;
    this.parts = parts;
  }

  start() {
    const { app } = this;
    app.change(async () => {
      await app.showNew();
      try {
        const old = await migrate(app.games);
        if (old) this.#places.set({ [old.id]: old.place });
        if (old) this.#latest.set({ address: `${old.mode}/${old.id}` });
      } catch (error) {
        app.notify(`The game that an earlier version saved could not be opened: ${causeOf(error)}.`);
      }
    });
    addEventListener("hashchange", () => this.#followSoon());
    return this.#followSoon();
  }

  #followSoon() {
    const { href, hash } = location;
    this.#pending++;
    return this.app.change(async () => {
      this.app.dialog = null;
      try {
        if (hash.startsWith("#v=")) await openText(this.app, href);
        else await this.go(hash.slice(1) || this.#latest.value.address);
      } finally {
        if (!this.app.part) await this.go(HOME);
        [this.#address, this.#isNewPlace] = [hash.slice(1), false];
        this.#pending--;
      }
    });
  }

  /** @param {string} name */
  async #part(name) {
    const part = this.#made.get(name) ?? new (await this.parts[name]())(this.app);
    this.#made.set(name, part);
    return part;
  }

  get made() {
    return [...this.#made.values()];
  }

  /** @param {string} address A part's name, and maybe `/` and its argument. Back returns from there. */
  async go(address) {
    const [wanted, argument = ""] = address.split("/");
    const name = Object.hasOwn(this.parts, wanted) ? wanted : HOME;
    const part = await this.#part(name);
    if (this.name && name !== this.name) this.app.notice = null;
    await part.enter(argument);
    this.app.frame.showLead();
    this.app.part = part;
    this.app.objection = "";
    this.name = name;
    this.#isNewPlace = true;
  }

  /** @param {Game} game */
  placeIn(game) {
    return this.#places.value[game.header.id] ?? squaresTo(game.tip);
  }

  /** Brings the address up to date. */
  record() {
    const { game, part } = this.app;
    const place = game.current === game.tip ? undefined : squaresTo(game.current);
    if (String(place) !== String(this.#places.value[game.header.id]))
      this.#places.set({ [game.header.id]: place });

    if (this.#pending || !part) return;
    const address = [this.name, part.address].filter(Boolean).join("/");
    const method = this.#isNewPlace ? "pushState" : "replaceState";
    this.#isNewPlace = false;
    if (address === this.#address) return;
    history[method](null, "", `#${address}`);
    this.#address = address;
    this.#latest.set({ address });
  }
}
