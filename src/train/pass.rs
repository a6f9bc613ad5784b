//! A few samples from their rows to their scores and back: the loss, and its gradient.
//!
//! Each stage of the way forward has its way back just below it. A name that begins with `d_` is
//! the gradient of the loss by that value.

use bytemuck::Zeroable;

use super::{
    rows::{Row, Rows, Sums},
    sample::Chunk,
    weights::{Weights, add_rows, back_through_clamp, through_clamp},
};
use crate::eval::{
    layout::{HIDDEN, HIDDEN_MAX, HeadLayout, LANES},
    matrix::FUSED,
    sigmoid,
};

const HALF: usize = LANES / 2;

/// All that a pass reads.
pub(super) struct Inputs<'a> {
    pub weights: &'a Weights<'a>,
    pub rows: &'a Rows,
    pub chunk: &'a Chunk,
}

impl Inputs<'_> {
    fn head(&self) -> HeadLayout {
        self.weights.layout.heads[self.chunk.head]
    }
}

/// The values between the head's layers, or their gradients, with a row for each sample.
#[derive(Default)]
struct Values {
    products: Vec<f32>,
    hidden: [Vec<f32>; 2],
    outputs: Vec<f32>,
}

impl Values {
    fn resize(&mut self, count: usize) {
        self.products.resize(count * LANES, 0.0);
        self.hidden[0].resize(count * HIDDEN[0], 0.0);
        self.hidden[1].resize(count * HIDDEN[1], 0.0);
        self.outputs.resize(count, 0.0);
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Pass {
    sums: Vec<Sums>,
    values: Values,
    gradients: Values,
}

impl Pass {
    /// The sum of the losses.
    pub fn forward(&mut self, inputs: &Inputs) -> f64 {
        let samples = &inputs.chunk.samples;
        self.sums.resize(samples.len(), Sums::zeroed());
        self.values.resize(samples.len());
        self.accumulate(inputs);
        self.multiply();
        self.hidden_layers(inputs);
        self.output(inputs);
        let mut loss = 0.0;
        for (&output, sample) in self.values.outputs.iter().zip(samples) {
            loss += f64::from(sample.loss(sigmoid(output)).value);
        }
        loss
    }

    /// For the last [`Self::forward`]: adds to the head's `gradient`, and writes `d_sums`.
    pub fn backward(&mut self, inputs: &Inputs, gradient: &mut [f32], d_sums: &mut [Sums]) {
        let samples = &inputs.chunk.samples;
        self.gradients.resize(samples.len());
        let outputs = self.values.outputs.iter().zip(samples);
        for (d_output, (&output, sample)) in self.gradients.outputs.iter_mut().zip(outputs) {
            let points = sigmoid(output);
            *d_output = sample.loss(points).slope * points * (1.0 - points);
        }
        self.output_back(inputs, gradient);
        self.hidden_layers_back(inputs, gradient);
        self.multiply_back(d_sums);
        Self::accumulate_back(inputs, &d_sums[..samples.len()], gradient);
    }

    /// The log-odds that the network gave each sample.
    #[cfg(test)]
    pub fn outputs(&self) -> &[f32] {
        &self.values.outputs
    }

    /// 1. The nine rows of each view are added up.
    fn accumulate(&mut self, inputs: &Inputs) {
        let start = inputs.head().lanes.of(inputs.weights.values);
        for ([views @ .., forced], sample) in self.sums.iter_mut().zip(&inputs.chunk.samples) {
            for (sum, patterns) in views.iter_mut().zip(sample.views()) {
                let rows: [_; 9] = std::array::from_fn(|run| inputs.rows.get(run, patterns[run]));
                for (lane, (sum, start)) in sum.0.iter_mut().zip(start).enumerate() {
                    *sum = rows.iter().fold(*start, |sum, row| sum + row.0[lane]);
                }
            }
            let (run, pattern) = sample.forced_row();
            *forced = *inputs.rows.get(run, pattern);
        }
    }

    fn accumulate_back(inputs: &Inputs, d_sums: &[Sums], gradient: &mut [f32]) {
        let d_start = inputs.head().lanes.of_mut(gradient);
        for d_view in d_sums.iter().flat_map(|d_sums| &d_sums[..2]) {
            add_rows(&d_view.0, d_start);
        }
    }

    /// 2. Each view's first half, with its share of the forced row, is multiplied by its second.
    fn multiply(&mut self) {
        let products = self.values.products.as_chunks_mut::<LANES>().0;
        for ([views @ .., forced], products) in self.sums.iter_mut().zip(products) {
            for (view, Row(lanes)) in views.iter_mut().enumerate() {
                for i in 0..HALF {
                    lanes[i] = (lanes[i] + forced.0[view * HALF + i]).clamp(0.0, 1.0);
                    lanes[HALF + i] = lanes[HALF + i].clamp(0.0, 1.0);
                    products[view * HALF + i] = lanes[i] * lanes[HALF + i];
                }
            }
        }
    }

    fn multiply_back(&self, d_sums: &mut [Sums]) {
        let samples = self.sums.iter().zip(self.gradients.products.as_chunks::<LANES>().0);
        for ((sums, d_products), [d_views @ .., d_forced]) in samples.zip(d_sums) {
            for (view, (Row(lanes), Row(d_lanes))) in sums.iter().zip(d_views).enumerate() {
                for i in 0..HALF {
                    let d_product = d_products[view * HALF + i];
                    d_lanes[i] = through_clamp(lanes[i], 1.0, d_product * lanes[HALF + i]);
                    d_lanes[HALF + i] = through_clamp(lanes[HALF + i], 1.0, d_product * lanes[i]);
                    d_forced.0[view * HALF + i] = d_lanes[i];
                }
            }
        }
    }

    /// 3. The products go through the head's two hidden layers.
    fn hidden_layers(&mut self, inputs: &Inputs) {
        let Values { products, hidden: [first, second], .. } = &mut self.values;
        let parameters = inputs.weights.values;
        inputs.head().layers[0].apply::<FUSED>(parameters, products, (0.0, HIDDEN_MAX), first);
        inputs.head().layers[1].apply::<FUSED>(parameters, first, (0.0, HIDDEN_MAX), second);
    }

    fn hidden_layers_back(&mut self, inputs: &Inputs, gradient: &mut [f32]) {
        let Values { products, hidden: [first, second], .. } = &self.values;
        let Values { products: d_products, hidden: [d_first, d_second], .. } = &mut self.gradients;
        let layers = inputs.head().layers;
        back_through_clamp(second, HIDDEN_MAX, d_second);
        inputs.weights.backward_layer(layers[1], first, d_second, gradient, d_first);
        back_through_clamp(first, HIDDEN_MAX, d_first);
        inputs.weights.backward_layer(layers[0], products, d_first, gradient, d_products);
    }

    /// 4. The last hidden layer is summed to one number. It is too narrow for a matrix product.
    fn output(&mut self, inputs: &Inputs) {
        let Values { hidden: [_, last], outputs, .. } = &mut self.values;
        let weights = inputs.head().layers[2].weights.of(inputs.weights.values);
        let bias = inputs.head().layers[2].bias.of(inputs.weights.values)[0];
        for (output, row) in outputs.iter_mut().zip(last.chunks_exact(HIDDEN[1])) {
            *output =
                row.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>() + bias;
        }
    }

    fn output_back(&mut self, inputs: &Inputs, gradient: &mut [f32]) {
        let Values { hidden: [_, d_last], outputs: d_outputs, .. } = &mut self.gradients;
        let layer = inputs.head().layers[2];
        let weights = layer.weights.of(inputs.weights.values);
        let rows =
            self.values.hidden[1].chunks_exact(HIDDEN[1]).zip(d_last.chunks_exact_mut(HIDDEN[1]));
        for (&d_output, (row, d_row)) in d_outputs.iter().zip(rows) {
            layer.bias.of_mut(gradient)[0] += d_output;
            let d_weights = layer.weights.of_mut(gradient);
            for i in 0..HIDDEN[1] {
                d_weights[i] += d_output * row[i];
                d_row[i] = d_output * weights[i];
            }
        }
    }
}
