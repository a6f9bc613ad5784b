// What the browser keeps of a game. `web/test/samples` has a backup of each version.

/** @import { GameData, ReviewReply } from "../messages.js" */

/**
 * Who is playing a game on this page.
 * @typedef {object} Contest
 * @property {number | null} level The engine's, or null between two people.
 * @property {string | null} side The person's, against the engine.
 * @property {number} start The moves that were there before it began.
 */
/**
 * @typedef {object} Saved
 * @property {string} id
 * @property {number} revision How often it has been written. 0 for a game that is not stored.
 * @property {number} created
 * @property {string} source The file that it came from, if any.
 * @property {boolean} isFinished Its result is a fact, and not just where some analysis ends.
 * @property {Contest | null} contest
 * @property {GameData} data
 */
/** @typedef {ReviewReply & { id: string, squares: number[], notation: string }} SavedReview */
/**
 * What the list and the explorer need, kept apart so that they need not read whole games.
 * @typedef {object} Entry
 * @property {string} id
 * @property {number} revision
 * @property {number} updated
 * @property {number | null} deleted When it was.
 * @property {string} digest
 * @property {string} name
 * @property {string} words All else that a search may find.
 * @property {string} date
 * @property {string} rules
 * @property {string | null} result
 * @property {number} plies
 * @property {string | null} line A letter for each move of the main line, if that is from the empty board.
 * @property {Contest | null} contest
 */

/** @type {Record<string, string>} */
export const RULES = { standard: "Standard", codingame: "CodinGame", classic: "Classic 3×3" };

export function newId() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((number) => number.toString(36)).join("");
}

/**
 * @param {string} rules
 * @param {string | null} fen The empty board needs none.
 * @param {number[]} squares
 * @returns {GameData}
 */
export function blankData(rules, fen = null, squares = []) {
  return {
    rules,
    fen: fen && !/^[\d/]+ x/.test(fen) ? fen : null,
    moves: squares.map((square, ply) => [ply, square]),
    plies: squares.length,
    annotations: {},
    players: [null, null],
    result: null,
    reason: "normal",
    tags: {},
  };
}

/**
 * @param {GameData} data
 * @param {Partial<Saved>} header
 * @returns {Saved}
 */
export function newSaved(data, header = {}) {
  const isFinished = Boolean(data.result);
  return {
    id: newId(),
    revision: 0,
    created: Date.now(),
    source: "",
    isFinished,
    contest: null,
    ...header,
    data,
  };
}

/** @param {number} time As PGN writes a date, in local time. */
export function dateOf(time) {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join(".");
}

/** @param {Pick<GameData, "players" | "tags" | "fen">} data */
export function nameOf({ players, tags, fen }) {
  const [x, o] = players;
  if (tags.Title) return tags.Title;
  return x || o ? `${x ?? "X"} against ${o ?? "O"}` : (tags.Event ?? (fen ? "A position" : "Analysis"));
}

/** @param {number} square As the library takes the lines of many games. */
const letterOf = (square) => String.fromCharCode(40 + square);

/** @param {Entry} entry Its first moves. */
export function openingOf({ line }) {
  return [...(line ?? "").slice(0, 4)].map((letter) => letter.charCodeAt(0) - 40);
}

/**
 * The same for two games that say the same, so that one is not kept twice.
 * @param {GameData} data
 */
export function digestOf({ rules, fen, moves, plies, annotations, players, result, tags, round }) {
  const said = Object.entries(annotations).map(([node, own]) => [
    node,
    own?.starting_comments,
    own?.glyphs,
    own?.comments,
  ]);
  const notes = said.filter(([, ...parts]) => parts.some(Boolean));
  const text = JSON.stringify([
    rules,
    fen,
    moves,
    plies,
    notes,
    players,
    result,
    Object.entries(tags).sort(),
    round,
  ]);
  // FNV-1a twice, with two multipliers.
  const hash = (/** @type {number} */ multiplier) => {
    let sum = 0x811c9dc5;
    for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), multiplier);
    return (sum >>> 0).toString(36);
  };
  return `${hash(0x01000193)}-${hash(0x5bd1e995)}-${text.length}`;
}

/**
 * @param {Saved} saved
 * @returns {Entry}
 */
export function entryOf({ id, revision, created, source, contest, data }, updated = Date.now()) {
  const { rules, result, plies, tags } = data;
  const comments = Object.values(data.annotations).flatMap((annotation) => annotation?.comments ?? []);
  const squares = data.moves.slice(0, plies).map(([, square]) => square);
  return {
    id,
    revision,
    updated,
    deleted: null,
    digest: digestOf(data),
    name: nameOf(data),
    words: [...data.players, tags.Event, tags.Site, source, ...comments].join(" ").slice(0, 1000),
    date: /^\d{4}/.test(tags.Date ?? "") ? (tags.Date ?? "").replaceAll(".??", "") : dateOf(created),
    rules,
    result,
    plies,
    line: data.fen ? null : squares.map(letterOf).join(""),
    contest,
  };
}
