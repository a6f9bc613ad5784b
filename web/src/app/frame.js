// What lies round every part: the header, the board, warnings, the notice and the dialog.

import { LOST } from "../host/channel.js";
import { settings } from "../store/settings.js";
import { Board } from "../view/board.js";
import { button } from "../view/controls.js";
import { byId, h, render } from "../view/dom.js";
import { helpDialog } from "./help.js";
import { openDialog } from "./open.js";
import { exportBackup, shareDialog } from "./share.js";

/** @import { App, View } from "./app.js" */

/** Each tab's name, and the parts that it stands for. It leads to the first. */
const TABS = {
  Play: ["play"],
  Analyse: ["analyse", "review", "explore", "setup"],
  Puzzles: ["puzzles"],
  Learn: ["learn"],
  Games: ["games"],
};
const TROUBLES = {
  disabled: "This browser's storage is off, so your games last only until you close or reload this tab.",
  full: "This browser's storage is full, so your latest changes last only until you close or reload this tab.",
};
const NOTICE_MS = 10_000;

export class Frame {
  #root = byId("page");
  #dialog = document.body.appendChild(document.createElement("dialog"));
  /** @type {App["notice"]} */
  #timed = null;
  /** Once it has been read, the warning about storage shows only with the list of games. */
  #isWarned = false;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.board = new Board(app.action((square) => app.part?.choose?.(square)));
    this.board.element.id = "board";
    this.#dialog.setAttribute("aria-labelledby", "dialog-title");
    this.#dialog.onclose = () => this.#dialog.open || app.openDialog(null);
    this.#dialog.oncancel = () => app.openDialog(null);
    this.#showTheme();
  }

  /** @param {string} words They show until the first part does. */
  say(words) {
    byId("starting")?.replaceChildren(words);
  }

  showBusy() {
    this.#root.dataset.busy = String(this.app.isBusy);
  }

  /** Scrolls back to the board, and to the words that go with it. */
  showLead() {
    scrollTo(0, 0);
    this.#root.querySelector(".side")?.scrollTo(0, 0);
  }

  #showTheme() {
    document.documentElement.dataset.theme = settings.value.theme;
  }

  /** @param {View} view */
  draw({ scene, lead, panel, bar }) {
    const { app } = this;
    const focused = document.activeElement;
    this.#showTheme();
    this.showBusy();
    this.#root.className = scene ? "with-board" : "without-board";
    this.#root.dataset.part = app.router.name;
    const board = this.board.element;
    const side = h(
      "div",
      { class: "side", key: app.router.name },
      h("section", { class: "lead" }, lead),
      panel,
    );
    render(
      this.#root,
      this.#header(),
      h("div", { id: "warning", role: "alert" }, this.#warning()),
      h("main", { key: "main" }, scene && board, side, bar && h("div", { class: "bar", key: "bar" }, bar)),
      h("div", { id: "notice", role: "status" }, this.#notice()),
    );
    if (scene) this.board.draw(scene);
    board.classList.toggle("refused", Boolean(app.objection));
    this.#drawDialog();
    // A control that goes away, or is disabled, while it has the focus hands that to the board.
    const isGone = focused && (!focused.isConnected || focused.matches(":disabled"));
    if (isGone && !app.dialog && !this.#dialog.contains(focused) && focused.matches("button, a"))
      this.board.focus();
  }

  #header() {
    const { app } = this;
    const tab = (/** @type {[string, string[]]} */ [name, parts]) =>
      button(
        name,
        app.action(() => app.router.go(parts[0])),
        { "aria-current": parts.includes(app.router.name) && "page" },
      );
    const menu = { title: "Menu", view: () => h("div", { class: "stack" }, this.#tools()) };
    return h(
      "header",
      { key: "header" },
      h("h1", {}, h("i", { class: "logo" }), h("span", {}, "Ninefold")),
      h("nav", { class: "tabs", "aria-label": "Parts" }, Object.entries(TABS).map(tab)),
      h("div", { class: "tools" }, this.#tools()),
      button("☰", () => app.openDialog(menu), { class: "menu", "aria-label": "Menu" }),
    );
  }

  #tools() {
    const { app } = this;
    const tool = (/** @type {string} */ name, /** @type {(() => unknown) | false} */ use) => {
      const action = app.action(() => {
        app.dialog = null;
        return use ? use() : null;
      });
      return button(name, use && action);
    };
    const renew = async () => {
      if (app.part?.renew) return app.part.renew();
      await app.showNew();
      await app.router.go("analyse");
    };
    return [
      tool("New", renew),
      tool("Open", () => app.openDialog(openDialog(app))),
      tool("Set up", () => app.router.go("setup")),
      tool("Share", Boolean(app.part?.shown) && (async () => app.openDialog(await shareDialog(app)))),
      tool("Help", () => app.openDialog(helpDialog(app))),
    ];
  }

  #warning() {
    const { app } = this;
    const { trouble } = app.database;
    const isList = app.router.name === "games";
    const dismiss = () => {
      this.#isWarned = true;
      app.draw();
    };
    return [
      !app.isConnected && h("p", {}, LOST),
      trouble &&
        (isList || !this.#isWarned) &&
        h(
          "p",
          {},
          h("span", {}, TROUBLES[trouble]),
          button(
            "Export",
            app.action(() => exportBackup(app)),
          ),
          !isList && button("×", dismiss, { "aria-label": "Dismiss" }),
        ),
    ];
  }

  #notice() {
    const { app } = this;
    const { notice } = app;
    if (!notice) return null;
    const dismiss = () => {
      if (app.notice === notice) app.notice = null;
      app.draw();
    };
    const { text, action } = notice;
    if (this.#timed !== notice) setTimeout(dismiss, action ? 3 * NOTICE_MS : NOTICE_MS);
    this.#timed = notice;
    const act = app.action(() => {
      dismiss();
      return action?.run();
    });
    return h(
      "p",
      {},
      h("span", {}, text),
      action && button(action.name, act),
      button("×", dismiss, { "aria-label": "Dismiss" }),
    );
  }

  #drawDialog() {
    const { app } = this;
    const { dialog } = app;
    if (!dialog) return this.#dialog.close();
    const close = button("×", () => app.openDialog(null), { "aria-label": "Close" });
    render(
      this.#dialog,
      h("div", { class: "spread" }, h("h2", { id: "dialog-title" }, dialog.title), close),
      h("div", { class: "stack", key: dialog.title }, dialog.view()),
    );
    if (!this.#dialog.open) this.#dialog.showModal();
  }
}
