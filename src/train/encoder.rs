//! The encoder's share of a training step. It runs once for each pattern, not for each sample.

use rayon::prelude::*;

use super::weights::{Weights, through_clamp};
use crate::eval::{
    layout::{EMBEDDING, ENCODER, ENCODER_LAYERS},
    matrix::{FUSED, LINEAR, RELU},
    pattern::{FEATURES, PATTERNS, Patterns},
};

/// Patterns in one parallel job.
const CHUNK: usize = 192;

pub(super) struct Encoder {
    features: Vec<f32>,
    hidden: Vec<f32>,
    pub embeddings: Vec<f32>,
}

impl Encoder {
    pub fn new() -> Self {
        Self {
            features: Patterns::get().features(),
            hidden: vec![0.0; PATTERNS * ENCODER],
            embeddings: vec![0.0; PATTERNS * EMBEDDING],
        }
    }

    pub fn forward(&mut self, parameters: &[f32]) {
        let outputs = self
            .hidden
            .par_chunks_mut(CHUNK * ENCODER)
            .zip(self.embeddings.par_chunks_mut(CHUNK * EMBEDDING));
        self.features.par_chunks(CHUNK * FEATURES).zip(outputs).for_each(
            |(features, (hidden, embeddings))| {
                ENCODER_LAYERS[0].apply::<FUSED>(parameters, features, RELU, hidden);
                ENCODER_LAYERS[1].apply::<FUSED>(parameters, hidden, LINEAR, embeddings);
            },
        );
    }

    /// Adds to `gradient` what every `parts`-th chunk of patterns, from chunk `part`, contributes.
    pub fn backward(
        &self,
        weights: &Weights,
        d_embeddings: &[f32],
        (part, parts): (usize, usize),
        gradient: &mut [f32],
    ) {
        let mut d_hidden = vec![0.0; CHUNK * ENCODER];
        let outputs =
            self.hidden.chunks(CHUNK * ENCODER).zip(d_embeddings.chunks(CHUNK * EMBEDDING));
        for (features, (hidden, d_output)) in
            self.features.chunks(CHUNK * FEATURES).zip(outputs).skip(part).step_by(parts)
        {
            let d_hidden = &mut d_hidden[..hidden.len()];
            weights.backward_layer(ENCODER_LAYERS[1], hidden, d_output, gradient, d_hidden);
            d_hidden
                .iter_mut()
                .zip(hidden)
                .for_each(|(d, &value)| *d = through_clamp(value, RELU.1, *d));
            weights.backward_layer(ENCODER_LAYERS[0], features, d_hidden, gradient, &mut []);
        }
    }
}
