// One small value that the browser remembers: a part's settings, a draft, or the place in a game.

/** @template {object} T */
export class Slot {
  /**
   * @param {string} name
   * @param {T} defaults
   * @param {"localStorage" | "sessionStorage"} storage
   */
  constructor(name, defaults, storage = "localStorage") {
    this.key = `ninefold-2-${name}`;
    this.storage = storage;
    /** @type {T} */
    this.value = { ...defaults, ...this.#stored() };
  }

  #stored() {
    try {
      return JSON.parse(window[this.storage].getItem(this.key) ?? "{}");
    } catch {
      return {};
    }
  }

  /** @param {Partial<T>} changes Only these are written, so another tab's settings stay. */
  set(changes) {
    this.value = { ...this.value, ...changes };
    try {
      window[this.storage].setItem(this.key, JSON.stringify({ ...this.#stored(), ...changes }));
    } catch {
      // Storage is full or forbidden, so the value lasts only as long as the page.
    }
  }
}
