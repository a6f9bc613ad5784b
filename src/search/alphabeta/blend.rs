//! Near the horizon, a node's value is a blend of its best move's and its own evaluation.
//!
//! The best of a few noisy evaluations is as noisy, and flattered too. The node's own is a second
//! opinion. The blend keeps values in their order, so alpha-beta finds it through a shifted window.

use super::value::{self, Window};
use crate::{eval::MAX_EVAL, game::Position, search::Tuning};

const WHOLE: i32 = 64;
const MAX_WEIGHT: i32 = 44;

#[derive(Clone, Copy)]
pub(super) struct Blend {
    eval: i32,
    /// The best move's share of [`WHOLE`].
    share: i32,
}

impl Blend {
    /// The weight of `eval` falls with the depth, and as the board fills: the network is then no
    /// match for one more ply. An exhaustive node is exact, and takes nothing from it.
    #[inline]
    pub fn new(tuning: &Tuning, position: &Position, eval: i32, depth: i32) -> Self {
        let open = i32::from(position.open_squares());
        let weight = (open - tuning.unblended_squares()) * tuning.blend_per_square() / 16;
        let weight = if depth < open { weight.clamp(0, MAX_WEIGHT) / depth } else { 0 };
        Self { eval, share: WHOLE - weight }
    }

    /// The node's value, if its best move has `value`. A proof stays as it is.
    #[inline]
    pub fn apply(self, value: i32) -> i32 {
        let blended = self.eval + ((value - self.eval) * self.share).div_euclid(WHOLE);
        if value::is_decisive(value) { value } else { blended }
    }

    /// The window for the moves of a node that has `window`.
    #[inline(always)]
    pub fn unblend(self, window: Window) -> Window {
        let beta = self.least_reaching(window.beta);
        let is_null = window.alpha + 1 == window.beta;
        let above_alpha = if is_null { beta } else { self.least_reaching(window.alpha + 1) };
        Window { alpha: above_alpha - 1, beta }
    }

    /// The least value that blends to `target` or more. No estimate is beyond [`MAX_EVAL`], so any
    /// bound out there will do.
    #[inline]
    fn least_reaching(self, target: i32) -> i32 {
        if target.abs() > MAX_EVAL {
            return target;
        }
        let least = self.eval - ((self.eval - target) * WHOLE).div_euclid(self.share);
        least.clamp(-MAX_EVAL, MAX_EVAL + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_on_the_same_side_of_its_window_as_its_blend_is() {
        let mut rng = fastrand::Rng::with_seed(1);
        let any_value = |rng: &mut fastrand::Rng| match rng.u8(..4) {
            0 => rng.i32(value::PROVEN..=value::WIN) * if rng.bool() { 1 } else { -1 },
            1 => rng.i32(-MAX_EVAL..=MAX_EVAL),
            _ => rng.i32(-20..=20),
        };
        for _ in 0..100_000 {
            let eval = any_value(&mut rng).clamp(-MAX_EVAL, MAX_EVAL);
            let blend = Blend { eval, share: rng.i32(WHOLE - MAX_WEIGHT..=WHOLE) };
            let alpha = any_value(&mut rng);
            let outer = Window { alpha, beta: any_value(&mut rng).max(alpha + 1) };
            let inner = blend.unblend(outer);
            let value = any_value(&mut rng);
            assert!(inner.alpha < inner.beta);
            assert_eq!(value > inner.alpha, blend.apply(value) > outer.alpha);
            assert_eq!(value >= inner.beta, blend.apply(value) >= outer.beta);
        }
    }
}
