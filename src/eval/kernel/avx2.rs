//! The kernels' steps for x86-64 with AVX2.

use std::arch::x86_64::*;

use fearless_simd::{Avx2, Level, i8x32, i16x16, i32x8, kernel, prelude::*};

use super::{
    Accumulator, Change, Lanes, Outputs, Tile,
    vector::{self, Instructions},
};
use crate::eval::head::Head;

pub(super) type Token = Avx2;
pub(super) const NAME: &str = "avx2";

pub(super) fn detect() -> Option<Avx2> {
    Level::new().as_avx2()
}

// AVX2 is not in every x86-64 CPU, so the vector code is entered through functions that enable it.
kernel!(
    #[inline(always)]
    pub(super) fn advance(avx2: Avx2, parent: &Accumulator, change: &Change) -> Accumulator {
        vector::advance(avx2, parent, change)
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn evaluate(avx2: Avx2, sums: &Accumulator, forced: &Lanes, head: &Head) -> Outputs {
        vector::evaluate(avx2, sums, forced, head)
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn evaluate_child(
        avx2: Avx2,
        parent: &Accumulator,
        change: &Change,
        forced: &Lanes,
        head: &Head,
    ) -> Outputs {
        vector::evaluate_child(avx2, parent, change, forced, head)
    }
);

impl Instructions for Avx2 {
    #[inline(always)]
    fn multiply_to_bytes(self, first: [i16x16<Self>; 2], second: [i16x16<Self>; 2]) -> [u8; 32] {
        multiply_to_bytes(self, first, second)
    }

    #[inline(always)]
    fn weigh_bytes(self, inputs: &[i32; 2], [even, odd]: [&Tile; 2]) -> i32x8<Self> {
        weigh_bytes(self, inputs, [even.0.simd_into(self), odd.0.simd_into(self)])
    }
}

kernel!(
    #[inline(always)]
    fn multiply_to_bytes(avx2: Avx2, a: [i16x16<Avx2>; 2], b: [i16x16<Avx2>; 2]) -> [u8; 32] {
        let low = _mm256_mulhrs_epi16(a[0].into(), b[0].into());
        let high = _mm256_mulhrs_epi16(a[1].into(), b[1].into());
        // Packing interleaves the two, and the permutation puts them back in order.
        bytemuck::cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(low, high)))
    }
);

kernel!(
    #[inline(always)]
    fn weigh_bytes(avx2: Avx2, inputs: &[i32; 2], weights: [i8x32<Avx2>; 2]) -> i32x8<Avx2> {
        let even = _mm256_maddubs_epi16(_mm256_set1_epi32(inputs[0]), weights[0].into());
        let odd = _mm256_maddubs_epi16(_mm256_set1_epi32(inputs[1]), weights[1].into());
        _mm256_madd_epi16(_mm256_add_epi16(even, odd), _mm256_set1_epi16(1)).simd_into(avx2)
    }
);
