//! Values inside the search: evaluations in the middle, and proofs at both ends.

use crate::{
    game::{MAX_MOVES, Outcome, Position},
    search::Score,
};

/// A game won at the root. A win *n* plies from the root is worth *n* less.
pub(super) const WIN: i32 = 30_000;
pub(super) const INFINITE: i32 = WIN + 1;
/// Every value from here up is a proven win.
pub(super) const PROVEN: i32 = WIN - 2 * MAX_MOVES as i32;

pub(super) const fn is_decisive(value: i32) -> bool {
    value.abs() >= PROVEN
}

/// The value of a position `ply` plies from the root, if it is over or its mover wins at once.
#[inline(always)]
pub(super) fn at_a_glance(position: &Position, ply: usize) -> Option<i32> {
    match position.outcome() {
        None => position.winning_move().map(|_| WIN - ply as i32 - 1),
        Some(Outcome::Draw) => Some(0),
        Some(Outcome::Win(winner)) if winner == position.side_to_move() => Some(WIN - ply as i32),
        Some(Outcome::Win(_)) => Some(ply as i32 - WIN),
    }
}

/// Brings a proof `plies` nearer. The table counts from the node, and the search from the root.
pub(super) const fn nearer(value: i32, plies: i32) -> i32 {
    if is_decisive(value) { value + value.signum() * plies } else { value }
}

/// A root value as it is reported. Zero is a proven draw only after an `exhaustive` search.
pub(super) const fn to_score(value: i32, exhaustive: bool) -> Score {
    match value {
        PROVEN.. => Score::win_in((WIN - value) as u32),
        _ if value <= -PROVEN => Score::loss_in((WIN + value) as u32),
        0 if exhaustive => Score::Draw,
        _ => Score::Centipawns(value),
    }
}
