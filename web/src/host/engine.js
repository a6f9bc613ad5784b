// The calls of `bindings/wasm`, with strings in place of memory.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => void} answer
 * @property {() => void} supply_book
 * @property {() => void} supply_puzzles
 * @property {() => void} bench
 */

/**
 * @param {WebAssembly.Module} module
 * @param {(text: string) => void} onMessage
 */
export async function start(module, onMessage) {
  const bytes = (/** @type {number} */ at, /** @type {number} */ length) =>
    new Uint8Array(engine.memory.buffer, at, length);
  const host = {
    now: () => performance.now(),
    send: (/** @type {number} */ at, /** @type {number} */ length) =>
      onMessage(new TextDecoder().decode(bytes(at, length))),
  };
  const instance = await WebAssembly.instantiate(module, { host });
  const engine = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  const write = (/** @type {Uint8Array} */ input) =>
    bytes(engine.reserve(input.length), input.length).set(input);
  return {
    bench: engine.bench,
    /** @param {string} text */
    answer(text) {
      write(new TextEncoder().encode(text));
      engine.answer();
    },
    /**
     * @param {string} name
     * @param {Uint8Array} contents
     */
    supply(name, contents) {
      write(contents);
      if (name.endsWith(".book")) engine.supply_book();
      else engine.supply_puzzles();
    },
  };
}
