//! What a caller allows a search to spend.

use std::time::Duration;

use crate::game::Square;

/// When a search must end. The first limit reached ends it; with none, it runs until it is
/// stopped or has proven its answer.
///
/// ```
/// use std::time::Duration;
///
/// let limits = ninefold::Limits::default().time(Duration::from_millis(50)).depth(12);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// No new depth is begun after this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) moves: Vec<Square>,
}

impl Limits {
    /// Spends at most this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Spends a fitting share of the mover's clock.
    #[must_use]
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Goes this many plies deep. For MCTS, that is the mean length of a path from the root.
    #[must_use]
    pub fn depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Visits about this many nodes, over all threads. A node is one move that the search weighs.
    /// Every move at the root is tried, however small the limit.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Chooses among these moves only. Illegal ones are ignored, and so is a list with no other.
    /// The solver instead proves the value of each of these, after that of the position.
    #[must_use]
    pub fn moves(self, moves: impl IntoIterator<Item = Square>) -> Self {
        Self { moves: moves.into_iter().collect(), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn soft_nodes(self, nodes: u64) -> Self {
        Self { soft_nodes: Some(nodes), ..self }
    }

    pub(crate) const fn is_timed(&self) -> bool {
        self.time.is_some() || self.clock.is_some()
    }

    pub(crate) fn is_bounded(&self) -> bool {
        self.is_timed() || self.depth.is_some() || self.nodes.is_some()
    }
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock with `remaining` on it, which gains `increment` after each move.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }

    /// Says that the clock is filled again after this many moves.
    #[must_use]
    pub const fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: Some(moves), ..self }
    }
}
