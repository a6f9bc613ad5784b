//! The shape of the network: its tensors, where each lies in one flat array, and its fixed point.

use std::ops::Range;

use super::pattern::{FEATURES, TARGETS};
use crate::game::Rules;

/// The width of the encoder's hidden layer.
pub(crate) const ENCODER: usize = 96;
/// The numbers that the encoder gives for a pattern.
pub(crate) const EMBEDDING: usize = 32;
/// The width of one player's view. Its two halves are multiplied together.
pub(crate) const LANES: usize = 128;
/// The widths of a head's two hidden layers.
pub(crate) const HIDDEN: [usize; 2] = [16, 32];

/// One, in a row or an accumulator.
pub(super) const LANE_ONE: i16 = 510;
/// One, in a weight of a head's first layer. No weight is larger, so four products fit 16 bits.
pub(super) const FIRST_ONE: i32 = 64;
/// One, in a head's hidden values: the product of two lanes is at most 127.
pub(super) const HIDDEN_ONE: i32 = 127 * FIRST_ONE;
/// One, in a weight of a head's later layers, as a power of two.
pub(super) const LATER_SHIFT: i32 = 9;
/// Hidden values are clipped here, where 16 bits end.
pub(crate) const HIDDEN_MAX: f32 = i16::MAX as f32 / HIDDEN_ONE as f32;

/// A matrix with a row for each input and a column for each output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tensor {
    start: usize,
    pub rows: usize,
    pub cols: usize,
    /// The integer that stands for 1.
    pub one: f32,
    /// No value is further from zero than this, so that no sum can overflow.
    pub limit: f32,
}

impl Tensor {
    pub const fn range(self) -> Range<usize> {
        self.start..self.start + self.rows * self.cols
    }

    pub fn of<T>(self, all: &[T]) -> &[T] {
        &all[self.range()]
    }

    pub fn of_mut<T>(self, all: &mut [T]) -> &mut [T] {
        &mut all[self.range()]
    }

    /// The rows that read embedding number `index`.
    pub const fn block(self, index: usize) -> Self {
        Self { start: self.start + index * EMBEDDING * self.cols, rows: EMBEDDING, ..self }
    }

    const fn then(self, rows: usize, cols: usize, (one, limit): (i32, f32)) -> Self {
        Self { start: self.range().end, rows, cols, one: one as f32, limit }
    }
}

/// A fully connected layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub weights: Tensor,
    pub bias: Tensor,
}

impl Layer {
    const fn after(previous: Tensor, inputs: usize, outputs: usize, format: (i32, f32)) -> Self {
        let weights = previous.then(inputs, outputs, format);
        Self { weights, bias: weights.then(1, outputs, (HIDDEN_ONE, 4.0)) }
    }
}

/// What differs between the rule sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeadLayout {
    /// Where the accumulator starts.
    pub lanes: Tensor,
    pub layers: [Layer; 3],
}

impl HeadLayout {
    const fn after(previous: Tensor) -> Self {
        let lanes = previous.then(1, LANES, (LANE_ONE as i32, 8.0));
        let first = Layer::after(lanes, LANES, HIDDEN[0], (FIRST_ONE, 1.0));
        let second = Layer::after(first.bias, HIDDEN[0], HIDDEN[1], (1 << LATER_SHIFT, 3.5));
        let output = Layer::after(second.bias, HIDDEN[1], 1, (1 << LATER_SHIFT, 3.5));
        Self { lanes, layers: [first, second, output] }
    }
}

const FINE: (i32, f32) = (4096, 7.5);
const START: Tensor = Tensor { start: 0, rows: 0, cols: 0, one: 0.0, limit: 0.0 };

/// From a pattern's features to its embedding.
pub(crate) const ENCODER_LAYERS: [Layer; 2] = {
    let first = Layer::after(START, FEATURES, ENCODER, FINE);
    [first, Layer::after(first.bias, ENCODER, EMBEDDING, FINE)]
};
/// From each board's embedding to its row.
pub(crate) const BOARDS: Tensor = ENCODER_LAYERS[1].bias.then(9 * EMBEDDING, LANES, FINE);
/// From the embedding of the board that must be played in to a further row.
pub(crate) const FORCED: Tensor = BOARDS.then(TARGETS * EMBEDDING, LANES, FINE);
/// The rule sets that have a head, in the order of [`HEADS`].
pub(crate) const RULE_SETS: [Rules; 2] = [Rules::Standard, Rules::Codingame];
pub(crate) const HEADS: [HeadLayout; 2] = {
    let first = HeadLayout::after(FORCED);
    [first, HeadLayout::after(first.layers[2].bias)]
};
pub(crate) const PARAMETERS: usize = HEADS[1].layers[2].bias.range().end;

/// Every tensor, in order.
pub(crate) fn tensors() -> impl Iterator<Item = Tensor> {
    let both = |layer: Layer| [layer.weights, layer.bias];
    let heads = HEADS.into_iter().flat_map(move |head| {
        [head.lanes].into_iter().chain(head.layers.into_iter().flat_map(both))
    });
    ENCODER_LAYERS.into_iter().flat_map(both).chain([BOARDS, FORCED]).chain(heads)
}
