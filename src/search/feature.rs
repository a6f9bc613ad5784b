//! Where a search keeps what it learns of positions that have something in common.
//!
//! Each function gives one of `SLOTS`, a power of two, and tells the two movers apart.

use crate::game::{Board, Mark, Position};

/// The slot for the marks in `board`, together with its place.
#[inline(always)]
pub(super) fn small_board<const SLOTS: usize>(position: &Position, board: Board) -> usize {
    let side = position.side_to_move();
    let place = board.index() as u16;
    slot::<SLOTS>(side, [position.cells(side, board), position.cells(!side, board), place])
}

/// The slot for the boards that each side has won, together with a `detail` of up to nine bits.
#[inline(always)]
pub(super) fn big_board<const SLOTS: usize>(position: &Position, detail: u16) -> usize {
    let side = position.side_to_move();
    slot::<SLOTS>(side, [position.won_boards(side), position.won_boards(!side), detail])
}

#[inline(always)]
fn slot<const SLOTS: usize>(side: Mark, masks: [u16; 3]) -> usize {
    let key = masks.into_iter().fold(side as u32, |key, mask| key << 9 | u32::from(mask));
    (key.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize
}
