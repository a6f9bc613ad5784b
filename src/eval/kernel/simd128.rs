//! The kernels' steps for WebAssembly that was built with `-C target-feature=+simd128`.

use std::arch::wasm32::{i16x8_q15mulr_sat, u8x16_narrow_i16x8};

use bytemuck::cast;
use fearless_simd::{Level, WasmSimd128, i16x16, i32x8, prelude::*};

pub(super) use super::vector::{advance, evaluate, evaluate_child};
use super::{Tile, vector::Instructions};

pub(super) type Token = WasmSimd128;
pub(super) const NAME: &str = "simd128";

pub(super) fn detect() -> Option<Token> {
    Level::new().as_wasm_simd128()
}

impl Instructions for Token {
    #[inline(always)]
    fn multiply_to_bytes(self, first: [i16x16<Self>; 2], second: [i16x16<Self>; 2]) -> [u8; 32] {
        cast([multiply(first[0], second[0]), multiply(first[1], second[1])])
    }

    #[inline(always)]
    fn weigh_bytes(self, inputs: &[i32; 2], tiles: [&Tile; 2]) -> i32x8<Self> {
        weigh(self, inputs[0], tiles[0]) + weigh(self, inputs[1], tiles[1])
    }
}

#[inline(always)]
fn multiply(a: i16x16<Token>, b: i16x16<Token>) -> [u8; 16] {
    let low = i16x8_q15mulr_sat(a.split().0.into(), b.split().0.into());
    let high = i16x8_q15mulr_sat(a.split().1.into(), b.split().1.into());
    cast(u8x16_narrow_i16x8(low, high))
}

/// The even and the odd bytes of `inputs` are each widened in place.
#[inline(always)]
fn weigh(simd: Token, inputs: i32, Tile([even, odd]): &Tile) -> i32x8<Token> {
    let inputs: i16x16<Token> = i32x8::splat(simd, inputs).bitcast();
    (inputs & 0xff).pairwise_dot_product(*even) + (inputs >> 8).pairwise_dot_product(*odd)
}
