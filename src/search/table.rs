//! A hash table of 48-bit words that threads share without locks, and that is emptied in no time.

use std::{
    io,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bytemuck::Zeroable;

use crate::platform::{Block, prefetch};

/// Every word is below this. The bits above it hold the epoch in which a slot was written.
pub(super) const WORD_LIMIT: u64 = 1 << 48;

/// A word and its key. The key is stored xor the word, so a slot that two threads wrote at once
/// matches neither key, and all 64 bits are checked, so a proof can rest on a match.
#[derive(Zeroable)]
struct Slot {
    check: AtomicU64,
    word: AtomicU64,
}

const LINE_SLOTS: usize = 4;

#[derive(Zeroable)]
#[repr(align(64))]
struct CacheLine([Slot; LINE_SLOTS]);

/// Maps position keys to words, forgetting the least valuable when it is full. Zero is no word.
/// A key may be in any of `WAYS` slots.
pub(crate) struct Table<const WAYS: usize = LINE_SLOTS> {
    lines: Block<CacheLine>,
    /// How many of the lines the keys are spread over. The rest are empty.
    in_use: usize,
    /// Counts the calls of [`Self::clear`], in units of [`WORD_LIMIT`]. Older slots are empty.
    epoch: u64,
}

impl<const WAYS: usize> Table<WAYS> {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let in_use = bytes / size_of::<CacheLine>();
        Ok(Self { lines: Block::zeroed(in_use)?, in_use, epoch: 0 })
    }

    /// Empties it. Only when the epochs run out is any memory written.
    pub fn clear(&mut self) {
        self.epoch = self.epoch.wrapping_add(WORD_LIMIT);
        if self.epoch == 0 {
            bytemuck::fill_zeroes(&mut self.lines);
        }
    }

    /// Empties it, and keeps to its first `bytes` until it is told to [`Self::grow`].
    pub fn clear_and_shrink(&mut self, bytes: usize) {
        self.clear();
        self.in_use = self.lines_within(bytes);
    }

    /// Spreads its words over `bytes`, or all that it has, if that is more than is in use.
    pub fn grow(&mut self, bytes: usize, worth: impl Fn(u64) -> i32) {
        let (before, after) = (self.in_use, self.lines_within(bytes));
        if after <= before {
            return;
        }
        self.in_use = after;
        // No word moves to an earlier line, so from the last line down none is moved twice.
        for index in (0..before).rev() {
            for slot in std::mem::replace(&mut self.lines[index], CacheLine::zeroed()).0 {
                let word = slot.word.into_inner() ^ self.epoch;
                if (1..WORD_LIMIT).contains(&word) {
                    self.insert(slot.check.into_inner() ^ word, word, &worth);
                }
            }
        }
    }

    pub fn bytes_in_use(&self) -> usize {
        self.in_use * size_of::<CacheLine>()
    }

    fn lines_within(&self, bytes: usize) -> usize {
        (bytes / size_of::<CacheLine>()).min(self.lines.len())
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot; WAYS] {
        let line = &self.lines[((u128::from(key) * self.in_use as u128) >> 64) as usize];
        &line.0.as_chunks().0[key as usize % (LINE_SLOTS / WAYS)]
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<u64> {
        let dated_key = key ^ self.epoch;
        // Without branches: which slot matches cannot be predicted.
        let word = self.bucket(key).iter().fold(0, |found, slot| {
            let word = slot.word.load(Relaxed);
            std::hint::select_unpredictable(
                slot.check.load(Relaxed) ^ word == dated_key,
                word,
                found,
            )
        });
        (word != 0).then_some(word % WORD_LIMIT)
    }

    /// Stores `word` over the key's own slot, or else over the one of least `worth`.
    #[inline(always)]
    pub fn insert(&self, key: u64, word: u64, worth: impl Fn(u64) -> i32) {
        debug_assert!(word < WORD_LIMIT);
        let slots = self.bucket(key);
        let ranked = slots.iter().zip(0..).map(|(slot, index)| {
            let old = slot.word.load(Relaxed) ^ self.epoch;
            let own = slot.check.load(Relaxed) ^ old == key;
            let old = std::hint::select_unpredictable(old < WORD_LIMIT, old, 0);
            std::hint::select_unpredictable(own, i32::MIN, worth(old) << 2) | index
        });
        let slot = &slots[ranked.fold(i32::MAX, i32::min) as usize % WAYS];
        slot.check.store(key ^ word, Relaxed);
        slot.word.store(word | self.epoch, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a small table answers while it is filled several times over, always with the same keys.
    fn answers(table: &Table, seed: u64) -> Vec<Option<u64>> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let probe_and_store = |_| {
            let key = fastrand::Rng::with_seed(rng.u64(..100)).u64(..);
            let found = table.get(key);
            table.insert(key, rng.u64(1..WORD_LIMIT), |word| (word % 7) as i32);
            found
        };
        (0..500).map(probe_and_store).collect()
    }

    #[test]
    fn a_table_that_grows_keeps_its_words_and_revives_none() {
        let mut rng = fastrand::Rng::with_seed(3);
        let keys: Vec<u64> = (0..300).map(|_| rng.u64(..)).collect();
        let (old, new) = keys.split_at(200);
        let mut table: Table = Table::new(10_000).unwrap();
        old.iter().for_each(|&key| table.insert(key, 1, |_| 0));
        table.clear_and_shrink(1024);
        (1..).zip(new).for_each(|(word, &key)| table.insert(key, word, |word| word as i32));
        let words = |table: &Table| keys.iter().map(|&key| table.get(key)).collect::<Vec<_>>();
        let expected = words(&table);
        assert!(expected[..200].iter().all(Option::is_none));
        assert!((50..=64).contains(&expected.iter().flatten().count()));

        for bytes in [2048, 512, 8192, usize::MAX] {
            table.grow(bytes, |word| word as i32);
            assert_eq!(words(&table), expected, "{bytes}");
        }
        assert_eq!(table.bytes_in_use(), 10_000 / 64 * 64);
    }

    #[test]
    fn a_cleared_table_answers_as_a_new_one_in_every_epoch() {
        let expected = answers(&Table::new(512).unwrap(), 1);
        assert!(expected.iter().flatten().count() > 50);
        let mut table = Table::new(512).unwrap();
        for clears in [1, 2, 65_532, 1, 65_536] {
            answers(&table, 2);
            (0..clears).for_each(|_| table.clear());
            assert_eq!(answers(&table, 1), expected, "{clears}");
        }
    }
}
