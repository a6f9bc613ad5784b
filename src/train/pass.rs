//! A few samples through the network and back: the loss, and its gradient.
//!
//! Each stage of the way forward has its way back just below it. A name that begins with `d_` is
//! the gradient of the loss by that value.

use std::ops::Range;

use super::{
    sample::{Images, Sample},
    weights::{Weights, add_rows, back_through_clamp, through_clamp},
};
use crate::eval::{
    layout::{HIDDEN, HIDDEN_MAX, HeadLayout, LANES},
    matrix::{self, FUSED},
    sigmoid,
};

/// The most samples in one pass.
pub(super) const CHUNK: usize = 96;
const HALF: usize = LANES / 2;

/// All that a pass reads.
pub(super) struct Inputs<'a> {
    pub weights: &'a Weights<'a>,
    /// What the encoder gives for each pattern.
    pub embeddings: &'a [f32],
    pub images: &'a Images,
    pub head: HeadLayout,
    /// A pass is quickest if they are sorted by destination.
    pub samples: &'a [Sample],
}

/// The sums that a pass adds to.
pub(super) struct Gradient {
    pub parameters: Vec<f32>,
    pub embeddings: Vec<f32>,
}

/// The values between the layers, or their gradients, with a row for each sample. `boards` and
/// `lanes` have two rows: the mover's view, then its opponent's.
#[derive(Default)]
struct Values {
    boards: Vec<f32>,
    forced_board: Vec<f32>,
    lanes: Vec<f32>,
    forced: Vec<f32>,
    products: Vec<f32>,
    hidden: [Vec<f32>; 2],
    outputs: Vec<f32>,
}

impl Values {
    fn resize(&mut self, inputs: &Inputs) {
        let count = inputs.samples.len();
        self.boards.resize(count * 2 * 9 * inputs.width(), 0.0);
        self.forced_board.resize(count * inputs.width(), 0.0);
        self.lanes.resize(count * 2 * LANES, 0.0);
        self.forced.resize(count * LANES, 0.0);
        self.products.resize(count * LANES, 0.0);
        self.hidden[0].resize(count * HIDDEN[0], 0.0);
        self.hidden[1].resize(count * HIDDEN[1], 0.0);
        self.outputs.resize(count, 0.0);
    }
}

impl Inputs<'_> {
    /// The numbers in one embedding.
    fn width(&self) -> usize {
        self.weights.layout.shape.embedding
    }

    /// The pattern behind each embedding in [`Values::boards`], and then in [`Values::forced_board`].
    fn patterns(&self) -> impl Iterator<Item = usize> {
        let views =
            |sample: &Sample| [sample.patterns, sample.patterns.map(|p| self.images.flipped(p))];
        let boards = self.samples.iter().flat_map(views).flatten();
        boards.chain(self.samples.iter().map(Sample::forced_pattern)).map(usize::from)
    }

    /// Each run of samples that must play in the same place, with that place.
    fn runs(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.samples.chunk_by(|a, b| a.destination == b.destination).scan(0, |end, run| {
            *end += run.len();
            Some((run[0].destination.into(), *end - run.len()..*end))
        })
    }
}

