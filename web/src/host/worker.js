// A worker is given the compiled engine, says whether it has started, and then answers requests.
// It may be given a faster build later, which takes over between two of them.

import { start } from "./engine.js";

/** @typedef {import("../messages.js").Message & { id: number }} Message */

const say = (/** @type {string} */ text) => self.postMessage(text);

/**
 * The file that a request needs beyond the engine itself, if any.
 * @param {Message} request
 */
function fileFor(request) {
  const needsBook = request.type === "book" || (request.type === "choose" && request.level === 10);
  if (needsBook && request.rules !== "classic") return `${request.rules}.book`;
  return request.type === "puzzles" ? "builtin.puzzles" : null;
}

/** @param {Awaited<ReturnType<typeof start>>} engine */
function serve(engine) {
  const supplied = new Set();
  const supply = async (/** @type {string} */ name) => {
    const response = await fetch(new URL(name, import.meta.url));
    if (!response.ok) return;
    engine.supply(name, new Uint8Array(await response.arrayBuffer()));
    supplied.add(name);
  };
  const answer = async (/** @type {Message} */ request) => {
    const name = fileFor(request);
    // Without the file, the engine does without, or says what it lacks.
    if (name && !supplied.has(name)) await supply(name).catch(() => {});
    engine.answer(JSON.stringify(request));
  };
  const replace = async (/** @type {WebAssembly.Module} */ module) => {
    engine = await start(module, say);
    supplied.clear();
    await answer({ id: -1, type: "prepare", rules: "standard", notation: "names" });
  };
  let queue = Promise.resolve();
  self.onmessage = ({ data }) => {
    if (data instanceof WebAssembly.Module) queue = queue.then(() => replace(data)).catch(() => {});
    else queue = queue.then(() => answer(data)).catch(() => self.postMessage(false));
  };
}

self.onmessage = async ({ data: module }) => {
  try {
    serve(await start(module, say));
    self.postMessage(true);
  } catch {
    self.postMessage(false);
  }
};
