//! Keeping the accumulator within its 16 bits. Each parameter has a limit, but a row is their
//! product through several layers, and a lane that is clamped has no gradient to bring it back.

use rayon::prelude::*;

use super::{encoder::Encoder, weights::Weights};
use crate::eval::{
    Network, WdlModel,
    layout::{LANES, Layout, RUNS},
    matrix::{self, FUSED},
};

/// The steps from one [`restrain`] to the next, as it costs about as much as one of them.
pub(super) const INTERVAL: u64 = 50;
/// Ten rows of this size and a head's start, of at most 8, stay under the 64 that a lane can hold.
/// The built-in network's rows reach 2.
const LIMIT: f32 = 5.5;
/// What a lane over the limit is brought back to.
const TARGET: f32 = 5.0;
/// Patterns at a time: few enough to stay in the cache.
const CHUNK: usize = 24;

/// Scales down each lane of each run of rows that is over the limit, as a file would have it.
pub(super) fn restrain(layout: &Layout, parameters: &mut [f32], encoder: &mut Encoder) {
    // Rounding may leave a lane over the limit still.
    loop {
        let peaks = peaks(layout, parameters, encoder);
        if !peaks.as_flattened().iter().any(|&peak| peak > LIMIT) {
            return;
        }
        for (run, peaks) in peaks.iter().enumerate() {
            let weights = layout.projection(run).of_mut(parameters).iter_mut();
            for (weight, peak) in weights.zip(peaks.iter().cycle()).filter(|pair| *pair.1 > LIMIT) {
                *weight *= TARGET / peak;
            }
        }
    }
}

/// For each run of rows, how far each lane gets from zero.
fn peaks(layout: &Layout, parameters: &[f32], encoder: &mut Encoder) -> Vec<[f32; LANES]> {
    let stored = Network::quantise(layout.shape, parameters, [WdlModel::UNTRAINED; 2]).to_floats();
    encoder.forward(&Weights::new(layout, &stored));
    let width = layout.shape.embedding;
    let of_run = |run| {
        // The last run is the one row for a free move.
        let used = if run == RUNS - 1 { width } else { encoder.embeddings.len() };
        let mut peaks = [0.0_f32; LANES];
        for input in encoder.embeddings[..used].chunks(CHUNK * width) {
            let rows = &mut [0.0; CHUNK * LANES][..input.len() / width * LANES];
            matrix::add_product::<FUSED>(input, layout.projection(run).of(&stored), LANES, rows);
            for row in rows.chunks_exact(LANES) {
                peaks.iter_mut().zip(row).for_each(|(peak, lane)| *peak = peak.max(lane.abs()));
            }
        }
        peaks
    };
    (0..RUNS).into_par_iter().map(of_run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Evaluator;

    #[test]
    fn only_rows_that_are_too_large_are_changed() {
        let network = Network::embedded();
        let layout = Layout::new(network.shape);
        let mut encoder = Encoder::new(network.shape);
        let mut parameters = network.to_floats();
        restrain(&layout, &mut parameters, &mut encoder);
        assert!(parameters == network.to_floats());

        let can_be_used = |parameters: &[f32]| {
            Evaluator::shared(&Network::quantise(network.shape, parameters, network.draws)).is_ok()
        };
        parameters.iter_mut().for_each(|value| *value *= 30.0);
        assert!(!can_be_used(&parameters));
        restrain(&layout, &mut parameters, &mut encoder);
        assert!(can_be_used(&parameters));
    }
}
