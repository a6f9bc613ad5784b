//! Values inside the search: evaluations in the middle, and proofs at both ends.

use crate::{
    game::{MAX_MOVES, Mark, Outcome},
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

/// The value to `side` of a game that ends `ply` plies from the root.
pub(super) fn of_outcome(outcome: Outcome, side: Mark, ply: usize) -> i32 {
    match outcome {
        Outcome::Draw => 0,
        Outcome::Win(winner) if winner == side => WIN - ply as i32,
        Outcome::Win(_) => ply as i32 - WIN,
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
