//! Bringing the weights to the values that a network's file will have, at little cost in loss.

use super::Schedule;
use crate::eval::layout::{Layout, Tensor};

/// The share of a run in which the heads' first layers are [settled](settle_heads).
pub(super) const SETTLED_SHARE: f32 = 0.1;
/// One, in the steps of a matrix of the encoder or the rows. Finer ones teach nothing more, and
/// make the compressed network over a quarter larger.
const COARSE_ONE: f32 = 512.0;

/// Rounds the heads' first layers, which have only eight bits, and takes away their gradient. So
/// they stay as they are, and the rest of the network learns to make up for the rounding.
pub(super) fn settle_heads(layout: &Layout, parameters: &mut [f32], gradient: &mut [f32]) {
    for tensor in layout.heads.map(|head| head.layers[0].weights) {
        round(tensor, tensor.one, parameters);
        tensor.of_mut(gradient).fill(0.0);
    }
}

/// Whether a run moves the weights by many coarse steps. Rounding would undo a gentler one.
pub(super) fn is_worth_coarsening(schedule: &Schedule) -> bool {
    schedule.steps as f32 * schedule.rate >= 1.0
}

/// Rounds the matrices that a file could hold more finely than they need.
pub(super) fn coarsen(layout: &Layout, parameters: &mut [f32]) {
    for tensor in layout.tensors().filter(|tensor| tensor.rows > 1 && tensor.one > COARSE_ONE) {
        round(tensor, COARSE_ONE, parameters);
    }
}

fn round(tensor: Tensor, one: f32, parameters: &mut [f32]) {
    tensor.of_mut(parameters).iter_mut().for_each(|value| *value = (*value * one).round() / one);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        eval::{Network, WdlModel, layout::Shape},
        train::{optimiser::Optimiser, weights},
    };

    /// The `parameters` as they come back from a network's file.
    fn stored(parameters: &[f32]) -> Vec<f32> {
        Network::quantise(Shape::USUAL, parameters, [WdlModel::UNTRAINED; 2]).to_floats()
    }

    #[test]
    fn a_settled_layer_stays_as_its_file_will_have_it_while_the_rest_learns() {
        let layout = Layout::new(Shape::USUAL);
        let start = weights::random(&layout, &mut fastrand::Rng::with_seed(1));
        let mut optimiser = Optimiser::new(layout.clone(), start.clone());
        optimiser.momentum.fill(1.0);
        let mut gradient = vec![1.0; layout.size];
        settle_heads(&layout, &mut optimiser.parameters, &mut gradient);
        optimiser.step(&gradient, 0.01);
        for [first, second, _] in layout.heads.map(|head| head.layers.map(|layer| layer.weights)) {
            assert_eq!(first.of(&optimiser.parameters), first.of(&stored(&start)));
            assert_ne!(second.of(&optimiser.parameters), second.of(&start));
        }
    }

    #[test]
    fn coarse_weights_are_close_and_take_few_values() {
        let layout = Layout::new(Shape::USUAL);
        let fine = weights::random(&layout, &mut fastrand::Rng::with_seed(2));
        let mut coarse = fine.clone();
        coarsen(&layout, &mut coarse);
        assert!(fine.iter().zip(&coarse).all(|(fine, coarse)| (fine - coarse).abs() < 0.001));
        let [fine, coarse] = [fine, coarse].map(|parameters| {
            let values = stored(&parameters);
            let bits = layout.boards.of(&values).iter().map(|value| value.to_bits());
            bits.collect::<std::collections::HashSet<u32>>().len()
        });
        assert!(fine > 7 * coarse, "{fine} against {coarse}");
    }
}
