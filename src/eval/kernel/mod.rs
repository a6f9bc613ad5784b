//! The integer arithmetic of one update and one evaluation, twice: portable, and for AVX2.
//! The two give identical numbers.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use bytemuck::Zeroable;

use super::{head::Head, layout::LANES};

/// One row, or one player's sum of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [i16; LANES]);

/// The sum of a position's nine rows as the mover sees it, and as its opponent does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Accumulator(pub(super) [Lanes; 2]);

/// The rows that one move takes out and puts in, for the new mover and for its opponent.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub removed: [&'a Lanes; 2],
    pub added: [&'a Lanes; 2],
}

/// The fastest code that this CPU can run.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
}

impl Kernel {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    /// The accumulator after a move, in which the two views have changed places.
    #[inline(always)]
    pub fn advance(self, parent: &Accumulator, change: Change) -> Accumulator {
        match self {
            Self::Portable => portable::advance(parent, change),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2::advance(avx2, parent, change),
        }
    }

    /// The head's output, given the row for where the mover must play.
    #[inline(always)]
    pub fn evaluate(self, accumulator: &Accumulator, forced: &Lanes, head: &Head) -> i32 {
        match self {
            Self::Portable => portable::evaluate(accumulator, forced, head),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2::evaluate(avx2, accumulator, forced, head),
        }
    }

    /// [`Self::advance`] and then [`Self::evaluate`], without storing the accumulator.
    #[inline(always)]
    pub fn evaluate_child(
        self,
        parent: &Accumulator,
        change: Change,
        forced: &Lanes,
        head: &Head,
    ) -> i32 {
        match self {
            Self::Portable => portable::evaluate(&portable::advance(parent, change), forced, head),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2::evaluate_child(avx2, parent, change, forced, head),
        }
    }
}
