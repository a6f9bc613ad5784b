// The calls of `bindings/wasm`, with strings in place of memory.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => void} answer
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
  return {
    bench: engine.bench,
    /** @param {string} text */
    answer(text) {
      const request = new TextEncoder().encode(text);
      bytes(engine.reserve(request.length), request.length).set(request);
      engine.answer();
    },
  };
}
