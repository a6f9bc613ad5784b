// A game that is played on this page: who plays, and all that may change its main line.

import { dateOf } from "../store/formats.js";
import { remove } from "./tree.js";

/** @import { Contest } from "../store/formats.js" */
/** @import { Game } from "./game.js" */
/** @import { Node } from "./tree.js" */

/** @param {string | null} side */
export const other = (side) => (side === "x" ? "o" : "x");

/**
 * A new game, which begins after the moves of `data`.
 * @param {import("../messages.js").GameData} data
 * @param {Omit<Contest, "start">} seats
 */
export function newContest(data, { level, side }) {
  const nameOf = (/** @type {string} */ own) => {
    if (!level) return `Player ${own.toUpperCase()}`;
    return own === side ? "You" : `Ninefold level ${level}`;
  };
  const players = /** @type {[string, string]} */ (["x", "o"].map(nameOf));
  const contest = { level, side: level ? side : null, start: data.plies };
  return { data: { ...data, players, tags: { Date: dateOf(Date.now()) } }, contest };
}

/**
 * @param {Game} game
 * @param {Node} node
 */
export function isHumansTurn({ header: { contest } }, node) {
  return !contest?.level || node.position.board.side === contest.side;
}

/** @param {Game} game The node of the last move that a person made in it. */
export function lastOwnMove(game) {
  const played = game.mainLine.slice((game.header.contest?.start ?? 0) + 1);
  return played.findLast((node) => node.parent && isHumansTurn(game, node.parent));
}

/** @param {Game} game Whether it can still become another game, as nobody has put anything into it. */
export function isUntouched(game) {
  const { moves, annotations, fen } = game.snapshot().data;
  const isBare = moves.length === game.plies && !Object.keys(annotations).length && !fen;
  return isBare && !game.header.contest?.start && !lastOwnMove(game) && !game.header.isFinished;
}

/**
 * @param {Game} game
 * @param {string} result
 * @param {string} reason
 */
function finish(game, result, reason) {
  game.facts = { ...game.facts, result, reason };
  game.header.isFinished = true;
}

/**
 * Makes the next move. Whoever is looking back stays there.
 * @param {Game} game
 * @param {number} square
 */
export async function makeMove(game, square) {
  const add = await game.prepare([square], game.tip);
  const lookedAt = game.current === game.tip ? null : game.current;
  game.commit(() => {
    game.advance(add());
    if (game.result) finish(game, game.result, "normal");
  });
  game.current = lookedAt ?? game.tip;
}

/** @param {Game} game The person gives up, or of two the one who is to move. */
export async function resign(game) {
  if (game.result || !game.header.contest) return;
  const loser = game.header.contest.side ?? game.tip.position.board.side;
  game.commit(() => finish(game, other(loser), "resignation"));
  game.current = game.tip;
  await game.refresh();
}

/** @param {Game} game */
export function takeBack(game) {
  const node = lastOwnMove(game);
  if (!node?.parent || game.result) return;
  const { parent } = node;
  game.edit(() => {
    remove(node);
    game.current = game.tip = parent;
  });
}
