//! What the page may ask. A square is its index.

use serde::Deserialize;

use super::{game::GameData, note::Verdict};
use crate::{game::Rules, notation::Notation};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Message {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    #[cfg_attr(test, ts(type = "string"))]
    pub rules: Rules,
    #[cfg_attr(test, ts(type = "string"))]
    pub notation: Notation,
    /// The position that is asked about. Without it, the empty board.
    #[cfg_attr(test, ts(optional))]
    pub fen: Option<String>,
    #[serde(flatten)]
    pub request: Request,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Request {
    /// Does nothing. Like every request, it ends the one before it.
    Stop,
    /// Pays for the engine's set-up.
    Prepare,
    /// Every position of a game.
    Expand { game: GameData },
    /// Every position of a line of moves, or why one of them is illegal.
    Line { squares: Vec<u8> },
    /// A position that was set up by hand.
    Setup { cells: String, side: char, last: Option<u8> },
    /// The games of pasted text, or of a file.
    Read { text: String },
    /// Each game of a backup as the library reads it, or else what is wrong with it.
    Check {
        #[cfg_attr(test, ts(type = "Array<unknown>"))]
        games: Vec<serde_json::Value>,
    },
    /// Games as PGN.
    Write { games: Vec<GameData> },
    /// A game as PGN and as a link, and one of its nodes as a FEN and a picture.
    Share { game: GameData, node: usize },
    /// The last move of each line, if those before it lead to the position or to an image of it.
    /// A line has a letter for each move from the empty board: its square, counted from `(`.
    Follow { lines: Vec<String> },
    /// What the book knows of the position.
    Book,
    /// Every legal move's value, again and again as the search deepens.
    Analyse { time_ms: u64 },
    /// The engine's move at a level.
    Choose { level: usize, seed: u64 },
    /// The best move, and why.
    Hint,
    /// What one move gives up.
    Judge { square: u8 },
    /// More of the review of a line of moves, which goes on from the verdicts that are `known`.
    Review { squares: Vec<u8>, known: Vec<Verdict>, result: Option<String>, time_ms: u64 },
    /// The built-in puzzles.
    Puzzles,
    /// Where `side`, or either, threw away a proven win or draw in a game.
    Mistakes { squares: Vec<u8>, side: Option<char> },
    /// Whether a move in a puzzle keeps the win, or else the draw, and the best answer to it.
    Attempt { square: u8, is_win: bool },
    /// A move that keeps the position's proven value.
    Solution,
}
