//! What the solver has proven.

use std::time::Duration;

use crate::game::Square;

/// The result of best play by both sides, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// The opponent can force a win.
    Loss,
    /// Neither side can.
    Draw,
    /// The mover can.
    Win,
}

impl Value {
    /// The word for a value, which may not be known.
    #[cfg(feature = "page")]
    pub(crate) const fn name(value: Option<Self>) -> &'static str {
        match value {
            Some(Self::Win) => "win",
            Some(Self::Draw) => "draw",
            Some(Self::Loss) => "loss",
            None => "unknown",
        }
    }

    pub(crate) const fn for_opponent(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Draw => Self::Draw,
            Self::Loss => Self::Win,
        }
    }
}

/// What has been proven about a position, and the work that it took.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    pub(crate) value: Option<Value>,
    pub(crate) line: Vec<Square>,
    pub(crate) moves: Vec<(Square, Option<Value>)>,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
}

impl Solution {
    /// The position's value, or `None` if a limit came first.
    pub const fn value(&self) -> Option<Value> {
        self.value
    }

    /// Play in which every move keeps the value: to the end of the game, if the limits allowed.
    pub fn line(&self) -> &[Square] {
        &self.line
    }

    /// The value to its player of each move that [`Limits::moves`](crate::Limits::moves) named.
    pub fn moves(&self) -> &[(Square, Option<Value>)] {
        &self.moves
    }

    /// The moves made by all threads.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time spent.
    pub const fn time(&self) -> Duration {
        self.time
    }
}
