// A line to the engine as WebAssembly, in a worker. In the static site this is `channel.js`.

/** How long one request may search. A worker hears nothing until it ends, so it must be short. */
export const SLICE_MS = 200;
export const IS_INTERRUPTIBLE = false;
export const LOST =
  "The engine could not be loaded, or has stopped. Check the connection, and reload the page.";

/** A download that has brought nothing for this long is said to be stuck. */
const PATIENCE_MS = 8000;

/** @type {Set<(words: string) => void>} */
const watchers = new Set();

/** @type {Map<string, Worker>} */
const workers = new Map();

/** @param {string} name `build-site` compresses it, as not every file host would. */
async function download(name) {
  const say = (/** @type {string} */ words) => {
    for (const watcher of watchers) watcher(words);
  };
  const complain = () => say("The engine is slow to arrive. Check the connection, or reload the page.");
  let timer = setTimeout(complain, PATIENCE_MS);
  let received = 0;
  try {
    const response = await fetch(new URL(name, import.meta.url));
    if (!response.ok || !response.body) throw new Error(response.statusText);
    const counter = new TransformStream({
      transform(chunk, controller) {
        received += chunk.length;
        say(`Fetching the engine: ${Math.round(received / 1000)} KB so far…`);
        clearTimeout(timer);
        timer = setTimeout(complain, PATIENCE_MS);
        controller.enqueue(chunk);
      },
    });
    const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return await WebAssembly.compile(await new Response(bytes).arrayBuffer());
  } finally {
    clearTimeout(timer);
  }
}

const compiled = download("small.bin");
// Each channel reports the failure.
compiled.catch(() => {});

/**
 * Starts a worker. Returns a function that sends.
 * @param {string} role
 * @param {import("./channel.js").Listener} listener
 */
export function openChannel(role, { onMessage, onState, onLoading }) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: role });
  workers.set(role, worker);
  watchers.add(onLoading);
  worker.onmessage = ({ data }) => (typeof data === "boolean" ? onState(data) : onMessage(data));
  worker.onerror = () => onState(false);
  compiled.then((module) => worker.postMessage(module)).catch(() => onState(false));
  return (/** @type {object} */ request) => worker.postMessage(request);
}

/**
 * Fetches the fast build of the engine, and keeps the whole site for use without a network.
 * @param {() => void} onUpgrade Called once a later version has been kept in its place.
 */
export function install(onUpgrade) {
  // Without it the small one goes on, which finds the same moves in half as much time again.
  download("engine.bin").then(
    (module) => workers.get("engine")?.postMessage(module),
    () => {},
  );
  const { serviceWorker } = navigator;
  if (serviceWorker?.controller) serviceWorker.oncontrollerchange = onUpgrade;
  // Where that is forbidden, the site still works while there is a network.
  serviceWorker?.register("service-worker.js").catch(() => {});
}
