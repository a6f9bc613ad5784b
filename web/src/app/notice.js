// The one message at the top of the page.

import { byId, html, replace } from "../view/dom.js";

const SHOWN_MS = 8000;
let timer = 0;

/**
 * Says something for a while, with a button if there is something to do about it.
 * @param {string} text
 * @param {{ name: string, run: () => void }} [action]
 */
export function notify(text, action) {
  const run = () => {
    dismiss();
    action?.run();
  };
  const close = html("button", { "aria-label": "Dismiss", onclick: dismiss }, "×");
  replace(
    byId("notice"),
    html("span", {}, text),
    action && html("button", { onclick: run }, action.name),
    close,
  );
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MS);
}

function dismiss() {
  replace(byId("notice"));
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}
