// Buttons and fields, and the keys that step through a game.

import { h } from "./dom.js";

/** @import { Attributes, Content } from "./dom.js" */
/** @typedef {"first" | "back" | "forward" | "last" | "up" | "down"} Step */

/** @type {Record<string, Step>} */
const KEYS = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  " ": "forward",
  End: "last",
  ArrowUp: "up",
  ArrowDown: "down",
};

/**
 * @param {string} name
 * @param {((event: MouseEvent) => unknown) | false | null | undefined} action Without one it is disabled.
 * @param {Attributes} attributes
 */
export function button(name, action, attributes = {}) {
  return h(
    "button",
    { type: "button", key: name, onclick: action || null, disabled: !action, ...attributes },
    name,
  );
}

/**
 * `action`, but not for the second click of a double one, which was meant for what was there before.
 * @param {() => unknown} action
 */
export function once(action) {
  return (/** @type {MouseEvent} */ event) => event.detail > 1 || action();
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string[][]} options Each value, and its name.
 * @param {(value: string) => unknown} onChoose
 */
export function select(label, value, options, onChoose) {
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => onChoose(target.value);
  const items = options.map(([own, name]) => h("option", { value: own }, name));
  return field(label, h("select", { value, onchange, "aria-label": label }, items));
}

/**
 * @param {string} label
 * @param {Content} control
 */
export function field(label, control) {
  return h("label", { class: "field", key: label }, h("span", {}, label), control);
}

/**
 * A row of buttons, of which one is pressed.
 * @param {string} label
 * @param {string} value
 * @param {string[][]} options
 * @param {(value: string) => unknown} onChoose
 */
export function choices(label, value, options, onChoose, kind = "choices") {
  const buttons = options.map(([own, name]) =>
    button(name, () => onChoose(own), { "aria-pressed": own === value }),
  );
  return h("div", { class: kind, role: "group", "aria-label": label, key: label }, buttons);
}

/**
 * @param {(step: Step) => unknown} onStep
 * @param {boolean} hasEnds
 */
export function steps(onStep, hasEnds = true) {
  /** @type {[string, string, Step][]} */
  const all = [
    ["«", "First move", "first"],
    ["‹", "Back", "back"],
    ["›", "Forward", "forward"],
    ["»", "Last move", "last"],
  ];
  return (hasEnds ? all : all.slice(1, 3)).map(([sign, name, step]) =>
    button(sign, () => onStep(step), { class: "step", "aria-label": name, title: name }),
  );
}

/**
 * A line of moves, each of which can be chosen.
 * @param {import("../messages.js").Labels} labels
 * @param {number[]} squares
 * @param {(plies: number) => void} onChoose
 * @param {number} shown How many of them are on the board.
 */
export function chips(labels, squares, onChoose, shown = 0) {
  const chip = (/** @type {number} */ square, /** @type {number} */ ply) =>
    button(labels.squares[square].replace(" ", ","), () => onChoose(ply + 1), {
      key: ply,
      "aria-current": ply + 1 === shown,
      tabindex: ply ? -1 : 0,
    });
  return h("span", { class: "chips" }, squares.map(chip));
}

/**
 * Hands on each key that steps, unless a control has a use for it.
 * @param {(step: Step) => boolean} onStep It says whether it has taken the key.
 */
export function listenForSteps(onStep) {
  document.addEventListener("keydown", (event) => {
    const step = KEYS[event.key];
    const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    const owners = ["input:not([type=checkbox])", "textarea", "dialog"];
    if (!isSideways) owners.push("select");
    if (event.key === " ") owners.push("button", "a", "input", "summary");
    const isOwned = event.target instanceof Element && event.target.closest(owners.join());
    const isModified = event.altKey || event.ctrlKey || event.metaKey;
    if (step && !isOwned && !isModified && !event.defaultPrevented && onStep(step)) event.preventDefault();
  });

  // A control that a pointer has used lets go of the keys, so that Space cannot press it again.
  let isPointing = false;
  addEventListener("pointerdown", () => (isPointing = true), true);
  addEventListener("keydown", () => (isPointing = false), true);
  for (const [type, controls] of [
    ["click", "button, a, [type=checkbox]"],
    ["change", "select"],
  ]) {
    const letGo = () => {
      const focused = document.activeElement;
      if (isPointing && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
    };
    // This comes before the control's own work, which could hand the focus on to the board.
    addEventListener(type, letGo, true);
  }
}
