// A line to the native engine of `ninefold board`. The static site has `worker-channel.js` here.

/** How long one request may search. The next one stops it, so it can be long. */
export const SLICE_MS = 120_000;
export const IS_INTERRUPTIBLE = true;
/** A browser keeps games for each port. */
const COMMAND = `ninefold board${location.port === "9009" ? "" : ` --port ${location.port}`}`;
export const LOST = `The engine has stopped. Your games are kept: run “${COMMAND}” again to go on.`;

const RETRY_MS = 500;

/**
 * @typedef {object} Listener
 * @property {(text: string) => void} onMessage
 * @property {(isOpen: boolean) => void} onState
 * @property {(words: string) => void} onLoading How the download of the engine is going.
 */

/** What tells one build of the server from another, or null if it is not there. */
function fetchBuild() {
  return fetch("build").then(
    (response) => response.text(),
    () => null,
  );
}

const firstBuild = fetchBuild();

/**
 * Connects, and connects again whenever the line is lost. Returns a function that sends.
 * @param {string} role
 * @param {Listener} listener
 */
export function openChannel(role, { onMessage, onState }) {
  /** @type {WebSocket} */
  let socket;
  const connect = () => {
    socket = new WebSocket(`ws://${location.host}/socket?${role}`);
    socket.onopen = () => onState(true);
    socket.onmessage = (event) => onMessage(event.data);
    socket.onclose = () => {
      onState(false);
      setTimeout(reconnect, RETRY_MS);
    };
  };
  // Firefox waits longer after each socket that fails, so none is opened until the server answers.
  const reconnect = async () => {
    const build = await fetchBuild();
    if (build === null) setTimeout(reconnect, RETRY_MS);
    else if (build === (await firstBuild)) connect();
    else location.reload();
  };
  connect();
  return (/** @type {object} */ request) => socket.send(JSON.stringify(request));
}

/** @param {() => void} _onUpgrade The server's files come and go with it, so nothing is installed. */
export function install(_onUpgrade) {}
