// Written from the library's own types, by: UPDATE_TYPES=1 cargo test --lib declarations

export type Message = { rules: string, notation: string,
/**
 * The position that is asked about, or where the tree begins. Without it, the empty board.
 */
fen?: string, } & ({ "type": "stop" } | { "type": "prepare" } | { "type": "expand", moves: Array<[number, number]>, } | { "type": "play", square: number, } | { "type": "setup", cells: string, side: string, last: number | null, } | { "type": "read", text: string, pick?: number, } | { "type": "write", moves: Array<[number, number]>, node: number, players: [string | null, string | null], origin?: string, } | { "type": "analyse", time_ms: number, } | { "type": "choose", level: number, seed: number, } | { "type": "judge", square: number, } | { "type": "review", squares: Array<number>, time_ms: number, });

export type Request = { "type": "stop" } | { "type": "prepare" } | { "type": "expand", moves: Array<[number, number]>, } | { "type": "play", square: number, } | { "type": "setup", cells: string, side: string, last: number | null, } | { "type": "read", text: string, pick?: number, } | { "type": "write", moves: Array<[number, number]>, node: number, players: [string | null, string | null], origin?: string, } | { "type": "analyse", time_ms: number, } | { "type": "choose", level: number, seed: number, } | { "type": "judge", square: number, } | { "type": "review", squares: Array<number>, time_ms: number, };

export type Answer = { progress: Reply, } | { reply: Reply, } | { error: string, kind: ErrorKind, };

export type ErrorKind = "request" | "ambiguous" | "input" | "engine";

export type Reply = null | PositionReply | TreeReply | { titles: Array<string>, } | { pgn: string, link: string, fen: string, picture: string, } | Analysis | { square: number | null, } | MoveNote | ReviewReply;

export type PositionReply = { fen: string, board: BoardView, status: string,
/**
 * `12.` or `12...`, for the next move.
 */
number: string, result: string | null,
/**
 * Each legal move, and the boards in which the opponent could answer it.
 */
moves: Array<[number, number]>, };

export type TreeReply = { rules: string, labels: Labels, players: [string | null, string | null],
/**
 * Each node's parent and position.
 */
nodes: Array<[number, PositionReply]>,
/**
 * The rest is for a game that was read. This is the node that its link points at,
 */
current: number | null,
/**
 * how it ended, if its moves do not show that,
 */
ending: string | null,
/**
 * what its reader had to assume,
 */
note: string | null,
/**
 * and the whole of it as PGN, to be sent back when it is written.
 */
origin: string | null, };

export type Analysis = { depth: number, nodes: number, time_ms: number, lines: Array<LineReply>, };

export type LineReply = { pv: Array<number>, wdl: [number, number, number],
/**
 * The winning chance in percent, with a draw as half a win.
 */
chance: number, score: string, is_proven: boolean, };

export type ReviewReply = { moves: Array<MoveNote>, decision: string,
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

export type Replays = { labels: Labels,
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
 * Three letters a move: its square, counted from `(`; what its board is afterwards; and the
 * board to be played next, `*` for any open one, or `-` for none.
 */
steps: string, times: Array<number>, scores: Array<number | null>, messages: Array<string | null>, notes: { [key in number]: MoveNote },
/**
 * The number of moves to show at first.
 */
open: number, };
