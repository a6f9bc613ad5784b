//! Moves in the order of their ranks. Few are ever taken out, so they are not sorted in advance.

use arrayvec::ArrayVec;

use crate::game::MAX_MOVES;

/// Each is a rank above a byte that names the move, so that the largest integer comes next.
#[derive(Default)]
pub(super) struct Queue(ArrayVec<i32, MAX_MOVES>);

impl Queue {
    /// Only the low 24 bits of `rank` are kept.
    #[inline(always)]
    pub fn push(&mut self, name: u8, rank: i32) {
        self.0.push(rank << 8 | i32::from(name));
    }

    /// The name and the rank of the best move that is left.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u8, i32)> {
        // One pass of a bubble sort, which needs no branches, takes out the largest.
        let mut best = self.0.pop()?;
        for slot in &mut self.0 {
            let other = *slot;
            *slot = other.min(best);
            best = other.max(best);
        }
        Some((best as u8, best >> 8))
    }
}
