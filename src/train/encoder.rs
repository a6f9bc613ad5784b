//! The encoder's share of a training step. It runs once for each pattern, not for each sample.

use rayon::prelude::*;

use super::weights::{Weights, back_through_clamp};
use crate::eval::{
    layout::Shape,
    matrix::{FUSED, LINEAR, RELU},
    pattern::{FEATURES, PATTERNS, Patterns},
};

/// Patterns in one parallel job.
const CHUNK: usize = 24;
pub(super) const CHUNKS: usize = PATTERNS.div_ceil(CHUNK);

pub(super) struct Encoder {
    shape: Shape,
    features: Vec<f32>,
    hidden: Vec<f32>,
    pub embeddings: Vec<f32>,
}

/// The rows of chunk number `chunk`, in a matrix with `width` numbers for each pattern.
fn rows(matrix: &[f32], chunk: usize, width: usize) -> &[f32] {
    &matrix[chunk * CHUNK * width..PATTERNS.min((chunk + 1) * CHUNK) * width]
}

impl Encoder {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            features: Patterns::get().features(),
            hidden: vec![0.0; PATTERNS * shape.encoder],
            embeddings: vec![0.0; PATTERNS * shape.embedding],
        }
    }

    pub fn forward(&mut self, weights: &Weights) {
        let [first, second] = weights.layout.encoder;
        let features = self.features.par_chunks(CHUNK * FEATURES);
        let hidden = self.hidden.par_chunks_mut(CHUNK * self.shape.encoder);
        let embeddings = self.embeddings.par_chunks_mut(CHUNK * self.shape.embedding);
        (features, hidden, embeddings).into_par_iter().for_each(
            |(features, hidden, embeddings)| {
                first.apply::<FUSED>(weights.values, features, RELU, hidden);
                second.apply::<FUSED>(weights.values, hidden, LINEAR, embeddings);
            },
        );
    }

    /// Adds to `gradient` what these `chunks` of patterns contribute.
    pub fn backward(
        &self,
        weights: &Weights,
        d_embeddings: &[f32],
        chunks: impl Iterator<Item = usize>,
        gradient: &mut [f32],
    ) {
        let [first, second] = weights.layout.encoder;
        let mut d_hidden = vec![0.0; CHUNK * self.shape.encoder];
        for chunk in chunks {
            let features = rows(&self.features, chunk, FEATURES);
            let hidden = rows(&self.hidden, chunk, self.shape.encoder);
            let d_output = rows(d_embeddings, chunk, self.shape.embedding);
            let d_hidden = &mut d_hidden[..hidden.len()];
            weights.backward_layer(second, hidden, d_output, gradient, d_hidden);
            back_through_clamp(hidden, RELU.1, d_hidden);
            weights.backward_layer(first, features, d_hidden, gradient, &mut []);
        }
    }
}
