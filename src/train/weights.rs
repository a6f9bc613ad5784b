//! The network in floating point, as one training step needs it.

use fastrand::Rng;

use crate::eval::{
    Network,
    layout::{Layer, Layout, RUNS, Shape, Tensor},
    matrix::{self, FUSED},
};

/// Random parameters that keep each layer's values near 1.
pub(super) fn random(layout: &Layout, rng: &mut Rng) -> Vec<f32> {
    let mut parameters = vec![0.0; layout.size];
    let mut fill = |tensor: Tensor, spread: f32| {
        tensor.of_mut(&mut parameters).fill_with(|| spread * (2.0 * rng.f32() - 1.0))
    };
    for tensor in layout.tensors().filter(|tensor| tensor.rows > 1) {
        fill(tensor, (3.0 / tensor.rows as f32).sqrt());
    }
    fill(layout.forced, (0.5 / layout.shape.embedding as f32).sqrt());
    for head in layout.heads {
        // Start each lane in the middle of its range, and each hidden value above zero.
        head.lanes.of_mut(&mut parameters).fill(0.5);
        head.layers[0].bias.of_mut(&mut parameters).fill(0.4);
    }
    parameters
}

/// Writes `network` over the random `parameters` of a `layout` that may be larger. At first no old
/// unit reads a new one, and a new layer passes the old units on, so the scores stay as they were.
pub(super) fn transplant(network: &Network, layout: &Layout, parameters: &mut [f32]) {
    let Shape { encoder: width, layers, .. } = network.shape;
    let floats = network.to_floats();
    let mut blocks: Vec<(Vec<f32>, usize)> = Layout::new(network.shape)
        .blocks()
        .map(|old| (old.of(&floats).to_vec(), old.cols))
        .collect();

    // Each layer is two blocks: its weights and its bias.
    let identity = (0..width * width).map(|index| f32::from(index / width == index % width));
    let new_layer = [(identity.collect(), width), (vec![0.0; width], width)];
    let new_layers = std::iter::repeat_n(new_layer, layout.shape.layers - layers).flatten();
    blocks.splice(2 * layers..2 * layers, new_layers);

    for ((old, cols), new) in blocks.into_iter().zip(layout.blocks()) {
        let mut old_rows = old.chunks(cols);
        for row in new.of_mut(parameters).chunks_mut(new.cols) {
            match old_rows.next() {
                Some(old_row) => row[..cols].copy_from_slice(old_row),
                None => row[..cols].fill(0.0),
            }
        }
    }
}

/// The parameters, beside the transposes that carry gradients backwards.
pub(super) struct Weights<'a> {
    pub layout: &'a Layout,
    pub values: &'a [f32],
    transposed: Vec<f32>,
}

impl<'a> Weights<'a> {
    pub fn new(layout: &'a Layout, values: &'a [f32]) -> Self {
        let mut transposed = vec![0.0; layout.size];
        let heads = layout.heads.iter().flat_map(|head| &head.layers[..2]);
        let layers = heads.chain(&layout.encoder[1..]).chain([&layout.embedding]);
        let projections = (0..RUNS).map(|run| layout.projection(run));
        for tensor in layers.map(|layer| layer.weights).chain(projections) {
            matrix::transpose(tensor.of(values), tensor.cols, tensor.of_mut(&mut transposed));
        }
        Self { layout, values, transposed }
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
            let transposed = tensor.of(&self.transposed);
            matrix::add_product::<FUSED>(d_output, transposed, tensor.rows, d_input);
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

/// [`through_clamp`] for each of `values`.
pub(super) fn back_through_clamp(values: &[f32], max: f32, gradients: &mut [f32]) {
    for (gradient, &value) in gradients.iter_mut().zip(values) {
        *gradient = through_clamp(value, max, *gradient);
    }
}
