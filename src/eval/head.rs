//! One rule set's layers after the accumulator, arranged for the kernels.

use bytemuck::Zeroable;

use super::{
    VolatilityWeights,
    kernel::{Lanes, Tile},
    layout::{HIDDEN, HeadLayout, LANES, LATER_SHIFT},
};

/// All zeroes is a head that calls every position level.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Head {
    /// Where the accumulator starts.
    pub lanes: Lanes,
    /// For each four inputs, the weights of each eight outputs.
    pub first: [[Tile; HIDDEN[0] / 8]; LANES / 4],
    pub first_bias: [i32; HIDDEN[0]],
    /// For each two inputs, each output's two weights.
    pub second: [[[i16; 2]; HIDDEN[1]]; HIDDEN[0] / 2],
    pub second_bias: [i32; HIDDEN[1]],
    /// For the score, and for the volatility.
    pub outputs: [[i16; HIDDEN[1]]; 2],
    pub score_bias: i32,
    pub volatility: VolatilityWeights,
}

impl Head {
    pub fn new(layout: HeadLayout, parameters: &[i16], volatility: VolatilityWeights) -> Self {
        use std::array::from_fn;
        let weights = |layer: usize, input: usize, output: usize| {
            let tensor = layout.layers[layer].weights;
            tensor.of(parameters)[input * tensor.cols + output]
        };
        let bias = |layer: usize, output: usize| {
            i32::from(layout.layers[layer].bias.of(parameters)[output])
        };
        Self {
            lanes: Lanes(from_fn(|lane| layout.lanes.of(parameters)[lane])),
            first: from_fn(|group| {
                from_fn(|tile| Tile::new(|i, out| weights(0, 4 * group + i, 8 * tile + out)))
            }),
            first_bias: from_fn(|out| bias(0, out)),
            second: from_fn(|pair| from_fn(|out| from_fn(|i| weights(1, 2 * pair + i, out)))),
            second_bias: from_fn(|out| bias(1, out) << LATER_SHIFT),
            outputs: [from_fn(|input| weights(2, input, 0)), volatility.hidden()],
            score_bias: bias(2, 0) << LATER_SHIFT,
            volatility,
        }
    }
}
