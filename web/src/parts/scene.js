// What every part with a board shows of a position.

import { button } from "../view/controls.js";
import { byId, h } from "../view/dom.js";
import { discreet } from "../view/drawing.js";

/** @import { Labels, PositionReply, ReasonView } from "../messages.js" */
/** @import { Scene } from "../view/board.js" */
/** @import { Content } from "../view/dom.js" */

/**
 * @param {Labels} labels
 * @param {PositionReply} position
 * @param {Partial<Scene>} extras
 * @returns {Scene}
 */
export function sceneOf(labels, { board, moves, winning_line }, extras = {}) {
  const won = winning_line && { lines: [winning_line], tone: "won" };
  return { labels, board, moves, ...extras, drawing: won ?? extras.drawing };
}

/**
 * What is going on, and more about it. Why a square cannot be played takes the place of that.
 * @param {import("../app/app.js").App} app
 * @param {Content} headline
 * @param {Content} detail
 */
export function status(app, headline, detail = null) {
  return h(
    "div",
    { id: "status", "aria-live": "polite", key: "status" },
    h("p", { class: "headline" }, headline),
    h("p", { class: ["detail", app.objection && "objection"] }, app.objection || detail),
  );
}

/** @param {string} name On a phone it leads to a part's options, which are out of sight there. */
export function optionsButton(name) {
  const scroll = () => byId("options").scrollIntoView({ block: "nearest", behavior: "smooth" });
  return button(name, scroll, { class: "narrow-only" });
}

/** @param {ReasonView[]} reasons */
export function wordsOf(reasons) {
  return reasons.map(({ text }) => text).join(" ");
}

/** @param {import("../messages.js").Note} note What is wrong with a move, with no word of the better one. */
export function faultOf({ reasons, cost }) {
  const missed = reasons.length > 0 && "It misses something better, which “Answer” shows.";
  return [wordsOf(discreet(reasons)) || missed, " ", h("span", { class: "soft" }, cost)];
}
