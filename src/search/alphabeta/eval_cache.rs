//! The evaluation cache. Each depth of a search meets most positions of the last.
//!
//! Evaluations are kept by the position before them. Its moves in one board then share a cache line,
//! which can be fetched before the first is tried.

use bytemuck::Zeroable;

use crate::{
    eval::Evaluation,
    game::{Board, Position, Square},
    platform::prefetch,
};

const SLOTS: usize = 1 << 14;
/// In place of an evaluation that has not been made.
pub(super) const UNKNOWN: i16 = i16::MIN;

/// The evaluations after each move in one board of one position.
#[derive(Zeroable)]
#[repr(align(32))]
struct Siblings {
    /// The part of the key that the slot does not tell.
    key: u32,
    scores: [i16; 9],
    volatilities: [i8; 9],
}

#[derive(Zeroable)]
pub(super) struct EvalCache {
    slots: [Siblings; SLOTS],
    /// A part of every key, so that clearing is one addition.
    epoch: u32,
}

impl EvalCache {
    pub fn clear(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    /// The key and the slot for the moves in `board` of the position with the key `parent`.
    #[inline(always)]
    fn locate(&self, parent: u64, board: Board) -> (u32, usize) {
        let shift = 64 - SLOTS.ilog2();
        let key = parent.wrapping_add((board.index() as u64) << shift);
        (key as u32 ^ self.epoch, (key >> shift) as usize)
    }

    /// Starts to fetch what is known of the moves in `position`, which has `key`.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, key: u64) {
        if let Some(board) = Board::each_of(position.playable_boards()).next() {
            prefetch(&self.slots[self.locate(key, board).1]);
        }
    }

    /// The scores after each move in `board`, for the position with the key `parent`.
    #[inline(always)]
    pub fn siblings(&self, parent: u64, board: Board) -> [i16; 9] {
        let (key, slot) = self.locate(parent, board);
        if self.slots[slot].key == key { self.slots[slot].scores } else { [UNKNOWN; 9] }
    }

    /// The evaluation after `square` in the position with the key `parent`, made only if it is not here.
    #[inline(always)]
    pub fn get_or_insert_with(
        &mut self,
        parent: u64,
        square: Square,
        evaluate: impl FnOnce() -> Evaluation,
    ) -> Evaluation {
        let (key, slot) = self.locate(parent, square.board());
        let siblings = &mut self.slots[slot];
        if siblings.key != key {
            *siblings = Siblings { key, scores: [UNKNOWN; 9], volatilities: [0; 9] };
        }
        let cell = usize::from(square.cell());
        if siblings.scores[cell] == UNKNOWN {
            let Evaluation { score, volatility } = evaluate();
            (siblings.scores[cell], siblings.volatilities[cell]) = (score, volatility);
        }
        Evaluation { score: siblings.scores[cell], volatility: siblings.volatilities[cell] }
    }
}
