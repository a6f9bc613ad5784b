// Written from the library's own types, by: UPDATE_TYPES=1 cargo test --lib declarations

export type Message = { rules: string, notation: string,
/**
 * The position that is asked about. Without it, the empty board.
 */
fen?: string, } & ({ "type": "stop" } | { "type": "prepare" } | { "type": "expand", game: GameData, } | { "type": "line", squares: Array<number>, } | { "type": "setup", cells: string, side: string, last: number | null, } | { "type": "read", text: string, } | { "type": "check", games: Array<unknown>, } | { "type": "write", games: Array<GameData>, } | { "type": "share", game: GameData, node: number, } | { "type": "follow", lines: Array<string>, } | { "type": "book" } | { "type": "analyse", time_ms: number, } | { "type": "choose", level: number, seed: number, } | { "type": "hint" } | { "type": "judge", square: number, } | { "type": "review", squares: Array<number>, known: Array<Verdict>, result: string | null, time_ms: number, } | { "type": "puzzles" } | { "type": "mistakes", squares: Array<number>, side: string | null, } | { "type": "attempt", square: number, is_win: boolean, } | { "type": "solution" });

export type Request = { "type": "stop" } | { "type": "prepare" } | { "type": "expand", game: GameData, } | { "type": "line", squares: Array<number>, } | { "type": "setup", cells: string, side: string, last: number | null, } | { "type": "read", text: string, } | { "type": "check", games: Array<unknown>, } | { "type": "write", games: Array<GameData>, } | { "type": "share", game: GameData, node: number, } | { "type": "follow", lines: Array<string>, } | { "type": "book" } | { "type": "analyse", time_ms: number, } | { "type": "choose", level: number, seed: number, } | { "type": "hint" } | { "type": "judge", square: number, } | { "type": "review", squares: Array<number>, known: Array<Verdict>, result: string | null, time_ms: number, } | { "type": "puzzles" } | { "type": "mistakes", squares: Array<number>, side: string | null, } | { "type": "attempt", square: number, is_win: boolean, } | { "type": "solution" };

export type Answer = { progress: Reply, } | { reply: Reply, } | { error: string, kind: ErrorKind, };

export type ErrorKind = "request" | "ambiguous" | "illegal" | "input" | "engine";

export type Reply = null | PositionReply | Positions | Found | { checked: Array<Checked>, } | { pgn: string, } | { pgn: string, link: string, fen: string, picture: string, } | { next: Array<number | null>, } | Opening | Analysis | { square: number | null, } | Hint | Note | ReviewReply | Collection | Attempt;

export type PositionReply = { fen: string, board: BoardView, status: string,
/**
 * Why the mover must play where it must, or why the game has ended.
 */
explanation: string,
/**
 * `12.` or `12...`, for the next move.
 */
number: string, result: string | null,
/**
 * Each legal move, and the boards in which the opponent could answer it.
 */
moves: Array<[number, number]>,
/**
 * The last move, and the board that it points at.
 */
sending: [number, number] | null,
/**
 * The squares at its two ends.
 */
winning_line: [number, number] | null, };

export type Positions = { labels: Labels, positions: Array<PositionReply>,
/**
 * How a game ended, if its moves do not show that.
 */
ending: string | null, };

export type GameData = { rules: string,
/**
 * Where it begins, unless that is the empty board.
 */
fen: string | null,
/**
 * Each as the node that it is played at, and its square.
 */
moves: Array<[number, number]>,
/**
 * The first so many are the main line. Any that go on from its end are a variation.
 */
plies: number, annotations: { [key in string]: Annotation }, players: [string | null, string | null],
/**
 * `x`, `o` or `draw`.
 */
result: string | null, reason: string, detail?: string | null, round?: number | null, opening_plies?: number | null,
/**
 * Those that no other field stands for.
 */
tags: Record<string, string>, };

export type Annotation = { starting_comments?: Array<string>, glyphs?: Array<number>, comments?: Array<string>, time_ms?: number, score?: number, message?: string, };

export type Found = { games: Array<GameData>,
/**
 * What is wrong with each game that could not be read.
 */
faults: Array<string>,
/**
 * The squares that lead to the position that a link points at.
 */
focus: Array<number> | null,
/**
 * What the reader had to assume.
 */
note: string | null, };

export type Checked = GameData | string;

