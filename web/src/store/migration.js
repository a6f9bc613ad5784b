// Version 1 of what the browser keeps: one game and the settings, under the key `ninefold`.

import { Game } from "../game/game.js";
import { allFrom, endOf, pathTo, squaresTo } from "../game/tree.js";
import { blankData, newSaved } from "./formats.js";
import { settings } from "./settings.js";

/**
 * Nodes are numbered by their place in `moves`, after the start, which is 0.
 * @typedef {object} Version1
 * @property {number} version
 * @property {typeof settings.value} settings
 * @property {string} mode
 * @property {string} rules
 * @property {string} [fen]
 * @property {[number, number][]} moves
 * @property {number} current
 * @property {[string | null, string | null]} players
 * @property {{ side: string, level: number, start: number, tip: number } | null} contest
 * @property {{ subject: string, result: import("../messages.js").ReviewReply } | null} review
 */

const KEY = "ninefold";

/** Each tab had a game of its own, besides the latest of any. */
function storages() {
  try {
    return [localStorage, sessionStorage].filter((storage) => storage.getItem(KEY));
  } catch {
    return [];
  }
}

/**
 * Moves any such game into the store. One that cannot be read, or kept, stays where it is.
 * @param {import("./games.js").Games} games
 * @returns {Promise<{ mode: string, id: string, place: number[] } | null>} What was on show.
 */
export async function migrate(games) {
  let shown = null;
  for (const storage of storages()) {
    /** @type {Version1} */
    const old = JSON.parse(storage.getItem(KEY) ?? "");
    if (old.version !== 1) throw new Error(`it has version ${old.version}, which this page does not know`);
    settings.set({ ...old.settings, rules: old.rules });
    const game = await gameOf(old, games.library);
    const { data } = game.snapshot();
    if (data.moves.length || data.fen) {
      const { ids } = await games.add([{ saved: { ...game.header, data }, review: reviewOf(old, game) }]);
      shown = { mode: old.mode, id: ids[0], place: squaresTo(game.current) };
    }
    if (!games.database.trouble) storage.removeItem(KEY);
  }
  return shown;
}

/**
 * @param {Version1} old
 * @param {import("../host/library.js").Session} library
 */
async function gameOf({ rules, fen, moves, current, players, contest }, library) {
  const data = { ...blankData(rules, fen), moves, players };
  const game = await Game.open(library, newSaved(data));
  const nodes = allFrom(game.root);
  game.advance(contest ? nodes[contest.tip] : endOf(game.root));
  game.current = nodes[current] ?? game.tip;
  game.facts.result = game.tip.position.result;
  game.header.isFinished = Boolean(game.facts.result);
  if (contest) {
    const { side, level } = contest;
    game.header.contest = { side, level, start: pathTo(nodes[contest.start]).length - 1 };
  }
  return game;
}

/**
 * Its verdicts have words, but no lines.
 * @param {Version1} old
 * @param {Game} game
 */
function reviewOf({ review, rules, settings: { notation } }, game) {
  const squares = squaresTo(game.tip);
  if (review?.subject !== [rules, notation, game.root.position.fen, ...squares].join(" ")) return null;
  const lacking = { reasons: [], refutation: [], verdict: null };
  const moves = review.result.moves.map((note) => ({
    ...note,
    ...lacking,
    cost: note.text.replace(/;.*/, "."),
    line: [note.best],
  }));
  return { ...review.result, moves, id: game.header.id, squares, notation };
}
