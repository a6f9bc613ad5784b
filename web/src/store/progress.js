// What a player has done in puzzles and lessons. It is a log that only grows, so tabs and backups
// merge without loss, and the rating is worked out from it.

import { newId } from "./formats.js";

/** @import { Puzzle } from "../messages.js" */
/**
 * @typedef {object} Attempt
 * @property {string} id
 * @property {number} time
 * @property {boolean} isSolved
 * @property {Puzzle} [puzzle]
 * @property {boolean} [isOwn] The puzzle is from the player's own game, and is not rated.
 * @property {string} [lesson]
 */

const FIRST_RATING = 800;
/** A failed puzzle comes back after so many others, or else on a later day. */
const RETURN_AFTER = 4;
const DAY_MS = 20 * 3_600_000;

/**
 * @param {any} value
 * @returns {value is Attempt}
 */
export function isAttempt(value) {
  const { id, fen, rules, rating, themes } = value?.puzzle ?? {};
  const isPuzzle =
    [id, fen, rules].every((field) => typeof field === "string") &&
    (Number.isFinite(rating) || rating === null) &&
    Array.isArray(themes);
  return (
    typeof value?.id === "string" &&
    Number.isFinite(value.time) &&
    (isPuzzle || typeof value.lesson === "string")
  );
}

export class Progress {
  /** In the order in which they were made.
   * @type {Attempt[]} */
  attempts = [];

  /** @param {import("./database.js").Database} database */
  constructor(database) {
    this.database = database;
  }

  async load() {
    this.attempts = (await this.database.all("attempts")).sort((a, b) => a.time - b.time);
  }

  /** @param {Attempt[]} attempts */
  async add(attempts) {
    await this.database.put(attempts.map((attempt) => ["attempts", attempt]));
    await this.load();
  }

  /** @param {Omit<Attempt, "id" | "time">} attempt */
  record(attempt) {
    return this.add([{ ...attempt, id: newId(), time: Date.now() }]);
  }

  /** @param {string} lesson */
  hasLearned(lesson) {
    return this.attempts.some((attempt) => attempt.lesson === lesson);
  }

  /** The latest attempt at each puzzle, and how many have been made since. */
  get latest() {
    const tried = this.attempts.flatMap(({ puzzle, ...attempt }) => (puzzle ? [{ ...attempt, puzzle }] : []));
    return new Map(
      tried.map((attempt, place) => [attempt.puzzle.id, { ...attempt, since: tried.length - 1 - place }]),
    );
  }

  /** The failed puzzles whose turn has come again. */
  get due() {
    const isDue = (/** @type {{ since: number, time: number }} */ { since, time }) =>
      since >= RETURN_AFTER || Date.now() - time > DAY_MS;
    return [...this.latest.values()].filter((attempt) => !attempt.isSolved && isDue(attempt));
  }

  /** Elo over each puzzle's first attempt, with steps that shrink as the rating settles. */
  get standing() {
    let [rating, solved] = [FIRST_RATING, 0];
    const seen = new Set();
    for (const { puzzle, isOwn, isSolved } of this.attempts) {
      if (!puzzle?.rating || isOwn || seen.has(puzzle.id)) continue;
      const expected = 1 / (1 + 10 ** ((puzzle.rating - rating) / 400));
      rating += Math.max(24, 160 / Math.sqrt(1 + seen.size)) * (Number(isSolved) - expected);
      solved += Number(isSolved);
      seen.add(puzzle.id);
    }
    return { rating: Math.round(rating), solved, tried: seen.size };
  }
}
