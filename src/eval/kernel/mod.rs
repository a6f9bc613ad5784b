//! The integer arithmetic of one update and one evaluation.
//!
//! [`portable`] defines the numbers in plain loops. [`vector`] gives the same ones from one body of
//! vector code, which `avx2`, `neon` or `simd128` completes with two steps in its own instructions.
//! `avx512` has a body of its own, as its vectors are twice as wide.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
mod tile;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod vector;

use bytemuck::Zeroable;

#[cfg(target_arch = "x86_64")]
use self::avx2 as native;
#[cfg(target_arch = "aarch64")]
use self::neon as native;
#[cfg(feature = "cli")]
pub(super) use self::portable::hidden;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use self::simd128 as native;
pub(super) use self::tile::Tile;
use super::{head::Head, layout::LANES};

/// One row, or one player's sum of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [i16; LANES]);

/// The sum of a position's nine rows as the mover sees it, and as its opponent does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Accumulator(pub(super) [Lanes; 2]);

/// The rows that one move takes out and puts in, for the new mover and for its opponent.
pub(super) struct Change<'a> {
    pub removed: [&'a Lanes; 2],
    pub added: [&'a Lanes; 2],
}

/// The last layer's sums, without their biases: for the score, and for the volatility.
pub(super) type Outputs = [i32; 2];

/// The code that does the arithmetic.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    Portable,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
    Vector(native::Token),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
}

/// Calls the function `$name` of the kernel's module.
macro_rules! dispatch {
    ($kernel:expr, $name:ident($($argument:expr),*)) => {
        match $kernel {
            Kernel::Portable => portable::$name($($argument),*),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
            Kernel::Vector(simd) => native::$name(simd, $($argument),*),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512(simd) => avx512::$name(simd, $($argument),*),
        }
    };
}

impl Kernel {
    /// Those that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kernels = [
            #[cfg(target_arch = "x86_64")]
            avx512::detect().map(Self::Avx512),
            #[cfg(any(
                target_arch = "x86_64",
                target_arch = "aarch64",
                target_feature = "simd128"
            ))]
            native::detect().map(Self::Vector),
            Some(Self::Portable),
        ];
        kernels.into_iter().flatten()
    }

    pub fn fastest() -> Self {
        Self::available().next().expect("the portable kernel runs anywhere")
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(any(
                target_arch = "x86_64",
                target_arch = "aarch64",
                target_feature = "simd128"
            ))]
            Self::Vector(_) => native::NAME,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        }
    }

    /// The accumulator after a move, in which the two views have changed places.
    #[inline(always)]
    pub fn advance(self, parent: &Accumulator, change: &Change) -> Accumulator {
        dispatch!(self, advance(parent, change))
    }

    /// The head's outputs, given the row for where the mover must play.
    #[inline(always)]
    pub fn evaluate(self, accumulator: &Accumulator, forced: &Lanes, head: &Head) -> Outputs {
        dispatch!(self, evaluate(accumulator, forced, head))
    }

    /// [`Self::advance`] and then [`Self::evaluate`], without storing the accumulator.
    #[inline(always)]
    pub fn evaluate_child(
        self,
        parent: &Accumulator,
        change: &Change,
        forced: &Lanes,
        head: &Head,
    ) -> Outputs {
        dispatch!(self, evaluate_child(parent, change, forced, head))
    }
}
