// What is drawn over the board: frames round squares and boards, arrows, and the line that won.

import { h } from "./dom.js";

/**
 * @typedef {object} Drawing
 * @property {number[]} [squares] Each gets a frame. A ring would look like an O.
 * @property {number[]} [boards] So does each of these.
 * @property {[number, number][]} [arrows] From a square to the board that it sends to.
 * @property {[number, number][]} [lines] From one square to another.
 * @property {string} [tone] `idea`, `bad`, `faint` or `won`.
 */

/** As in `board.css`: the share of the board that the gap between two small boards takes. */
const GAP = 1.6 / 0.96;

/** @param {number} square */
export function boardOf(square) {
  return Math.floor(square / 27) * 3 + Math.floor((square % 9) / 3);
}

/** @param {number} board */
export function middleOf(board) {
  return 27 * Math.floor(board / 3) + 3 * (board % 3) + 10;
}

/**
 * @param {Drawing} drawing
 * @param {number} width The squares along a side.
 */
export function overlay({ squares = [], boards = [], arrows = [], lines = [], tone }, width) {
  const size = (100 - (width / 3 - 1) * GAP) / width;
  const along = (/** @type {number} */ n) => (n + 0.5) * size + Math.floor(n / 3) * GAP;
  const centre = (/** @type {number} */ square) => [along(square % 9), 100 - along(Math.floor(square / 9))];

  const frame = (/** @type {number} */ square, /** @type {number} */ side, /** @type {string} */ kind) => {
    const [x, y] = centre(square).map((middle) => middle - side / 2);
    return h("rect", { class: kind, x, y, width: side, height: side, rx: 1.4 });
  };
  const arrow = (/** @type {[number, number]} */ [square, board]) => {
    if (boardOf(square) === board) return null;
    const [[x, y], [endX, endY]] = [centre(square), centre(middleOf(board))];
    const angle = (180 * Math.atan2(endY - y, endX - x)) / Math.PI;
    // It stops at the edge of the board, and hides no square there.
    const distance = Math.hypot(endX - x, endY - y);
    const inside = (1.3 * size * distance) / Math.max(Math.abs(endX - x), Math.abs(endY - y));
    const tip = Math.max(distance - inside, 0.45 * size + 3);
    const d = `M${0.45 * size} 0H${tip}m-2.4 -2l2.4 2l-2.4 2`;
    return h("path", { class: "arrow", d, transform: `translate(${x} ${y}) rotate(${angle})` });
  };
  return h(
    "svg",
    { class: ["drawing", tone], viewBox: "0 0 100 100", "aria-hidden": true },
    [...new Set(boards)].map((board) => frame(middleOf(board), 3 * size, "whole")),
    [...new Set(squares)].map((square) => frame(square, 0.78 * size, "single")),
    arrows.map(arrow),
    lines.map((ends) => h("path", { class: "stroke", d: `M${ends.map(centre).join("L")}` })),
  );
}

/**
 * Those that leave the better move to be found.
 * @param {import("../messages.js").ReasonView[]} reasons
 */
export function discreet(reasons) {
  return reasons.filter(({ reveals }) => !reveals);
}

/**
 * What several reasons point at, together.
 * @param {import("../messages.js").ReasonView[]} reasons
 * @param {string} tone
 * @returns {Drawing}
 */
export function drawingOf(reasons, tone) {
  return {
    squares: reasons.flatMap(({ squares }) => squares),
    boards: reasons.flatMap(({ boards }) => boards),
    lines: reasons.flatMap(({ lines }) => lines),
    tone,
  };
}

/**
 * Numbers the squares of the moves that show a reason, of those that are not on the board yet.
 * @param {import("../messages.js").ReasonView[]} reasons
 * @param {import("../messages.js").BoardView} board
 * @returns {Map<number, import("./board.js").Note>}
 */
export function numbersOf(reasons, { cells, side }) {
  const moves = reasons.find((reason) => reason.moves.length > 1)?.moves ?? [];
  const movers = side === "x" ? "xo" : "ox";
  const note = (/** @type {number} */ ply) => ({
    text: String(ply + 1),
    kind: `later ${movers[ply % 2]}`,
    speech: `move ${ply + 1} of the line`,
  });
  return new Map(moves.filter((square) => cells[square] === ".").map((square, ply) => [square, note(ply)]));
}
