//! The transposition table: what alpha-beta remembers about a position, packed into one word.

use std::io;

use super::{
    Moves,
    value::{self, PROVEN},
};
use crate::{
    game::{Position, Square},
    search::{Budget, Table, Tuning},
};

/// What a value that a search returned says of the true one. Each number is a pair of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The true value is no less.
    Lower = 1,
    /// The true value is no more.
    Upper = 2,
    Exact = 3,
}

impl Bound {
    pub const fn is_lower(self) -> bool {
        self as u8 & Self::Lower as u8 != 0
    }

    pub const fn is_upper(self) -> bool {
        self as u8 & Self::Upper as u8 != 0
    }

    const fn from_bits(bits: u8) -> Self {
        match bits {
            1 => Self::Lower,
            2 => Self::Upper,
            _ => Self::Exact,
        }
    }
}

/// The result of searching one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub value: i32,
    pub bound: Bound,
    pub depth: i32,
    pub best: Option<Square>,
}

impl Entry {
    /// Whether this is a proven win or loss, which holds at any depth.
    pub const fn is_proof(&self) -> bool {
        self.bound.is_lower() && self.value >= PROVEN
            || self.bound.is_upper() && self.value <= -PROVEN
    }

    /// Whether this settles a search to `depth` with the window `beta - 1..beta`.
    pub const fn settles(&self, depth: i32, beta: i32) -> bool {
        (self.depth >= depth || self.is_proof())
            && if self.value >= beta { self.bound.is_lower() } else { self.bound.is_upper() }
    }

    /// Whether this is the very value that a search to `depth` is after.
    pub const fn is_exact_at(&self, depth: i32) -> bool {
        self.depth >= depth && matches!(self.bound, Bound::Exact)
    }

    /// The better guess at the position's value: this entry's, or else `eval`.
    pub const fn refine(&self, eval: i32) -> i32 {
        let tighter = if self.value > eval { self.bound.is_lower() } else { self.bound.is_upper() };
        if tighter && !value::is_decisive(self.value) { self.value } else { eval }
    }
}

/// The memory for recent entries: little enough to stay in a core's own cache.
const RECENT_BYTES: usize = 256 << 10;
/// What is in use of the rest at first. A short search that spread its few entries over all of it
/// would wait for main memory at each one.
const LEAST_DEEP_BYTES: usize = 1 << 20;
/// The bytes wanted for each node of the coming search. Each node of an earlier one counts as one.
const BYTES_PER_NODE: u64 = 4;
/// The most bytes that growing may move, for each node that one thread would search. This keeps it
/// to a few percent of the search's time.
const MOVED_BYTES_PER_NODE: u64 = 16;

/// It has two parts, as most nodes are too shallow to be worth a wait for main memory.
pub(super) struct TranspositionTable {
    /// A small table, for the latest entries of every depth.
    recent: Table<1>,
    /// The rest of the memory, for deep entries and proofs.
    deep: Table,
    /// Counts searches, so that entries from earlier moves give way.
    age: u8,
    /// The nodes of the searches since it was cleared.
    nodes: u64,
}

/// How much an entry's `word` is worth keeping in the search of this `age`.
#[inline(always)]
fn worth(age: u8, word: u64) -> i32 {
    i32::from(word as u8) - 4 * i32::from(age.wrapping_sub((word >> 8) as u8))
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let mut deep = Table::new(bytes - RECENT_BYTES)?;
        deep.clear_and_shrink(LEAST_DEEP_BYTES);
        Ok(Self { recent: Table::new(RECENT_BYTES)?, deep, age: 0, nodes: 0 })
    }

    pub fn clear(&mut self) {
        self.recent.clear();
        self.deep.clear_and_shrink(LEAST_DEEP_BYTES);
        (self.age, self.nodes) = (0, 0);
    }

    /// Makes room for a search on so many `threads`, if its `budget` can spare the time.
    pub fn begin_search(&mut self, budget: &Budget, threads: usize) {
        self.age = self.age.wrapping_add(1);
        if self.deep.bytes_in_use() as u64 / MOVED_BYTES_PER_NODE > budget.likely_nodes(1) {
            return;
        }
        let nodes = budget.likely_nodes(threads);
        let wanted = nodes.saturating_mul(BYTES_PER_NODE).saturating_add(self.nodes);
        // It grows by doubling, and so seldom.
        let bytes = usize::try_from(wanted).ok().and_then(usize::checked_next_power_of_two);
        self.deep.grow(bytes.unwrap_or(usize::MAX), |word| worth(self.age, word));
    }

    pub fn end_search(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    #[inline(always)]
    pub fn prefetch_recent(&self, key: u64) {
        self.recent.prefetch(key);
    }

    #[inline(always)]
    pub fn prefetch_deep(&self, key: u64) {
        self.deep.prefetch(key);
    }

    /// The entry for `key`, from the large table too if the search `is_deep`.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize, is_deep: bool) -> Option<Entry> {
        let deep = if is_deep { self.deep.get(key) } else { None };
        let word = deep.or_else(|| self.recent.get(key))?;
        Some(Entry {
            depth: i32::from(word as u8),
            best: Square::from_slot((word >> 16) as u8),
            bound: Bound::from_bits((word >> 24) as u8),
            value: value::from_table(i32::from((word >> 32) as i16), ply),
        })
    }

    /// The value of the root move `square`, if it is known to win, and what is left of its line.
    pub fn proven_win(&self, root: &Position, square: Square) -> Option<(i32, Moves)> {
        let position = root.after(square);
        let entry = self.probe(position.key(), 1, true).filter(|e| e.is_proof() && e.value < 0)?;
        let mut line = self.line(position, Entry::is_proof);
        line.insert(0, square);
        Some((-entry.value, line))
    }

    /// The best moves from `position` on, for as long as each entry `is_trusted`.
    pub fn line(&self, mut position: Position, is_trusted: impl Fn(&Entry) -> bool) -> Moves {
        let best =
            |position: &Position| self.probe(position.key(), 0, true).filter(&is_trusted)?.best;
        let mut line = Moves::new();
        while let Some(next) = position.winning_move().or_else(|| best(&position))
            && position.is_legal(next)
        {
            line.push(next);
            position = position.after(next);
        }
        line
    }

    #[inline(always)]
    pub fn store(&self, tuning: &Tuning, key: u64, ply: usize, entry: Entry) {
        let word = entry.depth as u64
            | u64::from(self.age) << 8
            | entry.best.map_or(0xff, |square| square.slot() as u64) << 16
            | (entry.bound as u64) << 24
            | u64::from(value::to_table(entry.value, ply) as u16) << 32;
        let worth = |old| worth(self.age, old);
        self.recent.insert(key, word, worth);
        if entry.depth >= tuning.deep_table_depth() || entry.is_proof() {
            self.deep.insert(key, word, worth);
        }
    }
}
