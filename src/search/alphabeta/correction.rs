//! How wrong the evaluation has lately been, for positions with the same big board.

use crate::{game::Position, search::tuning};

const SLOTS: usize = 1 << 14;
/// No count grows beyond this, and it stands for the largest correction.
const LIMIT: i32 = 1 << 14;

/// Running errors, by who has won which boards and where the next move must be.
pub(super) struct Corrections(Box<[i16; SLOTS]>);

impl Default for Corrections {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

#[inline]
fn slot(position: &Position) -> usize {
    let side = position.side_to_move();
    let masks = [position.won_boards(side), position.won_boards(!side), position.playable_boards()];
    let key = masks.into_iter().fold(side as u32, |key, mask| key << 9 | u32::from(mask));
    (key.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize
}

impl Corrections {
    /// What to add to the evaluation of `position`.
    #[inline]
    pub fn get(&self, position: &Position) -> i32 {
        i32::from(self.0[slot(position)]) * tuning::max_correction() / LIMIT
    }

    /// Notes that a search to `depth` came out `error` above the corrected evaluation.
    #[inline]
    pub fn record(&mut self, position: &Position, error: i32, depth: i32) {
        let count = &mut self.0[slot(position)];
        let change = (error * depth * tuning::correction_rate()).clamp(-LIMIT / 4, LIMIT / 4);
        *count += (change - i32::from(*count) * change.abs() / LIMIT) as i16;
    }
}
