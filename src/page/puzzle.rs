//! Puzzles, and the answer to each move in one.

use serde::Serialize;

use crate::{
    puzzles::{self, Mistake, Theme},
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
    pub fn new(puzzles: impl IntoIterator<Item: Into<Puzzle>>) -> Self {
        Self {
            puzzles: puzzles.into_iter().map(Into::into).collect(),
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
    /// A player's own mistake has neither this nor themes.
    rating: Option<u16>,
    themes: Vec<&'static str>,
}

impl From<&Mistake> for Puzzle {
    fn from(Mistake { position, answer, value }: &Mistake) -> Self {
        Self {
            id: puzzles::id_of(position),
            rules: position.rules().name(),
            fen: position.to_string(),
            answer: answer.index(),
            is_win: *value == Value::Win,
            rating: None,
            themes: Vec::new(),
        }
    }
}

impl From<&puzzles::Puzzle> for Puzzle {
    fn from(puzzle: &puzzles::Puzzle) -> Self {
        let puzzles::Puzzle { answer, value, .. } = *puzzle;
        Self {
            rating: Some(puzzle.rating),
            themes: puzzle.themes.iter().map(|theme| theme.name()).collect(),
            ..Self::from(&Mistake { position: *puzzle.game.position(), answer, value })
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
