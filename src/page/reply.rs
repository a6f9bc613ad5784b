//! What the page is told.

use serde::Serialize;

use super::{
    game::GameData,
    note::{Hint, Note, ReviewReply},
    opening::Opening,
    position::{PositionReply, Positions},
    puzzle::{Attempt, Collection},
    reading::Found,
};
use crate::{
    render::{reason::indices, text},
    search::{Line, Report},
};

/// What is sent about a request, beside its `id`: any progress, and then a reply or an error.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(super) enum Answer {
    Progress { progress: Reply },
    Reply { reply: Reply },
    Error { error: String, kind: ErrorKind },
}

/// Whose fault an error is, so that the page need not read its words.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum ErrorKind {
    /// The page's own.
    Request,
    /// That of pairs of digits, which another notation would read.
    Ambiguous,
    /// That of a square that was chosen on the board.
    Illegal,
    /// That of any other text, move or position.
    Input,
    Engine,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(super) enum Reply {
    Nothing,
    Position(PositionReply),
    Positions(Positions),
    Found(Found),
    Checked { checked: Vec<Checked> },
    Written { pgn: String },
    Shared { pgn: String, link: String, fen: String, picture: String },
    Followed { next: Vec<Option<usize>> },
    Opening(Opening),
    Analysis(Analysis),
    Move { square: Option<usize> },
    Hint(Hint),
    Note(Box<Note>),
    Review(ReviewReply),
    Collection(Collection),
    Attempt(Attempt),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(super) enum Checked {
    Game(Box<GameData>),
    Fault(String),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Analysis {
    depth: u32,
    nodes: u64,
    time_ms: u64,
    lines: Vec<LineReply>,
}

impl Analysis {
    pub fn new(report: &Report) -> Self {
        Self {
            depth: report.depth(),
            nodes: report.nodes(),
            time_ms: report.time().as_millis() as u64,
            lines: report.lines().iter().map(LineReply::new).collect(),
        }
    }
}

/// All for the side to move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct LineReply {
    pv: Vec<usize>,
    wdl: [u16; 3],
    /// The winning chance in percent, with a draw as half a win.
    chance: f64,
    score: String,
    is_proven: bool,
}

impl LineReply {
    pub fn new(line: &Line) -> Self {
        Self {
            pv: indices(line.pv()),
            wdl: [line.wdl().win, line.wdl().draw, line.wdl().loss],
            chance: line.wdl().percent(),
            score: text::score(line.score()),
            is_proven: line.score().is_proven(),
        }
    }
}
