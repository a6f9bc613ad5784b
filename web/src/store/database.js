// IndexedDB. Whatever it cannot take is held in memory, so the page goes on, and can still export.

/** @typedef {"entries" | "games" | "reviews" | "attempts" | "mistakes"} Table */
/** @typedef {{ id: string, revision?: number }} Row */
/** @typedef {[Table, Row]} Write */

const NAME = "ninefold";
/** 1 was a single game in `localStorage`. */
const VERSION = 2;
/** @type {Table[]} */
const TABLES = ["entries", "games", "reviews", "attempts", "mistakes"];

/** Another tab has written a game since this one read it. */
export class Conflict extends Error {}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => {
    for (const table of TABLES) request.result.createObjectStore(table, { keyPath: "id" });
  };
  const connection = await resultOf(request);
  // A later version of the page, in another tab, must not wait for this one.
  connection.onversionchange = () => connection.close();
  return connection;
}

export class Database {
  #connection = connect();
  /** @type {Map<Table, Map<string, Row>>} */
  #unkept = new Map(TABLES.map((table) => [table, new Map()]));
  /** @type {"disabled" | "full" | null} */
  #fault = null;

  /** @param {() => void} onTrouble */
  constructor(onTrouble) {
    this.onTrouble = onTrouble;
    this.#connection.catch(() => {
      this.#fault = "disabled";
      onTrouble();
    });
  }

  get hasUnkept() {
    return [...this.#unkept.values()].some((rows) => rows.size > 0);
  }

  /** Why things are not being kept, if they are not. */
  get trouble() {
    return this.#fault === "disabled" || this.hasUnkept ? this.#fault : null;
  }

  /**
   * @param {Table} table
   * @param {(store: IDBObjectStore) => IDBRequest} ask
   */
  async #read(table, ask) {
    const connection = await this.#connection.catch(() => null);
    return connection && resultOf(ask(connection.transaction(table).objectStore(table)));
  }

  /**
   * @param {Table} table
   * @param {string} id
   * @returns {Promise<any>}
   */
  async get(table, id) {
    return this.#unkept.get(table)?.get(id) ?? (await this.#read(table, (store) => store.get(id))) ?? null;
  }

  /**
   * @param {Table} table
   * @returns {Promise<any[]>}
   */
  async all(table) {
    /** @type {Row[]} */
    const stored = (await this.#read(table, (store) => store.getAll())) ?? [];
    const unkept = this.#unkept.get(table) ?? new Map();
    return [...stored.filter(({ id }) => !unkept.has(id)), ...unkept.values()];
  }

  /**
   * @param {(transaction: IDBTransaction) => void} fill
   * @returns {Promise<void>}
   */
  async #transact(fill) {
    const transaction = (await this.#connection).transaction(TABLES, "readwrite");
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      fill(transaction);
    });
  }

  /**
   * Writes all or nothing, and says whether that will outlast the page.
   * @param {Write[]} writes
   * @param {Row} [basis] Unless the stored game with this id has this revision, it throws a `Conflict`.
   */
  async put(writes, basis) {
    let hasConflict = false;
    try {
      await this.#transact((transaction) => {
        for (const [table, row] of basis ? [] : writes) transaction.objectStore(table).put(row);
        if (!basis) return;
        const stored = transaction.objectStore("entries").get(basis.id);
        stored.onsuccess = () => {
          hasConflict = Boolean(stored.result) && stored.result.revision !== basis.revision;
          for (const [table, row] of hasConflict ? [] : writes) transaction.objectStore(table).put(row);
        };
      });
    } catch {
      this.#fault ??= "full";
      // The next try must start from the revision that is really stored.
      for (const [table, row] of writes) this.#unkept.get(table)?.set(row.id, { ...row, ...basis });
      this.onTrouble();
      return false;
    }
    if (hasConflict) throw new Conflict();
    for (const [table, { id }] of writes) this.#unkept.get(table)?.delete(id);
    return true;
  }

  /**
   * Changes some fields of rows, in one step with reading them.
   * @param {Table} table
   * @param {string[]} ids
   * @param {object} changes
   */
  async update(table, ids, changes) {
    for (const id of ids) Object.assign(this.#unkept.get(table)?.get(id) ?? {}, changes);
    if (this.#fault === "disabled") return;
    await this.#transact((transaction) => {
      const store = transaction.objectStore(table);
      for (const id of ids) {
        const stored = store.get(id);
        stored.onsuccess = () => stored.result && store.put({ ...stored.result, ...changes });
      }
    });
  }

  /** @param {string[]} ids They go from every table. */
  async erase(ids) {
    for (const rows of this.#unkept.values()) for (const id of ids) rows.delete(id);
    if (this.#fault === "disabled") return;
    await this.#transact((transaction) => {
      for (const table of TABLES) for (const id of ids) transaction.objectStore(table).delete(id);
    });
  }
}
