//! Where a search keeps what it learns of positions that have something in common.
//!
//! Each function gives one of `SLOTS`, a power of two, and tells the two movers apart.

use crate::game::{Board, Mark, Position};

/// The slot for the marks in `board`, together with its place.
#[inline(always)]
pub(super) fn small_board<const SLOTS: usize>(position: &Position, board: Board) -> usize {
    let marks = Mark::BOTH.map(|mark| position.cells(mark, board));
    slot::<SLOTS>(position, marks, board.index() as u16)
}

/// The slot for the boards that each side has won, together with a `detail` of up to nine bits.
#[inline(always)]
pub(super) fn big_board<const SLOTS: usize>(position: &Position, detail: u16) -> usize {
    slot::<SLOTS>(position, Mark::BOTH.map(|mark| position.won_boards(mark)), detail)
}

#[inline(always)]
fn slot<const SLOTS: usize>(position: &Position, [x, o]: [u16; 2], detail: u16) -> usize {
    let masks = u32::from(x) | u32::from(o) << 16;
    let rest = 2 * u32::from(detail) + position.side_to_move() as u32;
    let hash = masks.wrapping_mul(0x9e37_79b9).wrapping_add(rest.wrapping_mul(0x85eb_ca6b));
    (hash >> (32 - SLOTS.ilog2())) as usize
}
