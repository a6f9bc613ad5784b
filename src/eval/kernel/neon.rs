//! The kernels' steps for AArch64, which always has NEON.

use std::arch::aarch64::*;

use bytemuck::cast;
use fearless_simd::{Level, Neon, i8x16, i8x32, i16x16, i32x4, i32x8, kernel, prelude::*};

pub(super) use super::vector::{advance, evaluate, evaluate_child};
use super::{Tile, vector::Instructions};

pub(super) type Token = Neon;
pub(super) const NAME: &str = "neon";

pub(super) fn detect() -> Option<Neon> {
    Level::new().as_neon()
}

impl Instructions for Neon {
    #[inline(always)]
    fn multiply_to_bytes(self, first: [i16x16<Self>; 2], second: [i16x16<Self>; 2]) -> [u8; 32] {
        cast([multiply(self, first[0], second[0]), multiply(self, first[1], second[1])])
    }

    #[inline(always)]
    fn weigh_bytes(self, inputs: &[i32; 2], tiles: [&Tile; 2]) -> i32x8<Self> {
        let [even, odd]: [i8x32<Self>; 2] = tiles.map(|tile| tile.0.simd_into(self));
        let low = weigh(self, inputs, even.split().0, odd.split().0);
        let high = weigh(self, inputs, even.split().1, odd.split().1);
        low.combine(high)
    }
}

kernel!(
    #[inline(always)]
    fn multiply(neon: Neon, a: i16x16<Neon>, b: i16x16<Neon>) -> [u8; 16] {
        let low = vqrdmulhq_s16(a.split().0.into(), b.split().0.into());
        let high = vqrdmulhq_s16(a.split().1.into(), b.split().1.into());
        cast(vqmovun_high_s16(vqmovun_s16(low), high))
    }
);

kernel!(
    #[inline(always)]
    fn weigh(neon: Neon, inputs: &[i32; 2], even: i8x16<Neon>, odd: i8x16<Neon>) -> i32x4<Neon> {
        let even_inputs = vreinterpretq_s8_s32(vdupq_n_s32(inputs[0]));
        let odd_inputs = vreinterpretq_s8_s32(vdupq_n_s32(inputs[1]));
        let low = vmull_s8(vget_low_s8(even_inputs), vget_low_s8(even.into()));
        let low = vmlal_s8(low, vget_low_s8(odd_inputs), vget_low_s8(odd.into()));
        let high = vmull_high_s8(even_inputs, even.into());
        let high = vmlal_high_s8(high, odd_inputs, odd.into());
        vpaddlq_s16(vpaddq_s16(low, high)).simd_into(neon)
    }
);
