// The list of moves with its variations, and the ways to move through it.

import { byId, html, isShortcut, replace, reveal } from "../view/dom.js";
import { notesOf } from "./review.js";
import { allFrom, isOnMainLine, lineFrom, pathTo, promote, remove, squareOf } from "./tree.js";

/** @typedef {import("./tree.js").Node} Node */

export class MoveList {
  /** The tree that is on show, in order.
   * @type {Node[]} */
  #nodes = [];
  /** Each move's button, and the mark of its judgement within that.
   * @type {Map<Node, { button: HTMLElement, symbol: Text }>} */
  #buttons = new Map();

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    /** @type {Record<string, () => Node | null | undefined>} */
    const steps = {
      Home: () => app.root,
      ArrowLeft: () => app.current.parent,
      ArrowRight: () => app.current.children[0],
      End: () => lineFrom(app.current).at(-1),
      ArrowUp: () => this.#sibling(-1),
      ArrowDown: () => this.#sibling(1),
    };
    for (const button of byId("steps").querySelectorAll("button"))
      button.onclick = () => app.goTo(steps[button.value]);
    document.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(steps, event.key) || !isShortcut(event) || !app.isLoaded || app.mode === "setup")
        return;
      // The step waits for any move on its way, so it is taken even if no variation shows yet.
      app.goTo(steps[event.key]);
      const hasVariation = (app.current.parent?.children.length ?? 0) > 1;
      const scrolls = ["ArrowUp", "ArrowDown"].includes(event.key) && !hasVariation;
      if (!scrolls) event.preventDefault();
    });
    byId("promote").onclick = () => app.change(() => promote(app.current));
    byId("delete").onclick = () => app.change(() => this.#delete());
  }

  /** @param {number} step */
  #sibling(step) {
    const siblings = this.app.current.parent?.children ?? [];
    return siblings[siblings.indexOf(this.app.current) + step];
  }

  #delete() {
    const { app } = this;
    const node = app.current;
    if (!node.parent) return;
    remove(node);
    app.current = node.parent;
    if (app.contest && pathTo(app.contest.start).includes(node)) app.contest = null;
    if (app.contest && pathTo(app.contest.tip).includes(node)) app.contest.tip = node.parent;
  }

  /**
   * @param {Node} node
   * @param {boolean} followsMove If not, a move of O has its number too.
   */
  #button(node, followsMove) {
    const { app } = this;
    const { number, board } = (node.parent ?? node).position;
    const isNumbered = board.side === "x" || !followsMove;
    const symbol = new Text();
    const button = html(
      "button",
      { onclick: () => app.goTo(() => node) },
      isNumbered && html("span", { class: "soft" }, `${number} `),
      app.board.labels.squares[squareOf(node)].replace(" ", ","),
      symbol,
    );
    this.#buttons.set(node, { button, symbol });
    return button;
  }

  /**
   * The moves after `node`, each followed by its alternatives.
   * @param {Node} node
   * @param {boolean} followsMove
   * @returns {HTMLElement[]}
   */
  #after(node, followsMove) {
    const [main, ...others] = node.children;
    if (!main) return [];
    const variation = (/** @type {Node} */ other) =>
      html("div", { class: "variation" }, this.#button(other, false), ...this.#after(other, true));
    return [this.#button(main, followsMove), ...others.map(variation), ...this.#after(main, !others.length)];
  }

  /** Makes new buttons only for a new tree, as that would lose a click that is half made. */
  #layOut() {
    const nodes = allFrom(this.app.root);
    if (nodes.length === this.#nodes.length && nodes.every((node, place) => node === this.#nodes[place]))
      return;
    this.#nodes = nodes;
    this.#buttons.clear();
    const items = this.#after(this.app.root, false);
    const invitation = html("p", { class: "soft" }, "No moves yet. Choose a square on the board.");
    replace(byId("moves"), ...items, !items.length && invitation);
  }

  draw() {
    const { app } = this;
    const list = byId("moves");
    const hadFocus = list.contains(document.activeElement);
    const notes = notesOf(app);
    this.#layOut();
    for (const [node, { button, symbol }] of this.#buttons) {
      button.className = notes.get(node)?.judgement ?? "";
      symbol.data = notes.get(node)?.symbol ?? "";
      const isCurrent = node === app.current;
      if (isCurrent && button.ariaCurrent !== "true") reveal(list, button);
      if (isCurrent && hadFocus) button.focus({ preventScroll: true });
      button.ariaCurrent = String(isCurrent);
      button.tabIndex = isCurrent ? 0 : -1;
    }
    byId("promote").toggleAttribute("disabled", isOnMainLine(app.current));
    byId("delete").toggleAttribute("disabled", !app.current.parent);
  }
}
