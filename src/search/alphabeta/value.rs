//! Values inside the search: evaluations in the middle, and proofs at both ends.

use std::ops::Neg;

use crate::{
    game::{MAX_MOVES, Obvious},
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

/// The value of an obvious `result`, `ply` plies from the root.
#[inline(always)]
pub(super) const fn of_obvious(result: Obvious, ply: usize) -> i32 {
    match result {
        Obvious::MoverHasWon => WIN - ply as i32,
        Obvious::MoverHasLost => ply as i32 - WIN,
        Obvious::MoverWinsInOne => WIN - ply as i32 - 1,
        Obvious::Draw => 0,
    }
}

/// The value of a node at `ply` whose mover must let its opponent win with the reply.
#[inline(always)]
pub(super) const fn loss_in_two(ply: usize) -> i32 {
    ply as i32 + 2 - WIN
}

/// The value as the table keeps it: a proof counts its plies from its node, and not from the root.
pub(super) const fn to_table(value: i32, ply: usize) -> i32 {
    if is_decisive(value) { value + value.signum() * ply as i32 } else { value }
}

/// The inverse of [`to_table`].
pub(super) const fn from_table(value: i32, ply: usize) -> i32 {
    if is_decisive(value) { value - value.signum() * ply as i32 } else { value }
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

/// The values that a search must tell apart: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const OPEN: Self = Self { alpha: -INFINITE, beta: INFINITE };

    /// The window that asks only whether a value is above `alpha`.
    pub const fn just_above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }
}

/// The same window, as the opponent sees it.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
