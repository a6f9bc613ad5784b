// The rules, the keys, and the settings that hold for every part.

import { settings } from "../store/settings.js";
import { button, select } from "../view/controls.js";
import { h } from "../view/dom.js";

/** @import { App, Dialog } from "./app.js" */

const NOTATIONS = [
  ["names", "squares: e5"],
  ["codingame", "CodinGame's row and column: 4 4"],
  ["board-cell", "board and cell: 5-5"],
];
const THEMES = [
  ["", "as the system has them"],
  ["light", "light"],
  ["dark", "dark"],
];
const RULES = [
  "There are nine small boards. X starts, on any square.",
  "Your square sends your opponent to a board: play at the top right of a small board, and they must answer in the top right board.",
  "Three in a line win a small board. A board that is won or full is closed, and whoever is sent there may play in any open board.",
  "Three small boards in a line win the game. If nobody makes a line it is drawn, but under CodinGame's rules whoever has more boards wins.",
];
const KEYS = [
  ["← →", "step through the moves"],
  ["↑ ↓", "change variation"],
  ["Home, End", "go to either end"],
  ["Tab", "to the board; there the arrows and Enter choose a square"],
  ["Ctrl+Z, Ctrl+Y", "undo and redo an edit"],
  ["Ctrl+V", "open a game from anywhere"],
];

/** @param {App} app */
export function notationChoice(app) {
  const change = app.action(async (/** @type {string} */ notation) => {
    settings.set({ notation });
    await app.game.refresh();
    for (const part of app.router.made) await part.refresh?.();
  });
  return select("Moves are read and shown as", settings.value.notation, NOTATIONS, change);
}

/**
 * @param {App} app
 * @returns {Dialog}
 */
export function helpDialog(app) {
  const learn = app.action(() => {
    app.dialog = null;
    return app.router.go("learn/sending");
  });
  const view = () => [
    h(
      "ol",
      {},
      RULES.map((rule) => h("li", {}, rule)),
    ),
    button("Learn it on the board", learn, { class: "primary" }),
    h("h3", {}, "Settings"),
    notationChoice(app),
    select(
      "Colours",
      settings.value.theme,
      THEMES,
      app.action((theme) => settings.set({ theme })),
    ),
    h("h3", {}, "Figures"),
    h(
      "p",
      {},
      "In analysis, a square shows the mover's chance after that move, in percent, with a draw as half a win. ",
      "Win, draw and loss are proofs, and not estimates. A score such as +0.90 is X's lead, and -0.90 is O's: 0 is level, and 2 is large. ",
      "In a review, ?! is an inaccuracy, ? a mistake and ?? a blunder. Accuracy is 100% for the best moves, and 0% for moves that give up as much as random ones.",
    ),
    h("h3", {}, "Keys"),
    h(
      "dl",
      { class: "keys" },
      KEYS.map(([key, use]) => [h("dt", {}, key), h("dd", {}, use)]),
    ),
  ];
  return { title: "How to play", view };
}
