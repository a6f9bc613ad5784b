// A line to the native engine of `ninefold board`. The static site has `worker-channel.js` here.

/** How long one request may search. The next one stops it, so it can be long. */
export const SLICE_MS = 120_000;
export const LOST = "The engine has stopped. Your game is kept: run “ninefold board” again to go on.";

const RETRY_MS = 1000;

/**
 * @typedef {object} Listener
 * @property {(text: string) => void} onMessage
 * @property {(isOpen: boolean) => void} onState
 */

/**
 * Connects, and connects again whenever the line is lost. Returns a function that sends.
 * @param {Listener} listener
 */
export function openChannel({ onMessage, onState }) {
  /** @type {WebSocket} */
  let socket;
  const connect = () => {
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.onopen = () => onState(true);
    socket.onmessage = (event) => onMessage(event.data);
    socket.onclose = () => {
      onState(false);
      setTimeout(connect, RETRY_MS);
    };
  };
  connect();
  return (/** @type {string} */ text) => socket.send(text);
}
