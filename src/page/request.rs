//! What the page may ask. A square is its index.

use serde::Deserialize;

use crate::{game::Rules, notation::Notation};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Message {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    #[cfg_attr(test, ts(type = "string"))]
    pub rules: Rules,
    #[cfg_attr(test, ts(type = "string"))]
    pub notation: Notation,
    /// The position that is asked about, or where the tree begins. Without it, the empty board.
    #[cfg_attr(test, ts(optional))]
    pub fen: Option<String>,
    #[serde(flatten)]
    pub request: Request,
}

/// Each move of a tree, as the node that it is played at and its square.
pub(super) type Moves = Vec<(usize, u8)>;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Request {
    /// Does nothing. Like every request, it ends the one before it.
    Stop,
    /// Pays for the engine's set-up.
    Prepare,
    /// Every position of a tree.
    Expand { moves: Moves },
    /// The position after one move.
    Play { square: u8 },
    /// A position that was set up by hand.
    Setup { cells: String, side: char, last: Option<u8> },
    /// Pasted text, or a file. If that has several games, they are listed unless one is picked.
    Read {
        text: String,
        #[cfg_attr(test, ts(optional))]
        pick: Option<usize>,
    },
    /// A tree as PGN and as the text of a link, and one of its nodes as a picture. The PGN
    /// keeps all else that the `origin` of its reading held.
    Write {
        moves: Moves,
        node: usize,
        players: [Option<String>; 2],
        #[cfg_attr(test, ts(optional))]
        origin: Option<String>,
    },
    /// Every legal move's value, again and again as the search deepens.
    Analyse { time_ms: u64 },
    /// The engine's move at a level.
    Choose { level: usize, seed: u64 },
    /// What one move gives up.
    Judge { square: u8 },
    /// More of the review of a line of moves, which goes on where the last such request ended.
    Review { squares: Vec<u8>, time_ms: u64 },
}
