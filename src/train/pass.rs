//! A few samples through the network and back: the loss, and its gradient.

use std::ops::Range;

use super::{
    sample::{Images, Sample},
    weights::{Weights, add_rows, through_clamp},
};
use crate::eval::{
    layout::{BOARDS, EMBEDDING, FORCED, HIDDEN, HIDDEN_MAX, HeadLayout, LANES},
    matrix::{self, FUSED},
    sigmoid,
};

/// The most samples in one pass.
pub(super) const CHUNK: usize = 96;
const HALF: usize = LANES / 2;

/// All that a pass reads.
pub(super) struct Model<'a> {
    pub weights: &'a Weights<'a>,
    pub embeddings: &'a [f32],
    pub images: &'a Images,
}

/// The values between the layers, or their gradients, with a row for each sample. `boards` and
/// `lanes` have two rows: the mover's view, then its opponent's.
#[derive(Default)]
struct Values {
    boards: Vec<f32>,
    lanes: Vec<f32>,
    forced_board: Vec<f32>,
    forced: Vec<f32>,
    products: Vec<f32>,
    hidden: [Vec<f32>; 2],
}

impl Values {
    fn resize(&mut self, samples: usize) {
        self.boards.resize(samples * 2 * 9 * EMBEDDING, 0.0);
        self.lanes.resize(samples * 2 * LANES, 0.0);
        self.forced_board.resize(samples * EMBEDDING, 0.0);
        self.forced.resize(samples * LANES, 0.0);
        self.products.resize(samples * LANES, 0.0);
        self.hidden
            .iter_mut()
            .zip(HIDDEN)
            .for_each(|(values, width)| values.resize(samples * width, 0.0));
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Pass {
    values: Values,
    gradients: Values,
    /// The log-odds that the network gave each sample.
    pub outputs: Vec<f32>,
}

/// The patterns behind each row of `boards`.
fn board_patterns(samples: &[Sample], images: &Images) -> impl Iterator<Item = usize> {
    samples
        .iter()
        .flat_map(|s| [s.patterns, s.patterns.map(|pattern| images.flipped(pattern))])
        .flatten()
        .map(usize::from)
}

/// Each run of samples that must play in the same place, with that place.
fn runs(samples: &[Sample]) -> impl Iterator<Item = (usize, Range<usize>)> {
    samples.chunk_by(|a, b| a.target == b.target).scan(0, |end, run| {
        *end += run.len();
        Some((run[0].target.into(), *end - run.len()..*end))
    })
}

fn rows(range: &Range<usize>, width: usize) -> Range<usize> {
    range.start * width..range.end * width
}

impl Pass {
    /// The summed squared error. It is quickest if `samples` are sorted by target.
    pub fn forward(&mut self, model: &Model, head: HeadLayout, samples: &[Sample]) -> f64 {
        let (parameters, v) = (model.weights.values, &mut self.values);
        v.resize(samples.len());
        let embeddings = model.embeddings.as_chunks::<EMBEDDING>().0;
        for (row, pattern) in
            v.boards.as_chunks_mut().0.iter_mut().zip(board_patterns(samples, model.images))
        {
            *row = embeddings[pattern];
        }
        for (row, sample) in v.forced_board.as_chunks_mut().0.iter_mut().zip(samples) {
            *row = embeddings[usize::from(sample.forced_pattern())];
        }

        v.lanes
            .chunks_exact_mut(LANES)
            .for_each(|row| row.copy_from_slice(head.lanes.of(parameters)));
        matrix::add_product::<FUSED>(&v.boards, BOARDS.of(parameters), LANES, &mut v.lanes);
        v.forced.fill(0.0);
        for (target, run) in runs(samples) {
            let (input, out) =
                (&v.forced_board[rows(&run, EMBEDDING)], &mut v.forced[rows(&run, LANES)]);
            matrix::add_product::<FUSED>(input, FORCED.block(target).of(parameters), LANES, out);
        }
        let halves =
            v.forced.as_chunks::<HALF>().0.iter().zip(v.products.as_chunks_mut::<HALF>().0);
        for (lanes, (forced, products)) in v.lanes.as_chunks_mut::<LANES>().0.iter_mut().zip(halves)
        {
            for i in 0..HALF {
                lanes[i] = (lanes[i] + forced[i]).clamp(0.0, 1.0);
                lanes[HALF + i] = lanes[HALF + i].clamp(0.0, 1.0);
                products[i] = lanes[i] * lanes[HALF + i];
            }
        }

        let ([first, second], [_, _, output]) = (&mut v.hidden, head.layers);
        head.layers[0].apply::<FUSED>(parameters, &v.products, (0.0, HIDDEN_MAX), first);
        head.layers[1].apply::<FUSED>(parameters, first, (0.0, HIDDEN_MAX), second);
        let dot = |row: &[f32]| {
            row.iter().zip(output.weights.of(parameters)).map(|(a, b)| a * b).sum::<f32>()
        };
        self.outputs.clear();
        self.outputs.extend(
            second.chunks_exact(HIDDEN[1]).map(|row| dot(row) + output.bias.of(parameters)[0]),
        );
        self.outputs
            .iter()
            .zip(samples)
            .map(|(&y, sample)| f64::from(sigmoid(y) - sample.points()).powi(2))
            .sum()
    }

    /// Adds the gradient of the last [`Self::forward`] to `gradient` and `d_embeddings`.
    pub fn backward(
        &mut self,
        model: &Model,
        head: HeadLayout,
        samples: &[Sample],
        gradient: &mut [f32],
        d_embeddings: &mut [f32],
    ) {
        let (weights, v, d) = (model.weights, &self.values, &mut self.gradients);
        d.resize(samples.len());
        let ([d_first, d_second], [_, _, output]) = (&mut d.hidden, head.layers);
        let last_rows =
            v.hidden[1].chunks_exact(HIDDEN[1]).zip(d_second.chunks_exact_mut(HIDDEN[1]));
        for ((&y, sample), (row, d_row)) in self.outputs.iter().zip(samples).zip(last_rows) {
            let points = sigmoid(y);
            let d_y = 2.0 * (points - sample.points()) * points * (1.0 - points);
            output.bias.of_mut(gradient)[0] += d_y;
            output
                .weights
                .of_mut(gradient)
                .iter_mut()
                .zip(row)
                .for_each(|(sum, value)| *sum += d_y * value);
            for ((d, &value), weight) in
                d_row.iter_mut().zip(row).zip(output.weights.of(weights.values))
            {
                *d = through_clamp(value, HIDDEN_MAX, d_y * weight);
            }
        }
        weights.backward_layer(head.layers[1], &v.hidden[0], d_second, gradient, d_first);
        d_first
            .iter_mut()
            .zip(&v.hidden[0])
            .for_each(|(d, &value)| *d = through_clamp(value, HIDDEN_MAX, *d));
        weights.backward_layer(head.layers[0], &v.products, d_first, gradient, &mut d.products);

        let views = v.lanes.as_chunks::<LANES>().0.iter().zip(d.lanes.as_chunks_mut::<LANES>().0);
        let halves =
            d.products.as_chunks::<HALF>().0.iter().zip(d.forced.as_chunks_mut::<HALF>().0);
        for ((lanes, d_lanes), (d_products, d_forced)) in views.zip(halves) {
            for i in 0..HALF {
                d_forced[i] = through_clamp(lanes[i], 1.0, d_products[i] * lanes[HALF + i]);
                d_lanes[i] = d_forced[i];
                d_lanes[HALF + i] = through_clamp(lanes[HALF + i], 1.0, d_products[i] * lanes[i]);
            }
        }
        add_rows(&d.lanes, head.lanes.of_mut(gradient));
        weights.backward(BOARDS, &v.boards, &d.lanes, gradient, &mut d.boards);
        for (target, run) in runs(samples) {
            let (narrow, wide) = (rows(&run, EMBEDDING), rows(&run, LANES));
            let (input, d_input) = (&v.forced_board[narrow.clone()], &mut d.forced_board[narrow]);
            weights.backward(FORCED.block(target), input, &d.forced[wide], gradient, d_input);
        }

        let d_embeddings = d_embeddings.as_chunks_mut::<EMBEDDING>().0;
        let patterns = board_patterns(samples, model.images)
            .chain(samples.iter().map(|s| s.forced_pattern().into()));
        let d_rows = d.boards.as_chunks::<EMBEDDING>().0.iter().chain(d.forced_board.as_chunks().0);
        patterns
            .zip(d_rows)
            .for_each(|(pattern, d_row)| add_rows(d_row, &mut d_embeddings[pattern]));
    }
}
