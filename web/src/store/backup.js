// All that the browser keeps, as one file of JSON Lines: a header, and then a game or an attempt on each line.

import { Refusal } from "../host/library.js";
import { newSaved } from "./formats.js";
import { isAttempt } from "./progress.js";

/** @import { Arrival, Games } from "./games.js" */
/** @import { Saved, SavedReview } from "./formats.js" */

const HEADER = { format: "ninefold-page", version: 2 };
/** The games that the library is sent at a time. */
const BATCH = 500;
/** The shapes of what the library does not check. A review without its shape is left out, and made again. */
const GAME = { id: "", created: 0, source: "", isFinished: true };
const REASON = { text: "", squares: [0], boards: [0], lines: [[0]], moves: [0] };
const NOTE = { cost: "", text: "", best: 0, chances: [0], line: [0], refutation: [0], reasons: [REASON] };
const REVIEW = { squares: [0], decision: "", accuracy: [""], errors: [[0]], moves: [NOTE] };

/**
 * @param {any} value
 * @param {unknown} shape
 * @returns {boolean}
 */
function hasShape(value, shape) {
  if (Array.isArray(shape)) return Array.isArray(value) && value.every((own) => hasShape(own, shape[0]));
  if (!(shape instanceof Object)) return typeof value === typeof shape;
  return Object.entries(shape).every(([name, part]) => hasShape(value?.[name], part));
}

/**
 * @template T
 * @param {T[]} items
 */
function batches(items) {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, n) =>
    items.slice(n * BATCH, (n + 1) * BATCH),
  );
}

/**
 * @param {Games} games
 * @param {"games" | "reviews"} table
 */
async function byId(games, table) {
  return new Map((await games.database.all(table)).map((row) => [row.id, row]));
}

/**
 * It needs no engine.
 * @param {Games} games
 */
export async function writeBackup(games) {
  const entries = (await games.list()).filter(({ deleted }) => !deleted);
  const [saved, reviews] = [await byId(games, "games"), await byId(games, "reviews")];
  const lines = [
    HEADER,
    ...entries.map(({ id, updated }) => ({ game: saved.get(id), review: reviews.get(id), updated })),
    ...(await games.database.all("attempts")).map((attempt) => ({ attempt })),
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`);
}

/**
 * @param {Games} games
 * @param {string[]} ids
 */
export async function writePgn(games, ids) {
  const saved = await byId(games, "games");
  const parts = [];
  for (const batch of batches(ids)) {
    parts.push((await games.library.ask("write", { games: batch.map((id) => saved.get(id).data) })).pgn);
  }
  return parts;
}

/** @param {string} text */
export function isBackup(text) {
  return new RegExp(`"format"\\s*:\\s*"${HEADER.format}"`).test(text.slice(0, 200));
}

/**
 * A line that cannot be read spoils no other.
 * @param {string} text
 * @param {import("../host/library.js").Session} library
 */
export async function readBackup(text, library) {
  /** @type {{ number: number, game: Saved, review?: SavedReview, updated?: number }[]} */
  const games = [];
  /** @type {import("./progress.js").Attempt[]} */
  const attempts = [];
  /** @type {string[]} */
  const faults = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const row = parse(line);
    if (row?.format === HEADER.format && row.version !== HEADER.version) {
      throw new Refusal(`it has version ${row.version}, which this page does not know`, "input");
    }
    if (hasShape(row?.game, GAME)) games.push({ ...row, number: index + 1 });
    else if (isAttempt(row?.attempt)) attempts.push(row.attempt);
    else if (line.trim() && row?.format !== HEADER.format)
      faults.push(`line ${index + 1}: it is cut short or damaged`);
  }

  /** @type {Arrival[]} */
  const arrivals = [];
  for (const batch of batches(games)) {
    const { checked } = await library.ask("check", { games: batch.map(({ game }) => game.data) });
    for (const [place, { number, game, review, updated }] of batch.entries()) {
      const data = checked[place];
      const isWhole = hasShape(review, REVIEW);
      if (typeof data === "string") faults.push(`line ${number}: ${data}`);
      else arrivals.push({ saved: newSaved(data, game), review: isWhole ? review : null, updated });
    }
  }
  return { arrivals, attempts, faults };
}

/** @param {string} line */
function parse(line) {
  try {
    return JSON.parse(line.trim());
  } catch {
    return null;
  }
}
