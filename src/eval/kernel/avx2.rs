//! The kernels in AVX2. Loads are casts of arrays, so none of this is `unsafe`.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::kernel;

use super::{Accumulator, Change, Lanes};
use crate::eval::{
    head::Head,
    layout::{LANE_ONE, LANES, LATER_SHIFT},
};

/// The vectors in one row.
const VECTORS: usize = LANES / 16;

#[inline(always)]
fn load(lanes: &Lanes, vector: usize) -> __m256i {
    cast(lanes.0.as_chunks::<16>().0[vector])
}

#[inline]
#[target_feature(enable = "avx2")]
fn advanced(parent: &Accumulator, change: Change, view: usize, vector: usize) -> __m256i {
    let kept =
        _mm256_sub_epi16(load(&parent.0[1 - view], vector), load(change.removed[view], vector));
    _mm256_add_epi16(kept, load(change.added[view], vector))
}

kernel!(
    #[inline(always)]
    pub(super) fn advance(avx2: Avx2, parent: &Accumulator, change: Change) -> Accumulator {
        let view = |view| {
            Lanes(cast(
                [0, 1, 2, 3, 4, 5, 6, 7].map(|vector| advanced(parent, change, view, vector)),
            ))
        };
        Accumulator([view(0), view(1)])
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn evaluate(
        avx2: Avx2,
        accumulator: &Accumulator,
        forced: &Lanes,
        head: &Head,
    ) -> i32 {
        output(&products(|view, vector| load(&accumulator.0[view], vector), forced), head)
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn evaluate_child(
        avx2: Avx2,
        parent: &Accumulator,
        change: Change,
        forced: &Lanes,
        head: &Head,
    ) -> i32 {
        output(&products(|view, vector| advanced(parent, change, view, vector), forced), head)
    }
);

/// Each view's two halves, clamped and multiplied together, as bytes in groups of four.
#[inline]
#[target_feature(enable = "avx2")]
fn products(lanes: impl Fn(usize, usize) -> __m256i, forced: &Lanes) -> [i32; LANES / 4] {
    const HALF: usize = VECTORS / 2;
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(LANE_ONE));
    let mut bytes = [zero; HALF];
    for (index, bytes) in bytes.iter_mut().enumerate() {
        let mut pair = [zero; 2];
        for (half, product) in pair.iter_mut().enumerate() {
            let (view, vector) = ((2 * index + half) / HALF, (2 * index + half) % HALF);
            let first = _mm256_add_epi16(lanes(view, vector), load(forced, 2 * index + half));
            let first = _mm256_min_epi16(_mm256_max_epi16(first, zero), one);
            // A negative second factor gives a negative product, which packing turns to zero.
            let second = _mm256_min_epi16(lanes(view, HALF + vector), one);
            *product = _mm256_mulhrs_epi16(_mm256_slli_epi16::<4>(first), second);
        }
        *bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(pair[0], pair[1]));
    }
    cast(bytes)
}

/// Sixteen sums, clamped to 0..=32767 and kept in order.
#[inline]
#[target_feature(enable = "avx2")]
fn activate(low: __m256i, high: __m256i) -> __m256i {
    let packed = _mm256_max_epi16(_mm256_packs_epi32(low, high), _mm256_setzero_si256());
    _mm256_permute4x64_epi64::<0b11_01_10_00>(packed)
}

#[inline(never)]
#[target_feature(enable = "avx2")]
fn output(products: &[i32; LANES / 4], head: &Head) -> i32 {
    let ones = _mm256_set1_epi16(1);
    let mut first: [__m256i; 2] = cast(head.first_bias);
    for (inputs, weights) in products.as_chunks::<2>().0.iter().zip(head.first.as_chunks::<2>().0) {
        let weights: [[__m256i; 2]; 2] = cast(*weights);
        for (half, sum) in first.iter_mut().enumerate() {
            let even = _mm256_maddubs_epi16(_mm256_set1_epi32(inputs[0]), weights[0][half]);
            let odd = _mm256_maddubs_epi16(_mm256_set1_epi32(inputs[1]), weights[1][half]);
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_add_epi16(even, odd), ones));
        }
    }

    let mut second: [__m256i; 4] = cast(head.second_bias);
    let pairs: [i32; 8] = cast(activate(first[0], first[1]));
    for (pair, weights) in pairs.into_iter().zip(&head.second) {
        for (sum, weights) in second.iter_mut().zip(cast::<_, [__m256i; 4]>(*weights)) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
        }
    }
    for sum in &mut second {
        *sum = _mm256_srai_epi32::<LATER_SHIFT>(*sum);
    }

    let weights: [__m256i; 2] = cast(head.output);
    let low = _mm256_madd_epi16(activate(second[0], second[1]), weights[0]);
    let high = _mm256_madd_epi16(activate(second[2], second[3]), weights[1]);
    head.output_bias + cast::<_, [i32; 8]>(_mm256_add_epi32(low, high)).iter().sum::<i32>()
}
