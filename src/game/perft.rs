//! Counting move paths, to check and to time the move generator.

#[cfg(feature = "cli")]
use std::{
    fmt,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use super::{Board, Position, grid};
#[cfg(feature = "cli")]
use crate::{game::Square, platform::ThreadPool};

/// A count this shallow is over too soon to need stopping.
#[cfg(feature = "cli")]
const QUICK_DEPTH: u32 = 5;

/// A count of paths, divided by their first moves.
#[cfg(feature = "cli")]
pub(crate) struct Division {
    pub moves: Vec<(Square, u64)>,
    pub total: u64,
}

#[cfg(feature = "cli")]
impl fmt::Display for Division {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|(square, paths)| writeln!(f, "{square}: {paths}"))?;
        write!(f, "Nodes searched: {}", self.total)
    }
}

impl Position {
    /// The number of ways to play exactly `depth` more moves. The last ply is counted in bulk.
    ///
    /// ```
    /// assert_eq!(ninefold::Position::default().perft(3), 6336);
    /// ```
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.move_count() as u64,
            2 => self.sum_over_children(|child| child.move_count() as u64),
            _ => self.sum_over_children(|child| child.perft(depth - 1)),
        }
    }

    /// The paths that begin with each legal move, in the order of the squares. `None` if stopped.
    #[cfg(feature = "cli")]
    pub(crate) fn divide(
        &self,
        depth: u32,
        pool: &ThreadPool,
        stop: &AtomicBool,
    ) -> Option<Division> {
        let moves = if depth == 0 { Vec::new() } else { self.sorted_moves() };
        let counts = pool.map(&moves, |&square| {
            Some((square, self.after(square).perft_unless(stop, depth - 1)?))
        });
        let moves: Vec<(Square, u64)> = counts.into_iter().collect::<Option<_>>()?;
        let total = if depth == 0 { 1 } else { moves.iter().map(|(_, paths)| paths).sum() };
        Some(Division { moves, total })
    }

    #[cfg(feature = "cli")]
    fn perft_unless(&self, stop: &AtomicBool, depth: u32) -> Option<u64> {
        match depth {
            ..=QUICK_DEPTH => Some(self.perft(depth)),
            _ if stop.load(Relaxed) => None,
            _ => self.legal_moves().map(|m| self.after(m).perft_unless(stop, depth - 1)).sum(),
        }
    }

    #[inline(always)]
    fn sum_over_children(&self, count: impl Fn(&Self) -> u64) -> u64 {
        let mut paths = 0;
        for board in Board::each_of(self.playable) {
            for cell in grid::cells(self.empty_cells(board)) {
                let mut child = *self;
                child.make(board.square(cell));
                paths += count(&child);
            }
        }
        paths
    }
}
