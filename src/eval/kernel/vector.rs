//! The kernels in vector code, written once for every instruction set.
//!
//! A CPU's features reach only what is inlined into a `kernel!`. If `cargo bench evaluation` slows
//! down severalfold, some function here has lost its `inline(always)`.

use bytemuck::cast;
use fearless_simd::{Simd, i16x16, i32x8, prelude::*};

use super::{Accumulator, Change, Lanes, Outputs, Tile};
use crate::eval::{
    head::Head,
    layout::{LANE_ONE, LANES, LATER_SHIFT},
};

/// The vectors in one row, and in half of one.
const VECTORS: usize = LANES / 16;
const HALF: usize = VECTORS / 2;

/// The two steps that each instruction set does in its own way.
pub(super) trait Instructions: Simd {
    /// For 32 pairs of lanes, `(first * second + 2^14) >> 15` as a byte, or 0 if that is negative.
    fn multiply_to_bytes(self, first: [i16x16<Self>; 2], second: [i16x16<Self>; 2]) -> [u8; 32];

    /// For each of eight outputs, the sum of eight inputs times that output's weights. Each of
    /// `inputs` is four bytes from 0 to 127, and has one of the `tiles`.
    fn weigh_bytes(self, inputs: &[i32; 2], tiles: [&Tile; 2]) -> i32x8<Self>;
}

#[inline(always)]
pub(super) fn advance<S: Simd>(simd: S, parent: &Accumulator, change: &Change) -> Accumulator {
    let mut child = Accumulator([Lanes([0; LANES]); 2]);
    for (view, lanes) in child.0.iter_mut().enumerate() {
        for (index, vector) in lanes.0.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            *vector = (parent, change).vector(simd, view, index).into();
        }
    }
    child
}

#[inline(always)]
pub(super) fn evaluate<S: Instructions>(
    simd: S,
    accumulator: &Accumulator,
    forced: &Lanes,
    head: &Head,
) -> Outputs {
    output(simd, &products(simd, accumulator, forced), head)
}

#[inline(always)]
pub(super) fn evaluate_child<S: Instructions>(
    simd: S,
    parent: &Accumulator,
    change: &Change,
    forced: &Lanes,
    head: &Head,
) -> Outputs {
    output(simd, &products(simd, (parent, change), forced), head)
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes, index: usize) -> i16x16<S> {
    lanes.0.as_chunks::<16>().0[index].simd_into(simd)
}

/// The two views of a position: stored, or worked out on the way from a parent and a change.
trait Views: Copy {
    fn vector<S: Simd>(self, simd: S, view: usize, index: usize) -> i16x16<S>;
}

impl Views for &Accumulator {
    #[inline(always)]
    fn vector<S: Simd>(self, simd: S, view: usize, index: usize) -> i16x16<S> {
        load(simd, &self.0[view], index)
    }
}

impl Views for (&Accumulator, &Change<'_>) {
    #[inline(always)]
    fn vector<S: Simd>(self, simd: S, view: usize, index: usize) -> i16x16<S> {
        let (parent, change) = self;
        parent.vector(simd, 1 - view, index) - load(simd, change.removed[view], index)
            + load(simd, change.added[view], index)
    }
}

/// Each view's two halves, clamped and multiplied together, as bytes in groups of four.
#[inline(always)]
fn products<S: Instructions>(simd: S, views: impl Views, forced: &Lanes) -> [i32; LANES / 4] {
    const { assert!(HALF == 4) };
    // Written out, because a loop here is not unrolled and spends its time on indices.
    cast([
        some_products::<S, 0>(simd, views, forced),
        some_products::<S, 2>(simd, views, forced),
        some_products::<S, 4>(simd, views, forced),
        some_products::<S, 6>(simd, views, forced),
    ])
}

/// The products of vector number `FROM` of all the first halves, and of the next.
#[inline(always)]
fn some_products<S: Instructions, const FROM: usize>(
    simd: S,
    views: impl Views,
    forced: &Lanes,
) -> [u8; 32] {
    let zero = i16x16::splat(simd, 0);
    let one = i16x16::splat(simd, LANE_ONE);
    let view = FROM / HALF;
    let mut first = [zero; 2];
    let mut second = [zero; 2];
    for part in 0..2 {
        let index = FROM % HALF + part;
        let sum = views.vector(simd, view, index) + load(simd, forced, FROM + part);
        first[part] = sum.max(zero).min(one) << 4;
        // A negative second factor gives a negative product, which becomes zero anyway.
        second[part] = views.vector(simd, view, HALF + index).min(one);
    }
    simd.multiply_to_bytes(first, second)
}

/// Sixteen sums, clamped to 0..=32767.
#[inline(always)]
fn activate<S: Simd>(low: i32x8<S>, high: i32x8<S>) -> i16x16<S> {
    low.saturating_narrow(high).max(0)
}

/// The head's three layers.
#[inline(always)]
fn output<S: Instructions>(simd: S, products: &[i32; LANES / 4], head: &Head) -> Outputs {
    let [low, high]: [[i32; 8]; 2] = cast(head.first_bias);
    let mut first: [i32x8<S>; 2] = [low.simd_into(simd), high.simd_into(simd)];
    // Kept in memory, an input reaches every lane by one load; from a register it takes shuffles.
    let inputs = std::hint::black_box(products).as_chunks::<8>().0;
    // The inner loops are short enough to be unrolled.
    for (inputs, tiles) in inputs.iter().zip(head.first.as_chunks::<8>().0) {
        for (inputs, [even, odd]) in inputs.as_chunks::<2>().0.iter().zip(tiles.as_chunks::<2>().0)
        {
            for (half, sum) in first.iter_mut().enumerate() {
                *sum += simd.weigh_bytes(inputs, [&even[half], &odd[half]]);
            }
        }
    }

    let mut second = [i32x8::splat(simd, 0); 4];
    for (sum, &bias) in second.iter_mut().zip(head.second_bias.as_chunks::<8>().0) {
        *sum = bias.simd_into(simd);
    }
    let pairs: [i32; 8] = cast::<[i16; 16], _>(activate(first[0], first[1]).into());
    for (pair, weights) in pairs.into_iter().zip(&head.second) {
        let inputs: i16x16<S> = i32x8::splat(simd, pair).bitcast();
        for (sum, &weights) in second.iter_mut().zip(weights.as_flattened().as_chunks::<16>().0) {
            *sum += inputs.pairwise_dot_product(weights);
        }
    }

    let mut totals = [i32x8::splat(simd, 0); 2];
    for (part, &[low, high]) in second.as_chunks::<2>().0.iter().enumerate() {
        let inputs = activate(low >> LATER_SHIFT as u32, high >> LATER_SHIFT as u32);
        for (total, weights) in totals.iter_mut().zip(&head.outputs) {
            *total += inputs.pairwise_dot_product(weights.as_chunks::<16>().0[part]);
        }
    }
    [totals[0].reduce_sum(), totals[1].reduce_sum()]
}
