// The mistakes in the user's own games, as puzzles. Each game is searched once, and what it holds is kept.

/** @import { Puzzle } from "../messages.js" */

/**
 * The first puzzle that `isWanted`, in the latest game that has one. Games played here come first.
 * @param {import("../app/app.js").App} app
 * @param {(puzzle: Puzzle) => boolean} isWanted
 * @param {() => void} onScan Called for each game that has to be searched.
 * @param {AbortSignal} signal
 */
export async function findMistake({ games, database, engine }, isWanted, onScan, signal) {
  const entries = (await games.list()).filter(({ deleted, plies }) => !deleted && plies > 0);
  entries.sort((a, b) => Number(!a.contest) - Number(!b.contest));
  /** @type {Map<string, { digest: string, puzzles: Puzzle[] }>} */
  const searched = new Map((await database.all("mistakes")).map((row) => [row.id, row]));
  for (const { id, digest, contest } of entries) {
    let found = searched.get(id);
    const saved = found?.digest === digest ? null : await games.saved(id);
    if (saved) {
      const { rules, fen, moves, plies } = saved.data;
      const squares = moves.slice(0, plies).map(([, square]) => square);
      const { puzzles } = await engine.ask("mistakes", { rules, fen, squares, side: contest?.side ?? null });
      if (signal.aborted) return null;
      found = { digest, puzzles };
      await database.put([["mistakes", { id, ...found }]]);
      onScan();
    }
    const puzzle = found?.puzzles.find(isWanted);
    if (puzzle) return { ...puzzle, game: id };
    if (signal.aborted) break;
  }
  return null;
}
