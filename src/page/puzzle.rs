//! Puzzles, and the answer to each move in one.

use serde::Serialize;

use crate::{
    puzzles::{self, Theme},
    render::reason::{ReasonView, indices},
    search::Value,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Collection {
    puzzles: Vec<Puzzle>,
    /// Each one's name, and a sentence on it.
    themes: Vec<(&'static str, &'static str)>,
}

impl Collection {
    pub fn new<'a>(puzzles: impl IntoIterator<Item = &'a puzzles::Puzzle>) -> Self {
        Self {
            puzzles: puzzles.into_iter().map(Puzzle::new).collect(),
            themes: Theme::ALL.map(|theme| (theme.name(), theme.description())).into(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Puzzle {
    /// The same in every release, and for each mirror image.
    id: String,
    rules: &'static str,
    fen: String,
    answer: usize,
    /// If not, the answer saves the draw.
    is_win: bool,
    rating: u16,
    themes: Vec<&'static str>,
}

impl Puzzle {
    fn new(puzzle: &puzzles::Puzzle) -> Self {
        let position = puzzle.game.position();
        Self {
            id: puzzle.id(),
            rules: position.rules().name(),
            fen: position.to_string(),
            answer: puzzle.answer.index(),
            is_win: puzzle.value == Value::Win,
            rating: puzzle.rating,
            themes: puzzle.themes.iter().map(|theme| theme.name()).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Attempt {
    is_right: bool,
    /// Whether the point is made.
    is_done: bool,
    /// `win`, `draw` or `loss`, for the player.
    value: &'static str,
    /// The best defence, or the refutation, and the proven play after that.
    replies: Vec<usize>,
    reasons: Vec<ReasonView>,
}

impl From<puzzles::Attempt> for Attempt {
    fn from(attempt: puzzles::Attempt) -> Self {
        let proven = attempt.line.get(1..).filter(|rest| rest.first() == attempt.reply.as_ref());
        Self {
            is_right: attempt.is_right,
            is_done: attempt.is_done,
            value: Value::name(Some(attempt.value)),
            replies: indices(proven.unwrap_or(attempt.reply.as_slice())),
            reasons: ReasonView::all(attempt.reasons),
        }
    }
}
