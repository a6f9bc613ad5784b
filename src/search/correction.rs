//! Correction history: how wrong the evaluation has lately been, in positions that share a feature.

use bytemuck::Zeroable;

use super::{Tuning, feature};
use crate::{eval::MAX_EVAL, game::Position};

const SLOTS: usize = 1 << 14;
/// No count grows beyond this, and it stands for the largest correction.
const LIMIT: i32 = 1 << 14;

/// Running errors: by the big board, by the board that must be played, and by the one last played.
#[derive(Zeroable)]
pub(super) struct CorrectionHistory([[i16; SLOTS]; 3]);

#[inline(always)]
fn slots(position: &Position) -> [usize; 3] {
    let small = |board| feature::small_board::<SLOTS>(position, board);
    [
        feature::big_board::<SLOTS>(position, position.playable_boards()),
        position.last_move().map_or(0, |square| small(square.sends_to())),
        position.last_move().map_or(0, |square| small(square.board())),
    ]
}

impl CorrectionHistory {
    /// The evaluation of `position`, put right by what has been learned.
    #[inline(always)]
    pub fn apply(&self, tuning: &Tuning, position: &Position, eval: i32) -> i32 {
        (eval + self.correction(tuning, position)).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// What the evaluation of `position` probably lacks.
    #[inline(always)]
    pub fn correction(&self, tuning: &Tuning, position: &Position) -> i32 {
        let counts = self.0.iter().zip(slots(position)).map(|(table, slot)| i32::from(table[slot]));
        let most = [
            tuning.big_board_correction(),
            tuning.next_board_correction(),
            tuning.last_board_correction(),
        ];
        let sum: i32 = counts.zip(most).map(|(count, most)| count * most).sum();
        sum.div_euclid(LIMIT)
    }

    /// Notes that a search to `depth` came out `error` above the corrected evaluation.
    #[inline]
    pub fn record(&mut self, tuning: &Tuning, position: &Position, error: i32, depth: i32) {
        let change = (error * depth * tuning.correction_rate() / 16).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, slot) in self.0.iter_mut().zip(slots(position)) {
            table[slot] +=
                (change - (i32::from(table[slot]) * change.abs()).div_euclid(LIMIT)) as i16;
        }
    }
}
