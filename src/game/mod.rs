//! The rules of the game: squares, bitboards, positions, symmetry and move counting.

mod bitboard;
mod by_mark;
pub(crate) mod grid;
mod history;
mod illegal;
mod key;
mod mark;
mod moves;
mod perft;
#[cfg(feature = "cli")]
mod phase;
mod playout;
mod position;
mod rules;
mod setup;
mod square;
mod symmetry;
mod tactics;

pub use bitboard::Bitboard;
pub(crate) use by_mark::ByMark;
pub use history::Game;
pub use illegal::{IllegalMove, IllegalMoveKind};
pub use mark::Mark;
pub(crate) use moves::Obvious;
#[cfg(feature = "cli")]
pub(crate) use perft::Division;
#[cfg(feature = "cli")]
pub(crate) use phase::Phase;
pub use position::Position;
pub use rules::{Outcome, Rules};
pub(crate) use setup::{Impossible, Setup};
pub use square::{Board, Square};
pub use symmetry::Symmetry;

/// The most moves that a game, or a position, can have.
pub(crate) const MAX_MOVES: usize = 81;
