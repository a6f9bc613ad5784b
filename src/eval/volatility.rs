//! The network's second output: how far a search is likely to move its score.

use bytemuck::Zeroable;

use super::layout::{HIDDEN, HIDDEN_ONE, LATER_SHIFT};

/// A volatility is the natural logarithm of a position's likely error over that of the usual
/// position of its stage and score. This stands for 1, and none is further from zero.
pub(crate) const VOLATILITY_ONE: i32 = 32;

/// A score, and how little it is to be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// In centipawns, for the mover.
    pub score: i16,
    /// See [`VOLATILITY_ONE`].
    pub volatility: i8,
}

/// A weight for each unit of the last hidden layer, one for every [`Self::SQUARES`] open squares,
/// and a bias. With zeroes, every position is as volatile as usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub(crate) struct VolatilityWeights(pub [i16; VolatilityWeights::COUNT]);

impl VolatilityWeights {
    pub const COUNT: usize = HIDDEN[1] + 2;
    pub const SQUARES: i32 = 64;
    /// The integer that stands for 1.
    pub const ONE: i32 = 1 << LATER_SHIFT;
    /// No weight is further from zero, so that no sum can overflow.
    pub const LIMIT: i16 = 7 << (LATER_SHIFT - 1);

    pub(super) fn hidden(&self) -> [i16; HIDDEN[1]] {
        std::array::from_fn(|unit| self.0[unit])
    }

    /// The volatility, from the `sum` of the hidden units times their weights.
    #[inline(always)]
    pub(super) fn volatility(&self, sum: i32, open_squares: u8) -> i8 {
        let [.., per_squares, bias] = self.0;
        let stage = i32::from(per_squares) * i32::from(open_squares) * (HIDDEN_ONE / Self::SQUARES);
        let volatility = (sum + stage + i32::from(bias) * HIDDEN_ONE)
            / (HIDDEN_ONE * Self::ONE / VOLATILITY_ONE);
        volatility.clamp(-VOLATILITY_ONE, VOLATILITY_ONE) as i8
    }
}
