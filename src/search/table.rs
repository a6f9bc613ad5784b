//! A hash table of 64-bit words that threads share without locks.

use std::{
    io,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bytemuck::Zeroable;

use crate::platform::{Block, prefetch};

/// A word and its key. The key is stored xor the word, so a slot that two threads wrote at once
/// matches neither key, and all 64 bits are checked, so a proof can rest on a match.
#[derive(Zeroable)]
struct Slot {
    check: AtomicU64,
    word: AtomicU64,
}

/// One cache line.
#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

/// Maps position keys to words, forgetting the least valuable when it is full. Zero is no word.
pub(crate) struct Table {
    buckets: Block<Bucket>,
}

impl Table {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { buckets: Block::zeroed(bytes / size_of::<Bucket>())? })
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.buckets);
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<u64> {
        // Without branches: which slot matches cannot be predicted.
        let word = self.bucket(key).0.iter().fold(0, |found, slot| {
            let word = slot.word.load(Relaxed);
            std::hint::select_unpredictable(slot.check.load(Relaxed) ^ word == key, word, found)
        });
        (word != 0).then_some(word)
    }

    /// Stores `word` over the key's own slot, or else over the one of least `worth`.
    #[inline]
    pub fn insert(&self, key: u64, word: u64, worth: impl Fn(u64) -> i32) {
        let slots = &self.bucket(key).0;
        let ranked = slots.iter().zip(0..).map(|(slot, index)| {
            let old = slot.word.load(Relaxed);
            let own = slot.check.load(Relaxed) ^ old == key;
            std::hint::select_unpredictable(own, i32::MIN, worth(old) << 2) | index
        });
        let slot = &slots[ranked.fold(i32::MAX, i32::min) as usize & 3];
        slot.check.store(key ^ word, Relaxed);
        slot.word.store(word, Relaxed);
    }
}
