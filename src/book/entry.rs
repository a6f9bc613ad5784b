//! What a book knows of one position, and the bytes of that.

use super::{Key, Outlook};
use crate::{
    eval::MAX_EVAL,
    game::{Rules, Square},
    search::Value,
};

/// A search's scores are kept to this many centipawns, so that most take one byte.
pub(crate) const GRAIN: i16 = 4;
/// No position is polled more often.
pub(crate) const MAX_POLLS: u8 = 15;
const TALLIES: u64 = MAX_POLLS as u64 + 1;
const VALUES: [Value; 3] = [Value::Loss, Value::Draw, Value::Win];

/// What has been proven of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: Value,
    pub upper: Value,
}

impl Bounds {
    pub fn value(self) -> Option<Value> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// A `score`, as far as the proofs allow it.
    pub fn clamp(self, score: i16) -> i32 {
        let limit = |value| (value as i32 - Value::Draw as i32) * MAX_EVAL;
        i32::from(score).clamp(limit(self.lower), limit(self.upper))
    }

    pub const UNKNOWN: Self = Self { lower: Value::Loss, upper: Value::Win };
}

#[cfg(feature = "cli")]
impl Bounds {
    pub const fn exact(value: Value) -> Self {
        Self { lower: value, upper: value }
    }

    pub const fn for_opponent(self) -> Self {
        Self { lower: self.upper.for_opponent(), upper: self.lower.for_opponent() }
    }

    /// What the two say together, unless they contradict each other.
    pub fn and(self, other: Self) -> Option<Self> {
        let both = Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) };
        (both.lower <= both.upper).then_some(both)
    }
}

/// One move, with its value to the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    /// In the canonical image.
    pub square: Square,
    /// What the position's own search made of it.
    pub searched: i16,
    /// The same, until the positions under it back up a better estimate.
    pub score: i16,
    pub outlook: Outlook,
    pub bounds: Bounds,
    /// The searched positions under it. One that several lines lead to counts for each.
    pub positions: u32,
    /// How many plain searches chose it. Each is a poll of what a player with no book would do.
    pub votes: u8,
}

impl Edge {
    /// A move with no position under it.
    pub const fn new(square: Square, searched: i16, bounds: Bounds) -> Self {
        let outlook = Outlook { with_book: searched, without: searched };
        Self { square, searched, score: searched, outlook, bounds, positions: 0, votes: 0 }
    }

    /// What it is worth against the best reply.
    pub fn estimate(&self) -> i32 {
        self.bounds.clamp(self.score)
    }

    /// Greater for a better move. Among proven moves, the search knew which is the quickest.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_backed_up = self.bounds.value().is_none() && self.positions > 0;
        (self.estimate(), self.bounds.lower, self.bounds.upper, is_backed_up, self.searched)
    }
}

/// A position that has been searched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// Sixteen bits of a checksum of the network that the estimates come from.
    pub network: u16,
    /// Eight times the binary logarithm of the search's nodes.
    pub effort: u8,
    /// One for each of [`Key::moves`], and never none.
    pub edges: Box<[Edge]>,
}

impl Entry {
    pub fn edge(&self, square: Square) -> Option<&Edge> {
        self.edges.iter().find(|edge| edge.square == square)
    }

    pub fn best(&self) -> &Edge {
        self.edges.iter().max_by_key(|edge| edge.rank()).expect("an entry has a move")
    }

    /// What is proven of the position, for its mover.
    pub fn bounds(&self) -> Bounds {
        let most =
            |bound: fn(&Edge) -> Value| self.edges.iter().map(bound).fold(Value::Loss, Value::max);
        Bounds { lower: most(|edge| edge.bounds.lower), upper: most(|edge| edge.bounds.upper) }
    }

    /// `None` unless `bytes` are a whole entry for `key`.
    pub fn read(key: Key, rules: Rules, mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let network = u16::from_le_bytes(take(bytes)?);
        let [effort] = take(bytes)?;
        let best = i16::from_le_bytes(take(bytes)?);
        let edges = key.moves(rules).map(|square| Edge::read(square, best, bytes));
        let edges: Box<[Edge]> = edges.collect::<Option<_>>()?;
        (bytes.is_empty() && !edges.is_empty()).then_some(Self { network, effort, edges })
    }
}

#[cfg(feature = "cli")]
impl Entry {
    /// This one, and those under it.
    pub fn positions(&self) -> u32 {
        self.edges.iter().map(|edge| edge.positions).fold(1, u32::saturating_add)
    }

    pub fn polls(&self) -> u8 {
        self.edges.iter().map(|edge| edge.votes).fold(0, u8::saturating_add)
    }

    /// The best that the position's own search found.
    pub fn searched(&self) -> i16 {
        self.edges.iter().map(|edge| edge.searched).fold(i16::MIN, i16::max)
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        let best = self.searched();
        bytes.extend(self.network.to_le_bytes());
        bytes.push(self.effort);
        bytes.extend(best.to_le_bytes());
        self.edges.iter().for_each(|edge| edge.write(best, bytes));
    }
}

impl Edge {
    /// How far the search put it behind the `best`, and then whatever more is known.
    #[cfg(feature = "cli")]
    fn write(&self, best: i16, bytes: &mut Vec<u8>) {
        let has_more = (self.bounds, self.positions, self.votes) != (Bounds::UNKNOWN, 0, 0);
        let gap = best.abs_diff(self.searched) / GRAIN.unsigned_abs();
        write_number(2 * u64::from(gap) + u64::from(has_more), bytes);
        if has_more {
            let bounds = 3 * self.bounds.lower as u64 + self.bounds.upper as u64;
            let counts = TALLIES * u64::from(self.positions) + u64::from(self.votes);
            write_number(9 * counts + bounds, bytes);
        }
        if self.positions > 0 {
            let scores = [self.score, self.outlook.with_book, self.outlook.without];
            bytes.extend(scores.into_iter().flat_map(i16::to_le_bytes));
        }
    }

    fn read(square: Square, best: i16, bytes: &mut &[u8]) -> Option<Self> {
        let head = take_number(bytes)?;
        let gap = i16::try_from(head / 2).ok()?.checked_mul(GRAIN)?;
        let searched = best.checked_sub(gap)?;
        let mut edge = Self::new(square, searched, Bounds::UNKNOWN);
        if head % 2 == 1 {
            let more = take_number(bytes)?;
            let [lower, upper] = [more / 3, more].map(|digit| VALUES[(digit % 3) as usize]);
            edge.bounds = (lower <= upper).then_some(Bounds { lower, upper })?;
            edge.votes = (more / 9 % TALLIES) as u8;
            edge.positions = (more / 9 / TALLIES).try_into().ok()?;
        }
        if edge.positions > 0 {
            let mut score = || take(bytes).map(i16::from_le_bytes);
            edge.score = score()?;
            edge.outlook = Outlook { with_book: score()?, without: score()? };
        }
        Some(edge)
    }
}

pub(super) fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

/// A number in LEB128.
pub(super) fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..49).step_by(7) {
        let [byte] = take(bytes)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[cfg(feature = "cli")]
pub(super) fn write_number(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
