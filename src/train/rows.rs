//! The rows' share of a training step. A batch has the same pattern on the same board many times
//! over, so its row is worked out once, and the gradients of all its uses go back together.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::{
    sample::Batch,
    weights::{Weights, add_rows},
};
use crate::{
    eval::{
        layout::{LANES, RUNS},
        matrix::{self, FUSED},
        pattern::PATTERNS,
    },
    platform::prefetch,
};

/// Patterns at a time: few enough to stay in the cache.
const CHUNK: usize = 24;
/// How many uses ahead a gradient is fetched from memory.
const LOOKAHEAD: usize = 6;

/// A value for each lane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [f32; LANES]);

impl Row {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        add_rows(&other.0, &mut self.0);
    }
}

/// What the rows of one sample add up to: the mover's view, its opponent's, and the forced row.
pub(super) type Sums = [Row; 3];

/// One pattern's part in one of the [`Sums`] of a batch.
#[derive(Clone, Copy)]
struct Use {
    pattern: u16,
    /// Counted through the whole batch.
    sum: u32,
}

/// The rows of one board, or of one destination.
#[derive(Default)]
struct Run {
    /// Sorted by pattern.
    uses: Vec<Use>,
    /// Each pattern that is used, and its row.
    patterns: Vec<u16>,
    rows: Vec<Row>,
    /// Where each pattern is among those.
    places: Vec<u16>,
}

/// The rows that one batch needs.
#[derive(Default)]
pub(super) struct Rows([Run; RUNS]);

impl Rows {
    pub fn forward(&mut self, weights: &Weights, embeddings: &[f32], batch: &Batch) {
        self.list_uses(batch);
        let width = weights.layout.shape.embedding;
        self.0.par_iter_mut().enumerate().for_each(|(number, run)| {
            run.list_patterns();
            let projection = weights.layout.projection(number).of(weights.values);
            let chunks = (run.patterns.par_chunks(CHUNK), run.rows.par_chunks_mut(CHUNK));
            chunks.into_par_iter().for_each_init(Vec::new, |input, (patterns, rows)| {
                look_up(embeddings, width, patterns, input);
                bytemuck::fill_zeroes(rows);
                matrix::add_product::<FUSED>(input, projection, LANES, cast_slice_mut(rows));
            });
        });
    }

    fn list_uses(&mut self, batch: &Batch) {
        self.0.iter_mut().for_each(|run| run.uses.clear());
        for (place, sample) in batch.samples() {
            let first_sum = 3 * place as u32;
            for (sum, view) in (first_sum..).zip(sample.views()) {
                for (run, pattern) in self.0.iter_mut().zip(view) {
                    run.uses.push(Use { pattern, sum });
                }
            }
            let (run, pattern) = sample.forced_row();
            self.0[run].uses.push(Use { pattern, sum: first_sum + 2 });
        }
    }

    /// The row of a `pattern` that the batch has in this `run`.
    #[inline(always)]
    pub fn get(&self, run: usize, pattern: u16) -> &Row {
        let run = &self.0[run];
        &run.rows[usize::from(run.places[usize::from(pattern)])]
    }

    /// Adds to `gradient` and `d_embeddings` what one of so many `threads` has for its share.
    pub fn backward(
        &self,
        weights: &Weights,
        embeddings: &[f32],
        d_sums: &[Sums],
        (thread, threads): (usize, usize),
        gradient: &mut [f32],
        d_embeddings: &mut [f32],
    ) {
        let width = weights.layout.shape.embedding;
        let mut input = Vec::new();
        let mut d_input = Vec::new();
        let mut d_rows = Vec::new();
        for (number, run) in self.0.iter().enumerate() {
            let projection = weights.layout.projection(number);
            for patterns in run.patterns.chunks(CHUNK).skip(thread).step_by(threads) {
                run.gather(d_sums.as_flattened(), patterns, &mut d_rows);
                look_up(embeddings, width, patterns, &mut input);
                d_input.resize(input.len(), 0.0);
                weights.backward(projection, &input, cast_slice(&d_rows), gradient, &mut d_input);
                for (&pattern, d_input) in patterns.iter().zip(d_input.chunks_exact(width)) {
                    add_rows(d_input, &mut d_embeddings[usize::from(pattern) * width..][..width]);
                }
            }
        }
    }
}

impl Run {
    fn list_patterns(&mut self) {
        self.uses.sort_unstable_by_key(|one| one.pattern);
        self.patterns.clear();
        self.patterns.extend(self.uses.iter().map(|one| one.pattern));
        self.patterns.dedup();
        self.rows.resize(self.patterns.len(), Row::zeroed());
        self.places.resize(PATTERNS, 0);
        for (place, &pattern) in (0..).zip(&self.patterns) {
            self.places[usize::from(pattern)] = place;
        }
    }

    /// The gradient of the row of each of `patterns`, which follow each other among those used.
    fn gather(&self, d_sums: &[Row], patterns: &[u16], d_rows: &mut Vec<Row>) {
        d_rows.clear();
        let mut next = self.uses.partition_point(|one| one.pattern < patterns[0]);
        for &pattern in patterns {
            let mut d_row = Row::zeroed();
            while let Some(one) = self.uses.get(next).filter(|one| one.pattern == pattern) {
                if let Some(later) = self.uses.get(next + LOOKAHEAD) {
                    d_sums[later.sum as usize].0.iter().step_by(16).for_each(prefetch);
                }
                d_row.add(&d_sums[one.sum as usize]);
                next += 1;
            }
            d_rows.push(d_row);
        }
    }
}

/// Makes `input` the embeddings of `patterns`, which have this `width`.
fn look_up(embeddings: &[f32], width: usize, patterns: &[u16], input: &mut Vec<f32>) {
    input.clear();
    for &pattern in patterns {
        input.extend_from_slice(&embeddings[usize::from(pattern) * width..][..width]);
    }
}
