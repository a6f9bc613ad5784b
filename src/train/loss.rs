//! What an error in the expected points costs.

use std::sync::LazyLock;

use crate::game::MAX_MOVES;

/// The weight of a position is 1 with this many squares open,
const NOMINAL_SQUARES: f32 = 40.0;
/// and doubles with each span of this many more,
const DOUBLING_SQUARES: f32 = 32.0;
/// between these two counts.
const WEIGHTED_SQUARES: (f32, f32) = (28.0, 62.0);
/// Until this many squares have closed, positions are much alike, and so count for less.
const OPENING_SQUARES: f32 = 20.0;

/// A position with this gradient or more is always worth a place in a batch.
const STEEP_GRADIENT: f32 = 0.1;
/// A position that the network gets right today may have this slope once the network has changed.
const LEAST_SLOPE: f32 = 0.03;
/// Likewise, the sigmoid is never taken to be flatter than this.
const LEAST_SIGMOID_SLOPE: f32 = 0.01;

/// The error to the power 2.5. A search is misled by the few large errors, more than by the mean.
pub(super) struct Loss {
    pub value: f32,
    /// Its derivative by the expected points.
    pub slope: f32,
}

impl Loss {
    pub fn new(error: f32, weight: f32) -> Self {
        let factor = weight * error * error.abs().sqrt();
        Self { value: factor * error, slope: 2.5 * factor }
    }

    /// The share of its turns that a position deserves, if this is the loss of expecting `points`.
    pub fn priority(&self, points: f32) -> f32 {
        let sigmoid_slope = points * (1.0 - points) + LEAST_SIGMOID_SLOPE;
        (self.slope.abs() + LEAST_SLOPE) * sigmoid_slope / STEEP_GRADIENT
    }
}

/// How much an error counts with this many squares open. Late errors are far larger, so they count
/// for less. But not much less: the searches that decide the middlegame have their leaves there.
pub(super) fn weight(open_squares: u8) -> f32 {
    static WEIGHTS: LazyLock<[f32; MAX_MOVES + 1]> = LazyLock::new(|| {
        std::array::from_fn(|open| {
            let closed = (MAX_MOVES - open) as f32;
            let novelty = (closed * closed + OPENING_SQUARES / 2.0) / OPENING_SQUARES.powi(2);
            let open = (open as f32).clamp(WEIGHTED_SQUARES.0, WEIGHTED_SQUARES.1);
            novelty.min(1.0) * libm::exp2f((open - NOMINAL_SQUARES) / DOUBLING_SQUARES)
        })
    });
    WEIGHTS[usize::from(open_squares)]
}
