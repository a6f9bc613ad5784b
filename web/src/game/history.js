// The states that undo and redo go back to.

const MAX_UNDOS = 200;

/** @template T */
export class History {
  /** @type {T[]} */
  #undos = [];
  /** @type {T[]} */
  #redos = [];
  /** What the last edit was typed into, so that more typing there is undone with it.
   * @type {unknown} */
  #typedInto = null;

  get canUndo() {
    return this.#undos.length > 0;
  }

  get canRedo() {
    return this.#redos.length > 0;
  }

  /**
   * Comes before an edit.
   * @param {() => T} present
   * @param {unknown} typedInto
   */
  remember(present, typedInto) {
    if (!typedInto || typedInto !== this.#typedInto)
      this.#undos = [...this.#undos.slice(1 - MAX_UNDOS), present()];
    this.#redos = [];
    this.#typedInto = typedInto;
  }

  /**
   * If `restore` fails, the history stays as it was.
   * @param {"undo" | "redo"} way
   * @param {T} present
   * @param {(state: T) => Promise<void>} restore
   */
  async travel(way, present, restore) {
    const [from, to] = way === "undo" ? [this.#undos, this.#redos] : [this.#redos, this.#undos];
    const target = from.at(-1);
    if (!target) return;
    await restore(target);
    from.pop();
    to.push(present);
    this.#typedInto = null;
  }
}
