//! One node of the shared tree, in 16 bytes.
//!
//! A node's value and bounds are recomputed from its children's, so threads that race on one
//! lose nothing but freshness, and plain loads and stores are enough.

use std::sync::atomic::{
    AtomicU8, AtomicU16, AtomicU32,
    Ordering::{AcqRel, Acquire, Relaxed},
};

use bytemuck::Zeroable;

use crate::game::{MAX_MOVES, Square};

/// What is proven about a move, for the player who makes it. Plies count that move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    Win(u8),
    Draw,
    Loss(u8),
}

impl Proof {
    pub const fn points(self) -> f32 {
        match self {
            Self::Win(_) => 1.0,
            Self::Draw => 0.5,
            Self::Loss(_) => 0.0,
        }
    }

    /// What a move is worth if this is the opponent's best reply.
    pub const fn before(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// A byte that is larger for better proofs. Zero is kept for none.
    pub const fn rank(self) -> u8 {
        match self {
            Self::Win(plies) => u8::MAX - plies,
            Self::Draw => 128,
            Self::Loss(plies) => plies,
        }
    }

    pub const fn from_rank(rank: u8) -> Option<Self> {
        const { assert!(MAX_MOVES < 127) };
        match rank {
            0 => None,
            128 => Some(Self::Draw),
            1..128 => Some(Self::Loss(rank)),
            _ => Some(Self::Win(u8::MAX - rank)),
        }
    }
}

/// A move and its statistics, from the side of the player who makes it.
#[derive(Zeroable)]
pub(super) struct Node {
    /// Where the children are, as the tree encodes it.
    link: AtomicU32,
    visits: AtomicU32,
    value: AtomicU32,
    prior: AtomicU16,
    square: AtomicU8,
    proof: AtomicU8,
}

impl Node {
    /// Makes this a leaf with one visit.
    #[inline]
    pub fn reset(&self, square: Square, value: f32, proof: Option<Proof>) {
        self.link.store(0, Relaxed);
        self.visits.store(1, Relaxed);
        self.value.store(value.to_bits(), Relaxed);
        self.square.store(square.slot() as u8, Relaxed);
        self.proof.store(proof.map_or(0, Proof::rank), Relaxed);
    }

    /// Copies `other`, but for where its children are.
    #[inline]
    pub fn copy_from(&self, other: &Self, link: u32) {
        self.link.store(link, Relaxed);
        self.visits.store(other.visits(), Relaxed);
        self.value.store(other.value.load(Relaxed), Relaxed);
        self.prior.store(other.prior.load(Relaxed), Relaxed);
        self.square.store(other.square.load(Relaxed), Relaxed);
        self.proof.store(other.proof.load(Relaxed), Relaxed);
    }

    #[inline]
    pub fn link(&self) -> u32 {
        self.link.load(Acquire)
    }

    /// Publishes finished children, unless another thread was first. Returns the link that stands.
    #[inline]
    pub fn relink(&self, old: u32, new: u32) -> u32 {
        self.link.compare_exchange(old, new, AcqRel, Acquire).map_or_else(|other| other, |_| new)
    }

    #[inline]
    pub fn square(&self) -> Square {
        Square::from_slot(self.square.load(Relaxed)).expect("only squares are stored")
    }

    #[inline]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline]
    pub fn set_visits(&self, visits: u32) {
        self.visits.store(visits, Relaxed);
    }

    /// The expected points, from 0 to 1.
    #[inline]
    pub fn value(&self) -> f32 {
        f32::from_bits(self.value.load(Relaxed))
    }

    #[inline]
    pub fn set_value(&self, value: f32) {
        self.value.store(value.to_bits(), Relaxed);
    }

    /// The share of its parent's exploration that this move gets, from 0 to 1.
    #[inline]
    pub fn prior(&self) -> f32 {
        f32::from(self.prior.load(Relaxed)) * (1.0 / 65535.0)
    }

    #[inline]
    pub fn set_prior(&self, prior: f32) {
        self.prior.store(((prior * 65535.0) as u16).max(1), Relaxed);
    }

    #[inline]
    pub fn proof(&self) -> Option<Proof> {
        Proof::from_rank(self.proof_rank())
    }

    #[inline]
    pub fn proof_rank(&self) -> u8 {
        self.proof.load(Relaxed)
    }

    #[inline]
    pub fn prove(&self, proof: Proof) {
        self.set_value(proof.points());
        self.proof.store(proof.rank(), Relaxed);
    }
}
