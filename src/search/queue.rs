//! Moves in the order of their ranks. Few are ever taken out, so they are not sorted in advance.

use arrayvec::ArrayVec;

use crate::game::MAX_MOVES;

/// Each is a rank above 32 bits that name the move, so that the largest integer comes next.
#[derive(Default)]
pub(super) struct Queue(ArrayVec<i64, MAX_MOVES>);

impl Queue {
    #[inline(always)]
    pub fn push(&mut self, name: u32, rank: i32) {
        self.0.push(i64::from(rank) << 32 | i64::from(name));
    }

    /// The name and the rank of the best move that is left.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, i32)> {
        // One pass of a bubble sort, which needs no branches, takes out the largest.
        let mut best = self.0.pop()?;
        for slot in &mut self.0 {
            let other = *slot;
            *slot = other.min(best);
            best = other.max(best);
        }
        Some((best as u32, (best >> 32) as i32))
    }
}
