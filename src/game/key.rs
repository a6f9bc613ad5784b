//! Hash keys. A position's key is a wrapping sum with one term for each small board, so that a
//! move adds to it, and a board that closes can swap all its marks for its result in one step.

use super::{Board, Mark, Rules, Square, grid};

/// The SplitMix64 sequence, as a source of fixed odd multipliers.
const fn multiplier(index: u64) -> u64 {
    let mut z = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (z ^ z >> 31) | 1
}

static MARKS: [[u64; Square::SLOTS]; 2] = {
    let mut table = [[0; Square::SLOTS]; 2];
    let mut slot = 0;
    while slot < Square::SLOTS {
        table[0][slot] = multiplier(slot as u64 >> 4).wrapping_mul(3_u64.pow(slot as u32 & 15));
        table[1][slot] = table[0][slot].wrapping_mul(2);
        slot += 1;
    }
    table
};

/// What one mark adds to the term of an open board.
#[inline]
pub(super) fn mark(mark: Mark, square: Square) -> u64 {
    MARKS[mark.index()][square.slot()]
}

/// The term of an open board: the sum of its marks.
#[inline]
pub(super) fn open(board: Board, x: u16, o: u16) -> u64 {
    mark(Mark::X, board.square(0)).wrapping_mul(grid::ternary(x, o).into())
}

/// The term of a closed board, in which only the winner still matters.
#[inline]
pub(super) fn closed(board: Board, winner: Option<Mark>) -> u64 {
    let code = grid::TERNARY_CODES + winner.map_or(2, Mark::index);
    mark(Mark::X, board.square(0)).wrapping_mul(code as u64)
}

/// Mixes the sum over the boards with whose turn it is, where, and under which rules.
#[inline]
pub(super) fn finish(boards: u64, playable: u16, side: Mark, rules: Rules) -> u64 {
    let turn = u64::from(playable) << 3 | (rules as u64) << 1 | side as u64;
    let sum = boards.wrapping_add((turn + 1).wrapping_mul(const { multiplier(9) }));
    (sum ^ sum >> 32).wrapping_mul(const { multiplier(10) })
}
