//! A reason as the pages draw it.

use serde::Serialize;

use crate::{game::Square, review::reasons::Reason};

pub(crate) fn indices(squares: &[Square]) -> Vec<usize> {
    squares.iter().map(|square| square.index()).collect()
}

/// A sentence, and what to draw for it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReasonView {
    text: String,
    squares: Vec<usize>,
    boards: Vec<usize>,
    lines: Vec<[usize; 2]>,
    moves: Vec<usize>,
    /// Whether it gives the better move away.
    reveals: bool,
}

impl ReasonView {
    pub fn all(reasons: Vec<Reason>) -> Vec<Self> {
        let convert = |reason: Reason| Self {
            text: reason.text,
            squares: indices(&reason.squares),
            boards: reason.boards.iter().map(|board| board.index()).collect(),
            lines: reason.lines.iter().map(|ends| ends.map(|square| square.index())).collect(),
            moves: indices(&reason.moves),
            reveals: reason.reveals,
        };
        reasons.into_iter().map(convert).collect()
    }
}