export type Opening = {
/**
 * The size of the book, or 0 if there is none for these rules.
 */
positions: number,
/**
 * The rules of the user's own book, if there is one.
 */
own_rules: string | null,
/**
 * Best first.
 */
moves: Array<OpeningMove>, };

export type OpeningMove = { line: LineReply,
/**
 * How many have been searched under it.
 */
positions: number,
/**
 * Whether it is an image of an earlier one.
 */
is_mirror: boolean, };

export type Hint = { square: number, reasons: Array<ReasonView>, };

export type Note = {
/**
 * What the move did to its player's chance, with no word of what was better.
 */
cost: string, reasons: Array<ReasonView>,
/**
 * The best play after the move,
 */
refutation: Array<number>,
/**
 * and that in its place.
 */
line: Array<number>,
/**
 * Missing only in the reviews of the first version of the page's saves.
 */
verdict: Verdict | null, judgement: string, symbol: string, text: string, best: number,
/**
 * X's winning chance before the move and after it, in percent.
 */
chances: [number, number], };

export type ReasonView = { text: string, squares: Array<number>, boards: Array<number>, lines: Array<[number, number]>, moves: Array<number>,
/**
 * Whether it gives the better move away.
 */
reveals: boolean, };

export type Verdict = { played: unknown, best: unknown, stake: [number, number], };

export type Collection = { puzzles: Array<Puzzle>,
/**
 * Each one's name, and a sentence on it.
 */
themes: Array<[string, string]>, };

export type Puzzle = {
/**
 * The same in every release, and for each mirror image.
 */
id: string, rules: string, fen: string, answer: number,
/**
 * If not, the answer saves the draw.
 */
is_win: boolean,
/**
 * A player's own mistake has neither this nor themes.
 */
rating: number | null, themes: Array<string>, };

export type Attempt = { is_right: boolean,
/**
 * Whether the point is made.
 */
is_done: boolean,
/**
 * `win`, `draw` or `loss`, for the player.
 */
value: string,
/**
 * The best defence, or the refutation, and the proven play after that.
 */
replies: Array<number>, reasons: Array<ReasonView>, };

export type Analysis = { depth: number, nodes: number, time_ms: number, lines: Array<LineReply>, };

export type LineReply = { pv: Array<number>, wdl: [number, number, number],
/**
 * The winning chance in percent, with a draw as half a win.
 */
chance: number, score: string, is_proven: boolean, };

export type ReviewReply = { moves: Array<Note>, decision: string,
/**
 * For X and for O.
 */
accuracy: [string, string],
/**
 * The inaccuracies, mistakes and blunders of each.
 */
errors: [[number, number, number], [number, number, number]], };

export type BoardView = {
/**
 * `x`, `o` or `.` for each square, by its index.
 */
cells: string,
/**
 * The same for each small board, or `#` if it is drawn.
 */
boards: string, playable: number, last: number | null, side: string, };

export type Labels = {
/**
 * By index.
 */
squares: Array<string>,
/**
 * From the left, and as many as the board is wide.
 */
files: Array<string>,
/**
 * From the bottom.
 */
ranks: Array<string>, };

export type MoveNote = { judgement: string, symbol: string, text: string, best: number,
/**
 * X's winning chance before the move and after it, in percent.
 */
chances: [number, number], };

export type ReportData = { charts: Array<Chart>, replays: Replays | null, };

export type Chart = { title: string, unit: string, points: Array<[number, number]>,
/**
 * For each x, the low and the high end of an interval.
 */
band: Array<[number, number, number]>,
/**
 * Heights that are marked, each with its name.
 */
levels: Array<[number, string]>, };

export type Replays = { rules: string, labels: Labels,
/**
 * Where a game begins, unless it says otherwise.
 */
start: BoardView, games: Array<Replay>, };

export type Replay = { title: string, detail: string,
/**
 * The filters that it belongs to.
 */
groups: Array<string>, start?: BoardView,
/**
 * The same, for a link to the board.
 */
fen?: string,
/**
 * Three letters a move: its square, counted from `(`; what its board is afterwards; and the
 * board to be played next, `*` for any open one, or `-` for none.
 */
steps: string, times: Array<number>, scores: Array<number | null>, messages: Array<string | null>, notes: { [key in number]: MoveNote },
/**
 * For each error among those.
 */
faults: { [key in number]: Fault },
/**
 * The number of moves to show at first.
 */
open: number, };

export type Fault = { reasons: Array<ReasonView>, refutation: string, better: string, };
