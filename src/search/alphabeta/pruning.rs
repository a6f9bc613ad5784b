//! When an estimate may stand in for a search, and how much less depth a late move gets.
//!
//! Scores swing more as the board fills, so margins grow and reductions shrink with the game.
//! Signed numbers are divided with `div_euclid`: for a power of two it is a shift, and `/` is not.

use super::{
    node::{Eval, Node},
    transposition::Entry,
    value,
};
use crate::{
    eval::VOLATILITY_ONE,
    game::{Position, Square, grid},
    search::Tuning,
};

/// Whether estimates may stand in for a search: not in an exhaustive one, nor against a proof.
#[inline]
pub(super) fn is_allowed(position: &Position, depth: i32, beta: i32) -> bool {
    depth < position.open_squares().into() && !value::is_decisive(beta)
}

/// The value to return if a search to `depth` is unlikely to bring `eval` below `beta`.
/// It lies between the two, since the evaluation has not been tested.
#[inline(always)]
pub(super) fn reverse_futility(
    tuning: &Tuning,
    position: &Position,
    Eval { corrected: estimate, volatility, .. }: Eval,
    beta: i32,
    depth: i32,
) -> Option<i32> {
    let per_ply = tuning.cutoff_slope() + (tuning.cutoff_curve() * depth).div_euclid(16);
    let freedom = tuning.free_move_bonus() * i32::from(position.has_free_move());
    let doubt = (tuning.volatile_margin() * volatility).div_euclid(VOLATILITY_ONE);
    let margin = scaled(tuning, position, (per_ply * depth - freedom + doubt).max(0));
    // About e to the power of the volatility, in 128ths.
    let power = (volatility * tuning.volatile_growth()).div_euclid(VOLATILITY_ONE);
    let margin = (margin * (128 + power + (power * power).div_euclid(256))).div_euclid(128);
    (estimate - margin >= beta).then(|| (estimate + beta).div_euclid(2))
}

/// The part of `depth` that a margin must stand in for, once a search has found `beta` reached.
#[inline]
pub(super) fn unsearched_depth(
    tuning: &Tuning,
    entry: Option<Entry>,
    beta: i32,
    depth: i32,
) -> i32 {
    let cutoff = entry
        .filter(|entry| entry.bound.is_lower() && (beta..value::PROVEN).contains(&entry.value));
    depth - cutoff.map_or(0, |entry| entry.depth.min(depth - 1) * tuning.searched_share() / 8)
}

/// A nominal `margin`, sized for the stage of the game.
#[inline(always)]
fn scaled(tuning: &Tuning, position: &Position, margin: i32) -> i32 {
    let lateness = tuning.midgame_squares() - i32::from(position.open_squares());
    let growth = (tuning.margin_per_square() * lateness).div_euclid(32);
    (margin * (128 + growth).max(tuning.least_margin())).div_euclid(128)
}

/// Which of its late moves a node skips.
#[derive(Clone, Copy)]
pub(super) struct LateMovePruning {
    /// A quiet move of a lower rank is not even evaluated (history pruning). This is above
    /// every rank if the node is too far below alpha for any quiet move (futility pruning).
    pub least_rank: i16,
    /// A move whose evaluation gains less on the node's is not made.
    least_gain: i32,
}

impl LateMovePruning {
    pub const NONE: Self = Self { least_rank: i16::MIN, least_gain: i32::MIN };

    #[inline(always)]
    pub fn new(tuning: &Tuning, node: &Node, estimate: i32, alpha: i32, depth: i32) -> Self {
        let scaled = |margin| scaled(tuning, node.position, margin);
        let shortfall = alpha - estimate;
        let is_futile =
            shortfall >= scaled(tuning.futility_base() + tuning.futility_slope() * depth);
        let poor = tuning.poor_rank_per_shortfall() * shortfall.max(-tuning.max_shortfall() / 2)
            - tuning.poor_rank_base()
            - tuning.poor_rank_slope() * depth;
        let least_rank = if is_futile { i32::MAX } else { poor };
        let margin = tuning.hopeless_base() + scaled(tuning.hopeless_slope() * depth);
        // A move in the last open board may end the game, and its evaluation then means nothing.
        let may_end = !grid::has_several(grid::FULL & !node.position.closed_boards());
        Self {
            least_rank: least_rank.clamp(i16::MIN.into(), i16::MAX.into()) as i16,
            least_gain: if may_end { i32::MIN } else { alpha - node.eval.corrected - margin },
        }
    }

    /// Whether to skip a move of this `rank`, after which the evaluation has this `volatility`.
    #[inline(always)]
    pub fn is_hopeless(&self, tuning: &Tuning, gain: i32, volatility: i32, rank: i32) -> bool {
        let doubt = (tuning.hope_per_volatility() * volatility).div_euclid(VOLATILITY_ONE);
        gain + doubt + (tuning.hope_per_rank() * rank).div_euclid(16_384) < self.least_gain
    }
}

/// What is known of a move that is not the first at its node.
#[derive(Clone, Copy)]
pub(super) struct LateMove {
    /// How many moves came before it.
    tried: usize,
    /// What move ordering made of it.
    rank: i32,
    /// How far its node's estimate is below alpha.
    shortfall: i32,
    is_capture: bool,
    is_forcing: bool,
}

impl LateMove {
    #[inline]
    pub fn new(
        position: &Position,
        square: Square,
        tried: usize,
        rank: i32,
        shortfall: i32,
    ) -> Self {
        let is_capture = position.is_capture(square);
        Self { tried, rank, shortfall, is_capture, is_forcing: position.is_forcing(square) }
    }

    /// Late move reduction: the plies to take off its search from `position`, which has `depth` to go.
    #[inline]
    pub fn reduction<const PV: bool>(
        &self,
        tuning: &Tuning,
        position: &Position,
        depth: i32,
    ) -> i32 {
        /// 16 ln(n), up to where it hardly grows.
        const LN: [u8; 32] = [
            0, 0, 11, 18, 22, 26, 29, 31, 33, 35, 37, 38, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49,
            49, 50, 51, 52, 52, 53, 53, 54, 54, 55,
        ];
        let open = i32::from(position.open_squares());
        if depth <= 2 || depth >= open {
            return 0;
        }
        let ln = |n: usize| i32::from(LN[n.min(LN.len() - 1)]);
        let shortfall = self.shortfall.clamp(-tuning.max_shortfall(), tuning.max_shortfall());
        let hundredths = tuning.reduction_base()
            + tuning.reduction_slope() * ln(depth as usize) * ln(self.tried + 1) / 256
            + (tuning.reduction_per_shortfall() * shortfall).div_euclid(128)
            + (tuning.reduction_per_square() * (open - tuning.midgame_squares())).div_euclid(32)
            - (tuning.reduction_per_rank() * self.rank).div_euclid(16_384)
            - tuning.forcing_relief() * i32::from(self.is_forcing)
            - tuning.pv_relief() * i32::from(PV)
            - tuning.capture_relief() * i32::from(self.is_capture);
        (hundredths.max(0) / 100).min(depth - 2)
    }
}