/// Where the rows of a run of samples lie, in a matrix of this `width`.
fn rows(run: &Range<usize>, width: usize) -> Range<usize> {
    run.start * width..run.end * width
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Pass {
    values: Values,
    gradients: Values,
}

impl Pass {
    /// The weighted sum of the squared errors.
    pub fn forward(&mut self, inputs: &Inputs) -> f64 {
        self.values.resize(inputs);
        self.look_up(inputs);
        self.accumulate(inputs);
        self.multiply();
        self.hidden_layers(inputs);
        self.output(inputs);
        let outputs = self.values.outputs.iter().zip(inputs.samples);
        let loss = |(&output, sample): (&f32, &Sample)| {
            f64::from(sample.weight()) * f64::from(sigmoid(output) - sample.points()).powi(2)
        };
        outputs.map(loss).sum()
    }

    /// Adds the gradient of the last [`Self::forward`] to `gradient`.
    pub fn backward(&mut self, inputs: &Inputs, gradient: &mut Gradient) {
        self.gradients.resize(inputs);
        let outputs = self.values.outputs.iter().zip(inputs.samples);
        for (d_output, (&output, sample)) in self.gradients.outputs.iter_mut().zip(outputs) {
            let points = sigmoid(output);
            let d_points = 2.0 * sample.weight() * (points - sample.points());
            *d_output = d_points * points * (1.0 - points);
        }
        self.output_back(inputs, &mut gradient.parameters);
        self.hidden_layers_back(inputs, &mut gradient.parameters);
        self.multiply_back();
        self.accumulate_back(inputs, &mut gradient.parameters);
        self.look_up_back(inputs, &mut gradient.embeddings);
    }

    /// The log-odds that the network gave each sample.
    #[cfg(test)]
    pub fn outputs(&self) -> &[f32] {
        &self.values.outputs
    }

    /// 1. Each board's pattern becomes its embedding.
    fn look_up(&mut self, inputs: &Inputs) {
        let Values { boards, forced_board, .. } = &mut self.values;
        let width = inputs.width();
        let rows = boards.chunks_exact_mut(width).chain(forced_board.chunks_exact_mut(width));
        for (row, pattern) in rows.zip(inputs.patterns()) {
            row.copy_from_slice(&inputs.embeddings[pattern * width..][..width]);
        }
    }

    fn look_up_back(&self, inputs: &Inputs, d_embeddings: &mut [f32]) {
        let Values { boards, forced_board, .. } = &self.gradients;
        let width = inputs.width();
        let d_rows = boards.chunks_exact(width).chain(forced_board.chunks_exact(width));
        for (d_row, pattern) in d_rows.zip(inputs.patterns()) {
            add_rows(d_row, &mut d_embeddings[pattern * width..][..width]);
        }
    }

    /// 2. The nine embeddings of each view become its lanes, and the forced board's a further row.
    fn accumulate(&mut self, inputs: &Inputs) {
        let Values { boards, forced_board, lanes, forced, .. } = &mut self.values;
        let Weights { layout, values: parameters, .. } = inputs.weights;
        for row in lanes.chunks_exact_mut(LANES) {
            row.copy_from_slice(inputs.head.lanes.of(parameters));
        }
        matrix::add_product::<FUSED>(boards, layout.boards.of(parameters), LANES, lanes);
        forced.fill(0.0);
        for (destination, run) in inputs.runs() {
            let input = &forced_board[rows(&run, inputs.width())];
            let output = &mut forced[rows(&run, LANES)];
            matrix::add_product::<FUSED>(
                input,
                layout.destination(destination).of(parameters),
                LANES,
                output,
            );
        }
    }

    fn accumulate_back(&mut self, inputs: &Inputs, gradient: &mut [f32]) {
        let Self { values, gradients: d } = self;
        let weights = inputs.weights;
        add_rows(&d.lanes, inputs.head.lanes.of_mut(gradient));
        weights.backward(weights.layout.boards, &values.boards, &d.lanes, gradient, &mut d.boards);
        for (destination, run) in inputs.runs() {
            let input = &values.forced_board[rows(&run, inputs.width())];
            let d_input = &mut d.forced_board[rows(&run, inputs.width())];
            let d_output = &d.forced[rows(&run, LANES)];
            weights.backward(
                weights.layout.destination(destination),
                input,
                d_output,
                gradient,
                d_input,
            );
        }
    }

    /// 3. Each view's first half, with its share of the forced row, is multiplied by its second.
    fn multiply(&mut self) {
        let Values { lanes, forced, products, .. } = &mut self.values;
        let views = lanes.as_chunks_mut::<LANES>().0.iter_mut();
        let halves = forced.as_chunks::<HALF>().0.iter().zip(products.as_chunks_mut::<HALF>().0);
        for (lanes, (forced, products)) in views.zip(halves) {
            for i in 0..HALF {
                lanes[i] = (lanes[i] + forced[i]).clamp(0.0, 1.0);
                lanes[HALF + i] = lanes[HALF + i].clamp(0.0, 1.0);
                products[i] = lanes[i] * lanes[HALF + i];
            }
        }
    }

    fn multiply_back(&mut self) {
        let Self { values, gradients: d } = self;
        let views =
            values.lanes.as_chunks::<LANES>().0.iter().zip(d.lanes.as_chunks_mut::<LANES>().0);
        let halves =
            d.products.as_chunks::<HALF>().0.iter().zip(d.forced.as_chunks_mut::<HALF>().0);
        for ((lanes, d_lanes), (d_products, d_forced)) in views.zip(halves) {
            for i in 0..HALF {
                d_forced[i] = through_clamp(lanes[i], 1.0, d_products[i] * lanes[HALF + i]);
                d_lanes[i] = d_forced[i];
                d_lanes[HALF + i] = through_clamp(lanes[HALF + i], 1.0, d_products[i] * lanes[i]);
            }
        }
    }

    /// 4. The products go through the head's two hidden layers.
    fn hidden_layers(&mut self, inputs: &Inputs) {
        let Values { products, hidden: [first, second], .. } = &mut self.values;
        let parameters = inputs.weights.values;
        inputs.head.layers[0].apply::<FUSED>(parameters, products, (0.0, HIDDEN_MAX), first);
        inputs.head.layers[1].apply::<FUSED>(parameters, first, (0.0, HIDDEN_MAX), second);
    }

    fn hidden_layers_back(&mut self, inputs: &Inputs, gradient: &mut [f32]) {
        let Values { products, hidden: [first, second], .. } = &self.values;
        let Values { products: d_products, hidden: [d_first, d_second], .. } = &mut self.gradients;
        let layers = inputs.head.layers;
        back_through_clamp(second, HIDDEN_MAX, d_second);
        inputs.weights.backward_layer(layers[1], first, d_second, gradient, d_first);
        back_through_clamp(first, HIDDEN_MAX, d_first);
        inputs.weights.backward_layer(layers[0], products, d_first, gradient, d_products);
    }

    /// 5. The last hidden layer is summed to one number. It is too narrow for a matrix product.
    fn output(&mut self, inputs: &Inputs) {
        let Values { hidden: [_, last], outputs, .. } = &mut self.values;
        let weights = inputs.head.layers[2].weights.of(inputs.weights.values);
        let bias = inputs.head.layers[2].bias.of(inputs.weights.values)[0];
        for (output, row) in outputs.iter_mut().zip(last.chunks_exact(HIDDEN[1])) {
            *output =
                row.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>() + bias;
        }
    }

    fn output_back(&mut self, inputs: &Inputs, gradient: &mut [f32]) {
        let Values { hidden: [_, d_last], outputs: d_outputs, .. } = &mut self.gradients;
        let layer = inputs.head.layers[2];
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
