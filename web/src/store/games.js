// The one store of games, which all tabs share.

import { Game } from "../game/game.js";
import { Conflict } from "./database.js";
import { digestOf, entryOf, newId } from "./formats.js";

/** @import { Database, Write } from "./database.js" */
/** @import { Entry, Saved, SavedReview } from "./formats.js" */
/** @typedef {{ saved: Saved, review?: SavedReview | null, updated?: number }} Arrival */
/**
 * @typedef {object} Listener
 * @property {(ids: string[]) => void} onChange Another tab has changed these.
 * @property {() => void} onFork A game of this tab has become a copy, as another tab had changed it.
 * @property {() => void} onKept
 */

export const DAYS_DELETED = 30;
/** The games of an import that are written at a time. */
const BATCH = 500;

export class Games {
  /** @type {Promise<Map<string, Entry>> | null} */
  #entries = null;
  /** @type {Promise<unknown>} */
  #writes = Promise.resolve();
  #waiting = 0;
  #tabs = new BroadcastChannel("ninefold");
  /** Changes whenever the list does. */
  version = 0;

  /**
   * @param {Database} database
   * @param {import("../host/library.js").Session} library
   * @param {Listener} listener
   */
  constructor(database, library, listener) {
    this.database = database;
    this.library = library;
    this.listener = listener;
    this.#tabs.onmessage = ({ data }) => this.#reread(data).then(() => listener.onChange(data));
  }

  get isWriting() {
    return this.#waiting > 0;
  }

  /** Waits for all that is on its way to the store. */
  written() {
    return this.#writes;
  }

  /**
   * @template T
   * @param {() => Promise<T>} work It is done once all earlier work is.
   */
  #queue(work) {
    this.#waiting++;
    const done = this.#writes.then(work).finally(() => {
      this.#waiting--;
      this.listener.onKept();
    });
    this.#writes = done.catch(() => {});
    return done;
  }

  /** @param {string[]} ids */
  async #reread(ids) {
    if (ids.length > 20) this.#entries = null;
    const entries = await this.#entries;
    for (const id of entries ? ids : []) {
      const entry = await this.database.get("entries", id);
      if (entry) entries?.set(id, entry);
      else entries?.delete(id);
    }
    this.version++;
  }

  /** @param {string[]} ids */
  #announce(ids) {
    this.#tabs.postMessage(ids);
    return this.#reread(ids);
  }

  /** Every game's entry, the latest first. The deleted ones are among them. */
  async list() {
    await this.written();
    this.#entries ??= this.database
      .all("entries")
      .then((all) => new Map(all.map((entry) => [entry.id, entry])));
    return [...(await this.#entries).values()].sort((a, b) => b.updated - a.updated);
  }

  /**
   * @param {string} id
   * @returns {Promise<Saved | null>}
   */
  async saved(id) {
    await this.written();
    return this.database.get("games", id);
  }

  /** @param {string} id */
  async open(id) {
    const saved = await this.saved(id);
    if (!saved) return null;
    const game = await Game.open(this.library, saved);
    game.review = await this.database.get("reviews", id);
    return game;
  }

  /** @param {Game} game It is written, if it has been edited since it last was. */
  keep(game) {
    if (game.version === game.keptVersion) return;
    game.keptVersion = game.version;
    return this.#queue(async () => {
      try {
        await this.#write(game);
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
        Object.assign(game.header, { id: newId(), revision: 0 });
        await this.#write(game);
        this.keepReview(game);
        this.listener.onFork();
      }
    });
  }

  /** @param {Game} game */
  async #write(game) {
    const { id, revision } = game.header;
    const saved = { ...game.header, revision: revision + 1, data: game.snapshot().data };
    const writes = /** @type {Write[]} */ ([
      ["entries", entryOf(saved)],
      ["games", saved],
    ]);
    if (await this.database.put(writes, { id, revision })) game.header.revision = saved.revision;
    await this.#announce([id]);
  }

  /** @param {Game} game Any tab would find the same verdicts, so the last to write may win. */
  keepReview(game) {
    this.#queue(
      async () => game.review && this.database.put([["reviews", { ...game.review, id: game.header.id }]]),
    );
  }

  /**
   * Adds games, but none that is there already. It never writes over one.
   * @param {Arrival[]} arrivals
   * @returns {Promise<{ ids: string[], added: string[] }>} Where each is now, and which are new.
   */
  async add(arrivals) {
    const entries = await this.list();
    const taken = new Set(entries.map(({ id }) => id));
    const known = new Map(entries.filter(({ deleted }) => !deleted).map(({ digest, id }) => [digest, id]));
    const now = Date.now();
    /** @type {string[]} */
    const added = [];
    /** @type {Write[]} */
    const writes = [];
    const ids = arrivals.map(({ saved, review, updated }, place) => {
      const twin = known.get(digestOf(saved.data));
      if (twin) return twin;
      const own = { ...saved, id: taken.has(saved.id) ? newId() : saved.id, revision: 1 };
      // The games of a file stay in its order.
      writes.push(["entries", entryOf(own, updated ?? now - place / arrivals.length)], ["games", own]);
      if (review) writes.push(["reviews", { ...review, id: own.id }]);
      taken.add(own.id);
      added.push(own.id);
      return own.id;
    });
    await this.#queue(async () => {
      while (writes.length) {
        const end = writes.findIndex(([table], place) => place >= BATCH && table === "entries");
        await this.database.put(writes.splice(0, end < 0 ? writes.length : end));
      }
      await this.#announce(added);
    });
    return { ids, added };
  }

  /**
   * A deleted game can be restored for `DAYS_DELETED`.
   * @param {string[]} ids
   * @param {boolean} isDeleted
   */
  setDeleted(ids, isDeleted) {
    const deleted = isDeleted ? Date.now() : null;
    return this.#queue(() =>
      this.database.update("entries", ids, { deleted }).then(() => this.#announce(ids)),
    );
  }

  /** Erases the games that were deleted at least so many `days` ago. */
  async purge(days = DAYS_DELETED) {
    const limit = Date.now() - days * 86_400_000;
    const ids = (await this.list()).filter(({ deleted }) => deleted && deleted <= limit).map(({ id }) => id);
    if (ids.length) await this.#queue(() => this.database.erase(ids).then(() => this.#announce(ids)));
  }
}
