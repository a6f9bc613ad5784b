// A line to the engine as WebAssembly, in a worker. In the static site this is `channel.js`.

/** How long one request may search. A worker hears nothing until it ends, so it must be short. */
export const SLICE_MS = 200;
export const LOST =
  "The engine could not run. It needs a recent browser, and this page must come from a web server.";

const compiled = fetch(new URL("engine.wasm", import.meta.url))
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/**
 * Starts a worker. Returns a function that sends.
 * @param {import("./channel.js").Listener} listener
 */
export function openChannel({ onMessage, onState }) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => (typeof data === "boolean" ? onState(data) : onMessage(data));
  worker.onerror = () => onState(false);
  compiled.then((module) => worker.postMessage(module)).catch(() => onState(false));
  return (/** @type {string} */ text) => worker.postMessage(text);
}
