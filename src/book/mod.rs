//! What the engine has worked out about positions, and keeps: a graph whose values are backed up by
//! minimax, and against a player with no book. A [`Book`] reads one from bytes, a `Graph` holds one
//! that is being changed, and `crate::grow` decides what to add.

mod entry;
mod format;
#[cfg(feature = "cli")]
mod graph;
mod key;
pub(crate) mod outlook;
#[cfg(feature = "cli")]
mod play;
#[cfg(feature = "cli")]
pub(crate) mod repertoire;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod trim;

#[cfg(feature = "cli")]
use std::sync::OnceLock;
use std::{borrow::Cow, cmp::Reverse, fmt, sync::Arc};

use fastrand::Rng;

#[cfg(feature = "cli")]
pub(crate) use self::{
    entry::{Bounds, GRAIN, MAX_POLLS},
    graph::{Contradiction, Graph},
};
pub(crate) use self::{
    entry::{Edge, Entry},
    key::{Canonical, Key},
};
use self::{format::Stored, outlook::Outlook};
use crate::{
    eval::FormatError,
    game::{Position, Rules, Square},
    search::{Score, Value},
};

/// A book that can be read. A clone shares it.
#[derive(Clone)]
pub(crate) struct Book(Arc<Stored>);

/// What a book says of one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BookMove {
    pub square: Square,
    /// A book does not count the moves of a proof, but no game outlasts the open squares.
    pub score: Score,
    /// The searched positions that the score rests on, beside this one.
    pub positions: u32,
    /// The book's line, beginning with the move.
    pub pv: Vec<Square>,
}

/// A position was put to a book that cannot know it.
#[cfg(feature = "cli")]
#[derive(Debug, thiserror::Error)]
#[error("this book is for {book} rules, not {wanted}")]
pub(crate) struct OtherRules {
    pub book: Rules,
    pub wanted: Rules,
}

impl Book {
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, FormatError> {
        Ok(Self(Arc::new(Stored::open(bytes.into())?)))
    }

    pub fn rules(&self) -> Rules {
        self.0.rules
    }

    /// The number of positions.
    pub fn len(&self) -> u64 {
        self.0.positions
    }

    fn probe(&self, position: &Position) -> Option<(Canonical, Entry)> {
        let canonical = Canonical::of(position);
        let entry = self.0.entry(canonical.key).filter(|_| position.rules() == self.rules())?;
        Some((canonical, entry))
    }

    /// Every legal move with its edge, best first, or none if the position is not known.
    fn edges(&self, position: &Position) -> Vec<(Square, Edge)> {
        let Some((canonical, entry)) = self.probe(position) else { return Vec::new() };
        let with_edge = |square| Some((square, *entry.edge(canonical.square(square))?));
        let mut edges: Vec<_> = position.sorted_moves().into_iter().filter_map(with_edge).collect();
        edges.sort_by_key(|(_, edge)| Reverse((edge.rank(), edge.square)));
        edges
    }

    /// Every legal move, best first, or none if the position is not known.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let edges = self.edges(position);
        edges.iter().map(|(square, edge)| self.describe(position, *square, edge)).collect()
    }

    fn describe(&self, position: &Position, square: Square, edge: &Edge) -> BookMove {
        let plies = position.open_squares().into();
        let score = match edge.bounds.value() {
            Some(Value::Win) if position.after(square).is_over() => Score::Win(1),
            Some(Value::Win) => Score::win_in(plies),
            Some(Value::Draw) => Score::Draw,
            Some(Value::Loss) => Score::loss_in(plies),
            None => Score::Centipawns(edge.estimate()),
        };
        let mut pv = vec![square];
        let mut end = position.after(square);
        // A proven line ends where the proof was left to the solver.
        let goes_on =
            |(_, entry): &(_, Entry)| !score.is_proven() || entry.bounds().value().is_some();
        while let Some((canonical, entry)) = self.probe(&end).filter(goes_on) {
            let next = canonical.original(entry.best().square);
            pv.push(next);
            end.make(next);
        }
        BookMove { square, score, positions: edge.positions, pv }
    }

    /// Each legal move that is one of [`Entry::playable`], in their order.
    fn playable(&self, position: &Position) -> Vec<(Square, Edge)> {
        let Some((canonical, entry)) = self.probe(position) else { return Vec::new() };
        let mut playable = Vec::new();
        for edge in entry.playable() {
            let images = position.legal_moves().filter(|&own| canonical.square(own) == edge.square);
            playable.extend(images.map(|square| (square, *edge)));
        }
        playable
    }

    /// A move to play, which differs from game to game where several are as good.
    pub fn choose(&self, position: &Position, rng: &mut Rng) -> Option<BookMove> {
        let playable = self.playable(position);
        // Drawn as a `u32`, so that a seed gives the same game on every word size.
        let (square, edge) = playable.get(rng.u32(..playable.len().max(1) as u32) as usize)?;
        Some(self.describe(position, *square, edge))
    }
}

#[cfg(feature = "cli")]
impl Book {
    /// The book that is built into the program. Classic needs none, and its book is empty.
    pub fn builtin(rules: Rules) -> Self {
        static BOOKS: [OnceLock<Book>; Rules::ALL.len()] = [const { OnceLock::new() }; _];
        static STANDARD: &[u8] = include_bytes!("standard.book");
        static CODINGAME: &[u8] = include_bytes!("codingame.book");
        let read = || {
            let book = match rules {
                Rules::Standard => Self::from_bytes(STANDARD),
                Rules::Codingame => Self::from_bytes(CODINGAME),
                Rules::Classic => Self::from_bytes(Graph::new(rules).to_bytes()),
            };
            book.expect("a test reads the built-in books")
        };
        BOOKS[rules as usize].get_or_init(read).clone()
    }

    /// Whether `start` may be that of a book, or else what is wrong with it.
    pub fn check_start(start: &[u8]) -> Result<(), FormatError> {
        format::ENVELOPE.open(start).map(drop)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The bytes of the sorted part, and those with all whole frames of changes.
    pub fn lengths(&self) -> [u64; 2] {
        self.0.lengths()
    }

    pub fn check_rules(&self, wanted: Rules) -> Result<(), OtherRules> {
        if wanted == self.rules() { Ok(()) } else { Err(OtherRules { book: self.rules(), wanted }) }
    }

    /// The value of `position`, if it is proven.
    pub fn value(&self, position: &Position) -> Option<Value> {
        self.probe(position)?.1.bounds().value()
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("rules", &self.rules()).field("len", &self.len()).finish()
    }
}
