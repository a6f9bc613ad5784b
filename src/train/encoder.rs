//! The encoder's share of a training step. It runs once for each pattern, not for each sample.

use rayon::prelude::*;

use super::weights::{Weights, back_through_clamp};
use crate::eval::{
    layout::{Layout, Shape},
    matrix::{FUSED, LINEAR, RELU},
    pattern::{PATTERNS, Patterns},
};

/// Patterns in one parallel job.
const CHUNK: usize = 24;
pub(super) const CHUNKS: usize = PATTERNS.div_ceil(CHUNK);

pub(super) struct Encoder {
    shape: Shape,
    /// For each chunk of patterns: their features, and then the values of each hidden layer.
    chunks: Vec<Vec<Vec<f32>>>,
    pub embeddings: Vec<f32>,
}

impl Encoder {
    pub fn new(shape: Shape) -> Self {
        let stages = |features: Vec<f32>| {
            let hidden = vec![0.0; features.len() / shape.features * shape.encoder];
            [vec![features], vec![hidden; shape.layers]].concat()
        };
        Self {
            shape,
            chunks: Patterns::get().features(shape.features, CHUNK).map(stages).collect(),
            embeddings: vec![0.0; PATTERNS * shape.embedding],
        }
    }

    pub fn forward(&mut self, Weights { layout, values, .. }: &Weights) {
        let embeddings = self.embeddings.par_chunks_mut(CHUNK * self.shape.embedding);
        (&mut self.chunks, embeddings).into_par_iter().for_each(|(stages, embeddings)| {
            for (number, layer) in layout.encoder.iter().enumerate() {
                let (done, rest) = stages.split_at_mut(number + 1);
                layer.apply::<FUSED>(values, &done[number], RELU, &mut rest[0]);
            }
            layout.embedding.apply::<FUSED>(values, &stages[self.shape.layers], LINEAR, embeddings);
        });
    }

    /// Adds to `gradient` what these `chunks` of patterns contribute.
    pub fn backward(
        &self,
        weights: &Weights,
        d_embeddings: &[f32],
        chunks: impl Iterator<Item = usize>,
        gradient: &mut [f32],
    ) {
        let Layout { encoder, embedding, .. } = weights.layout;
        let d_embeddings: Vec<&[f32]> = d_embeddings.chunks(CHUNK * self.shape.embedding).collect();
        for chunk in chunks {
            let (features, hidden) = (&self.chunks[chunk][0], &self.chunks[chunk][1..]);
            let mut d_output = d_embeddings[chunk].to_vec();
            let readers = encoder[1..].iter().chain([embedding]);
            for (&layer, input) in readers.rev().zip(hidden.iter().rev()) {
                let mut d_input = vec![0.0; input.len()];
                weights.backward_layer(layer, input, &d_output, gradient, &mut d_input);
                back_through_clamp(input, RELU.1, &mut d_input);
                d_output = d_input;
            }
            weights.backward_layer(encoder[0], features, &d_output, gradient, &mut []);
        }
    }
}
