// A worker is given the compiled engine, says whether it has started, and then answers requests.

import { start } from "./engine.js";

/** @typedef {import("../messages.js").Message & { id: number }} Message */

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
  let queue = Promise.resolve();
  self.onmessage = ({ data }) => {
    queue = queue.then(() => answer(data)).catch(() => self.postMessage(false));
  };
}

self.onmessage = async ({ data: module }) => {
  try {
    serve(await start(module, (text) => self.postMessage(text)));
    self.postMessage(true);
  } catch {
    self.postMessage(false);
  }
};
