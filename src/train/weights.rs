//! The network in floating point, as one training step needs it.

use fastrand::Rng;

use crate::eval::{
    layout::{self, BOARDS, EMBEDDING, ENCODER_LAYERS, FORCED, HEADS, Layer, PARAMETERS, Tensor},
    matrix::{self, FUSED},
    pattern::TARGETS,
};

/// Random parameters that keep each layer's values near 1.
pub(super) fn initial(rng: &mut Rng) -> Vec<f32> {
    let mut parameters = vec![0.0; PARAMETERS];
    let mut fill = |tensor: Tensor, spread: f32| {
        tensor.of_mut(&mut parameters).fill_with(|| spread * (2.0 * rng.f32() - 1.0))
    };
    for tensor in layout::tensors().filter(|tensor| tensor.rows > 1) {
        fill(tensor, (3.0 / tensor.rows as f32).sqrt());
    }
    fill(FORCED, (0.5 / EMBEDDING as f32).sqrt());
    for head in HEADS {
        // Start each lane in the middle of its range, and each hidden value above zero.
        head.lanes.of_mut(&mut parameters).fill(0.5);
        head.layers[0].bias.of_mut(&mut parameters).fill(0.4);
    }
    parameters
}

/// The parameters, beside the transposes that carry gradients backwards.
pub(super) struct Weights<'a> {
    pub values: &'a [f32],
    transposed: Vec<f32>,
}

impl<'a> Weights<'a> {
    pub fn new(values: &'a [f32]) -> Self {
        let mut transposed = vec![0.0; PARAMETERS];
        let hidden = HEADS.iter().flat_map(|head| &head.layers[..2]).chain(&ENCODER_LAYERS[1..]);
        let forced = (0..TARGETS).map(|target| FORCED.block(target));
        for tensor in hidden.map(|layer| layer.weights).chain([BOARDS]).chain(forced) {
            matrix::transpose(tensor.of(values), tensor.cols, tensor.of_mut(&mut transposed));
        }
        Self { values, transposed }
    }

    /// For `output = input * tensor`: adds the tensor's gradient, and writes the input's.
    pub fn backward(
        &self,
        tensor: Tensor,
        input: &[f32],
        d_output: &[f32],
        gradient: &mut [f32],
        d_input: &mut [f32],
    ) {
        matrix::add_transposed_product(input, d_output, tensor.cols, tensor.of_mut(gradient));
        if !d_input.is_empty() {
            d_input.fill(0.0);
            matrix::add_product::<FUSED>(
                d_output,
                tensor.of(&self.transposed),
                tensor.rows,
                d_input,
            );
        }
    }

    /// [`Self::backward`] for a layer with a bias.
    pub fn backward_layer(
        &self,
        layer: Layer,
        input: &[f32],
        d_output: &[f32],
        gradient: &mut [f32],
        d_input: &mut [f32],
    ) {
        self.backward(layer.weights, input, d_output, gradient, d_input);
        add_rows(d_output, layer.bias.of_mut(gradient));
    }
}

/// Adds each row of `rows` to `sum`.
#[inline]
pub(super) fn add_rows(rows: &[f32], sum: &mut [f32]) {
    for row in rows.chunks_exact(sum.len()) {
        sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
}

/// `gradient` where `value` was inside its clamp from 0 to `max`, and otherwise zero.
#[inline(always)]
pub(super) fn through_clamp(value: f32, max: f32, gradient: f32) -> f32 {
    if (value > 0.0) & (value < max) { gradient } else { 0.0 }
}
