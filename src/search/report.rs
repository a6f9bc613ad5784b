//! What a search has found.

use std::time::Duration;

use crate::{
    eval::{Evaluator, MAX_EVAL, Wdl},
    game::{Position, Square},
};

/// The value of a move to the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Score {
    /// An estimate, for which 0 is level. [`Line::wdl`] says what it means for the result.
    Centipawns(i32),
    /// Proven: the mover wins within this many of its own moves, this one included.
    Win(u32),
    /// Proven: the mover loses, after at most this many of its own moves.
    Loss(u32),
    /// Proven: neither side can force a win.
    Draw,
}

/// On the scale of centipawns, a win in no moves.
const PROVEN: i32 = 30_000;
const _: () = assert!(PROVEN > 2 * MAX_EVAL);

impl Score {
    /// The win or the loss that [`Self::centipawns`] gives as `score`.
    #[cfg(feature = "cli")]
    pub(crate) const fn proof_of(score: i32) -> Self {
        let moves = PROVEN.abs_diff(score.abs());
        if score > 0 { Self::Win(moves) } else { Self::Loss(moves) }
    }

    /// A proven win that ends the game within `plies`.
    pub(crate) const fn win_in(plies: u32) -> Self {
        Self::Win(plies.div_ceil(2))
    }

    /// A proven loss that ends the game within `plies`.
    pub(crate) const fn loss_in(plies: u32) -> Self {
        Self::Loss(plies.div_ceil(2))
    }

    pub(crate) const fn is_proven(self) -> bool {
        !matches!(self, Self::Centipawns(_))
    }

    /// The score on one scale, on which proofs lie beyond every estimate.
    pub(crate) const fn centipawns(self) -> i32 {
        match self {
            Self::Centipawns(score) => score,
            Self::Win(moves) => PROVEN - moves as i32,
            Self::Loss(moves) => moves as i32 - PROVEN,
            Self::Draw => 0,
        }
    }
}

/// One candidate move, with its value and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    score: Score,
    wdl: Wdl,
    pv: Vec<Square>,
}

impl Line {
    pub(crate) fn new(
        score: Score,
        pv: Vec<Square>,
        evaluator: &Evaluator,
        root: &Position,
    ) -> Self {
        let wdl = match score {
            Score::Centipawns(score) => evaluator.wdl(score, root),
            Score::Win(_) => Wdl::WIN,
            Score::Loss(_) => Wdl::LOSS,
            Score::Draw => Wdl::DRAW,
        };
        Self { score, wdl, pv }
    }

    /// The candidate move.
    pub fn first_move(&self) -> Square {
        self.pv[0]
    }

    /// Its value to the side to move.
    pub const fn score(&self) -> Score {
        self.score
    }

    /// Its chances for the side to move.
    pub const fn wdl(&self) -> Wdl {
        self.wdl
    }

    /// The expected play, beginning with the candidate move.
    pub fn pv(&self) -> &[Square] {
        &self.pv
    }
}

/// The state of a search: its best lines, and the work that they took.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
    pub(crate) lines: Vec<Line>,
}

impl Report {
    /// The move to play, or `None` if the game is over.
    pub fn best_move(&self) -> Option<Square> {
        self.lines.first().map(Line::first_move)
    }

    /// The best lines, the move to play first. Empty if the game is over.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The depth reached, in plies.
    pub const fn depth(&self) -> u32 {
        self.depth
    }

    /// The moves made by all threads.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time spent.
    pub const fn time(&self) -> Duration {
        self.time
    }

    #[cfg(feature = "cli")]
    pub(crate) fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
