//! Counting move paths, to check and to time the move generator.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Board, Position, Square, grid};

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
    pub(crate) fn divide(&self, depth: u32, stop: &AtomicBool) -> Option<Vec<(Square, u64)>> {
        // Only a count that takes some time looks at the flag.
        let count = |child: Self| match depth {
            ..=6 => Some(child.perft(depth - 1)),
            _ if stop.load(Relaxed) => None,
            _ => Some(child.divide(depth - 1, stop)?.iter().map(|&(_, paths)| paths).sum()),
        };
        let moves = Square::all().filter(|&square| depth > 0 && self.is_legal(square));
        moves.map(|square| Some((square, count(self.after(square))?))).collect()
    }

    #[inline(always)]
    fn sum_over_children(&self, count: impl Fn(&Self) -> u64) -> u64 {
        let mut paths = 0;
        for board in Board::each_of(self.playable) {
            for cell in grid::cells(self.empty_cells(board)) {
                paths += count(&self.after(board.square(cell)));
            }
        }
        paths
    }
}
