//! Turning gradients into steps: Muon for matrices, and Adam for vectors.
//!
//! Muon steps along the momentum with all its singular values set to about 1, so rare directions
//! are learned as fast as common ones. On matrices this small that costs next to nothing.

use rayon::prelude::*;

use crate::eval::{
    layout::{Layout, Tensor},
    matrix::{self, FUSED},
};

const MOMENTUM: f32 = 0.95;
const VARIANCE_DECAY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.02;
/// The root mean square of a typical Adam step, which Muon's are scaled to.
const STEP_SIZE: f32 = 0.2;

/// The parameters, and the running moments of their gradients.
pub(super) struct Optimiser {
    pub layout: Layout,
    pub parameters: Vec<f32>,
    pub momentum: Vec<f32>,
    pub variance: Vec<f32>,
    pub steps: u64,
}

impl Optimiser {
    pub fn new(layout: Layout, parameters: Vec<f32>) -> Self {
        Self {
            parameters,
            momentum: vec![0.0; layout.size],
            variance: vec![0.0; layout.size],
            steps: 0,
            layout,
        }
    }

    pub fn step(&mut self, gradient: &[f32], rate: f32) {
        self.steps += 1;
        let moments = self.momentum.iter_mut().zip(&mut self.variance);
        for ((momentum, variance), gradient) in moments.zip(gradient) {
            *momentum += (1.0 - MOMENTUM) * (gradient - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (gradient * gradient - *variance);
        }
        // A head that has had no samples, or a layer that is settled, is left as it is.
        let has_gradient = |tensor: &Tensor| tensor.of(gradient).iter().any(|&value| value != 0.0);
        let tensors: Vec<Tensor> = self.layout.tensors().filter(has_gradient).collect();
        let direction = |&tensor: &Tensor| match (tensor.rows, tensor.cols) {
            (1, _) | (_, 1) => self.adam(tensor),
            _ => self.muon(tensor, gradient),
        };
        let directions: Vec<Vec<f32>> = tensors.par_iter().map(direction).collect();
        for (tensor, directions) in tensors.into_iter().zip(directions) {
            let decay = if tensor.rows > 1 { WEIGHT_DECAY } else { 0.0 };
            let parameters = tensor.of_mut(&mut self.parameters);
            for (parameter, direction) in parameters.iter_mut().zip(directions) {
                let moved = *parameter - rate * (direction + decay * *parameter);
                *parameter = moved.clamp(-tensor.limit, tensor.limit);
            }
        }
    }

    fn adam(&self, tensor: Tensor) -> Vec<f32> {
        // The moments start at zero, which makes them too small at first.
        let [momentum_bias, variance_bias] =
            [MOMENTUM, VARIANCE_DECAY].map(|decay| 1.0 - decay.powf(self.steps as f32));
        let moments = tensor.of(&self.momentum).iter().zip(tensor.of(&self.variance));
        moments.map(|(m, v)| m / momentum_bias / ((v / variance_bias).sqrt() + 1e-8)).collect()
    }

    fn muon(&self, tensor: Tensor, gradient: &[f32]) -> Vec<f32> {
        let pairs = tensor.of(&self.momentum).iter().zip(tensor.of(gradient));
        let ahead = pairs.map(|(m, g)| MOMENTUM * m + (1.0 - MOMENTUM) * g).collect();
        let scale = STEP_SIZE * (tensor.rows.max(tensor.cols) as f32).sqrt();
        orthogonalise(ahead, tensor.cols).into_iter().map(|value| value * scale).collect()
    }
}

/// Pushes every singular value towards 1, by five Newton-Schulz steps with Keller Jordan's quintic.
fn orthogonalise(mut x: Vec<f32>, cols: usize) -> Vec<f32> {
    let norm = x.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-20);
    x.iter_mut().for_each(|value| *value /= norm);
    let scaled = |values: &[f32], factor: f32| {
        values.iter().map(|value| value * factor).collect::<Vec<f32>>()
    };
    for _ in 0..5 {
        let mut gram = vec![0.0; cols * cols];
        matrix::add_transposed_product(&x, &x, cols, &mut gram);
        let mut polynomial = scaled(&gram, -4.775);
        matrix::add_product::<FUSED>(&scaled(&gram, 2.0315), &gram, cols, &mut polynomial);
        let mut next = scaled(&x, 3.4445);
        matrix::add_product::<FUSED>(&x, &polynomial, cols, &mut next);
        x = next;
    }
    x
}
