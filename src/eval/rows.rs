//! Turning a network's encoder into a row of lanes for every pattern on every board.

use super::{
    Network,
    envelope::FormatError,
    kernel::Lanes,
    layout::{LANE_ONE, LANES, Layout},
    matrix::{self, EXACT, LINEAR, RELU},
    pattern::{PATTERNS, Patterns},
};

/// A run of [`PATTERNS`] rows for each board, then one for each board as the forced one, and last
/// the one row for a free move.
pub(super) const ROWS: usize = FREE_MOVE + 1;
pub(super) const FREE_MOVE: usize = 18 * PATTERNS;
/// Patterns at a time: few enough to stay in the cache.
const CHUNK: usize = 48;
/// Adding 1.5 * 2^23 rounds a number to an integer in the low bits, in code that vectorises.
const ROUNDER: f32 = 12_582_912.0;

/// Fills `rows`, unless some lane does not fit in 16 bits.
pub(super) fn generate(network: &Network, rows: &mut [Lanes]) -> Result<(), FormatError> {
    let layout = Layout::new(network.shape);
    let width = layout.shape.embedding;
    let parameters = network.to_floats();
    let embeddings = embed(&layout, &parameters);

    let mut all_fit = true;
    for (run, projection) in rows.chunks_mut(PATTERNS).zip((0..).map(|run| layout.projection(run)))
    {
        for (rows, input) in run.chunks_mut(CHUNK).zip(embeddings.chunks(CHUNK * width)) {
            let input = &input[..rows.len() * width];
            all_fit &= project(input, projection.of(&parameters), rows);
        }
    }
    if all_fit { Ok(()) } else { Err(FormatError::OutOfRange) }
}

/// Turns a chunk of embeddings into rows, and says whether each lane fits in 16 bits.
///
/// A browser optimises a function only between calls, so this loop must stay out of its caller.
#[inline(never)]
fn project(embeddings: &[f32], projection: &[f32], rows: &mut [Lanes]) -> bool {
    let sums = &mut [0.0; CHUNK * LANES][..rows.len() * LANES];
    matrix::add_product::<EXACT>(embeddings, projection, LANES, sums);
    // Any bit above the 16th, of any lane counted up from `i16::MIN`.
    let mut overflow = 0;
    for (row, sums) in rows.iter_mut().zip(sums.as_chunks::<LANES>().0) {
        for (lane, sum) in row.0.iter_mut().zip(sums) {
            let bits = (sum + ROUNDER).to_bits();
            overflow |= bits.wrapping_sub(ROUNDER.to_bits() - 0x8000);
            *lane = bits as i16;
        }
    }
    overflow >> 16 == 0
}

/// The embedding of each pattern, in the units of a lane.
fn embed(layout: &Layout, parameters: &[f32]) -> Vec<f32> {
    let shape = layout.shape;
    let mut embeddings = vec![0.0; PATTERNS * shape.embedding];
    let features = Patterns::get().features(shape.features, CHUNK);
    let outputs = embeddings.chunks_mut(CHUNK * shape.embedding);
    for (features, output) in features.zip(outputs) {
        let hidden = layout.encoder.iter().fold(features, |input, layer| {
            let mut hidden = vec![0.0; output.len() / shape.embedding * shape.encoder];
            layer.apply::<EXACT>(parameters, &input, RELU, &mut hidden);
            hidden
        });
        layout.embedding.apply::<EXACT>(parameters, &hidden, LINEAR, output);
    }
    embeddings.iter_mut().for_each(|value| *value *= f32::from(LANE_ONE));
    embeddings
}
