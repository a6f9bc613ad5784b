//! The kernels for x86-64 with AVX-512 and its dot products, where a vector holds a whole layer.

use std::{arch::x86_64::*, hint::black_box};

use bytemuck::cast;
use fearless_simd::{Avx512, Level, kernel};

use super::{Accumulator, Change, Lanes, Outputs};
use crate::eval::{
    head::Head,
    layout::{LANE_ONE, LANES, LATER_SHIFT},
};

/// The vectors of one row: two for each half.
type Row = [__m512i; LANES / 32];

pub(super) fn detect() -> Option<Avx512> {
    Level::new().as_avx512()
}

#[inline(always)]
fn load(lanes: &Lanes) -> Row {
    cast(lanes.0)
}

kernel!(
    #[inline(always)]
    pub(super) fn advance(simd: Avx512, parent: &Accumulator, change: &Change) -> Accumulator {
        let (own, other) = (view(simd, parent, change, 0), view(simd, parent, change, 1));
        Accumulator([Lanes(cast(own)), Lanes(cast(other))])
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn evaluate(
        simd: Avx512,
        sums: &Accumulator,
        forced: &Lanes,
        head: &Head,
    ) -> Outputs {
        output(simd, products(simd, [load(&sums.0[0]), load(&sums.0[1])], forced), head)
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn evaluate_child(
        simd: Avx512,
        parent: &Accumulator,
        change: &Change,
        forced: &Lanes,
        head: &Head,
    ) -> Outputs {
        let views = [view(simd, parent, change, 0), view(simd, parent, change, 1)];
        output(simd, products(simd, views, forced), head)
    }
);

kernel!(
    /// One of the child's two views.
    #[inline(always)]
    fn view(simd: Avx512, parent: &Accumulator, change: &Change, view: usize) -> Row {
        let mut sums = load(&parent.0[1 - view]);
        let (removed, added) = (load(change.removed[view]), load(change.added[view]));
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = _mm512_add_epi16(_mm512_sub_epi16(*sum, removed[index]), added[index]);
        }
        sums
    }
);

kernel!(
    /// Each view's two halves, clamped and multiplied together, as bytes in groups of four.
    #[inline(always)]
    fn products(simd: Avx512, views: [Row; 2], forced: &Lanes) -> [i32; LANES / 4] {
        let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(LANE_ONE));
        let forced = load(forced);
        let mut words = [zero; 4];
        for (index, product) in words.iter_mut().enumerate() {
            let (view, part) = (views[index / 2], index % 2);
            let sum = _mm512_add_epi16(view[part], forced[index]);
            let first = _mm512_slli_epi16::<4>(_mm512_min_epi16(_mm512_max_epi16(sum, zero), one));
            // A negative second factor gives a negative product, which becomes zero anyway.
            *product = _mm512_mulhrs_epi16(first, _mm512_min_epi16(view[2 + part], one));
        }
        cast([
            in_order(simd, _mm512_packus_epi16(words[0], words[1])),
            in_order(simd, _mm512_packus_epi16(words[2], words[3])),
        ])
    }
);

kernel!(
    /// Undoes the interleaving of two vectors that were packed into one.
    #[inline(always)]
    fn in_order(simd: Avx512, packed: __m512i) -> __m512i {
        _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
    }
);

kernel!(
    /// The head's three layers.
    #[inline(always)]
    fn output(simd: Avx512, products: [i32; LANES / 4], head: &Head) -> Outputs {
        let zero = _mm512_setzero_si512();
        // Eight sums, so that no dot product waits long for the one before it.
        let mut sums = [cast(head.first_bias), zero, zero, zero, zero, zero, zero, zero];
        // Kept in memory, an input reaches every lane by one load; from a register it takes shuffles.
        let inputs = black_box(&products).as_chunks::<8>().0;
        for (inputs, tiles) in inputs.iter().zip(head.first.as_chunks::<8>().0) {
            for (index, sum) in sums.iter_mut().enumerate() {
                let weights = cast([tiles[index][0].0, tiles[index][1].0]);
                *sum = _mm512_dpbusd_epi32(*sum, _mm512_set1_epi32(inputs[index]), weights);
            }
        }
        let first = sums.into_iter().fold(zero, |total, sum| _mm512_add_epi32(total, sum));
        let first = _mm256_max_epi16(_mm512_cvtsepi32_epi16(first), _mm256_setzero_si256());

        let mut second: [__m512i; 2] = cast(head.second_bias);
        for (pair, &weights) in cast::<_, [i32; 8]>(first).into_iter().zip(&head.second) {
            for (sum, weights) in second.iter_mut().zip(cast::<_, [__m512i; 2]>(weights)) {
                *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(_mm512_set1_epi32(pair), weights));
            }
        }
        let low = _mm512_srai_epi32::<{ LATER_SHIFT as u32 }>(second[0]);
        let high = _mm512_srai_epi32::<{ LATER_SHIFT as u32 }>(second[1]);
        let hidden = _mm512_max_epi16(in_order(simd, _mm512_packs_epi32(low, high)), zero);

        let score = _mm512_madd_epi16(hidden, cast(head.outputs[0]));
        let volatility = _mm512_madd_epi16(hidden, cast(head.outputs[1]));
        [_mm512_reduce_add_epi32(score), _mm512_reduce_add_epi32(volatility)]
    }
);
