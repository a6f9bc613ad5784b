//! Where a search keeps what it learns of positions that have something in common.

use crate::game::Mark;

/// One of `SLOTS`, a power of two, for the mover and three numbers of nine bits.
#[inline(always)]
pub(super) fn slot<const SLOTS: usize>(side: Mark, masks: [u16; 3]) -> usize {
    let key = masks.into_iter().fold(side as u32, |key, mask| key << 9 | u32::from(mask));
    (key.wrapping_mul(0x9e37_79b9) >> (32 - SLOTS.ilog2())) as usize
}
