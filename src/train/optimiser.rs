//! Turning gradients into steps: Muon for matrices, and Adam for vectors.
//!
//! Muon steps along the momentum with all its singular values set to about 1, so rare directions
//! are learned as fast as common ones. On matrices this small that costs next to nothing.

use rayon::prelude::*;

use crate::eval::{
    layout::{self, PARAMETERS, Tensor},
    matrix::{self, FUSED},
};

const MOMENTUM: f32 = 0.95;
const VARIANCE_DECAY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.02;
/// The root mean square of a typical Adam step, which Muon's are scaled to.
const STEP_SIZE: f32 = 0.2;

/// The parameters, and the running moments of their gradients.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Optimiser {
    pub parameters: Vec<f32>,
    pub momentum: Vec<f32>,
    pub variance: Vec<f32>,
    pub steps: u64,
}

impl Optimiser {
    pub fn new(parameters: Vec<f32>) -> Self {
        Self {
            parameters,
            momentum: vec![0.0; PARAMETERS],
            variance: vec![0.0; PARAMETERS],
            steps: 0,
        }
    }

    pub fn step(&mut self, gradient: &[f32], rate: f32) {
        self.steps += 1;
        for ((momentum, variance), gradient) in
            self.momentum.iter_mut().zip(&mut self.variance).zip(gradient)
        {
            *momentum += (1.0 - MOMENTUM) * (gradient - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (gradient * gradient - *variance);
        }
        // A head that has had no samples is left as it is.
        let tensors: Vec<Tensor> =
            layout::tensors().filter(|t| t.of(gradient).iter().any(|&g| g != 0.0)).collect();
        let directions: Vec<Vec<f32>> =
            tensors.par_iter().map(|&tensor| self.direction(tensor, gradient)).collect();
        for (tensor, direction) in tensors.into_iter().zip(directions) {
            let decay = if tensor.rows > 1 { WEIGHT_DECAY } else { 0.0 };
            for (parameter, direction) in
                tensor.of_mut(&mut self.parameters).iter_mut().zip(direction)
            {
                *parameter = (*parameter - rate * (direction + decay * *parameter))
                    .clamp(-tensor.limit, tensor.limit);
            }
        }
    }

    fn direction(&self, tensor: Tensor, gradient: &[f32]) -> Vec<f32> {
        let momentum = tensor.of(&self.momentum).iter();
        if tensor.rows == 1 || tensor.cols == 1 {
            let unbias = |decay: f32| 1.0 - decay.powf(self.steps as f32);
            let adam = |(m, v): (&f32, &f32)| {
                m / unbias(MOMENTUM) / ((v / unbias(VARIANCE_DECAY)).sqrt() + 1e-8)
            };
            return momentum.zip(tensor.of(&self.variance)).map(adam).collect();
        }
        let ahead =
            momentum.zip(tensor.of(gradient)).map(|(m, g)| MOMENTUM * m + (1.0 - MOMENTUM) * g);
        let scale = STEP_SIZE * (tensor.rows.max(tensor.cols) as f32).sqrt();
        orthogonalise(ahead.collect(), tensor.cols).into_iter().map(|value| value * scale).collect()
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
