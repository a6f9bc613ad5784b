//! The rules of the game: squares, bitboards, positions, symmetry and move counting.

mod bitboard;
pub(crate) mod grid;
mod history;
mod key;
mod mark;
mod moves;
mod perft;
mod playout;
mod position;
mod rules;
mod setup;
mod square;
mod symmetry;

pub use bitboard::Bitboard;
pub(crate) use history::Game;
pub use mark::Mark;
pub use moves::IllegalMove;
pub use position::Position;
pub use rules::{Outcome, Rules};
pub(crate) use setup::{Impossible, Setup};
pub use square::{Board, Square};
pub use symmetry::Symmetry;

/// The most moves that a game, or a position, can have.
pub(crate) const MAX_MOVES: usize = 81;
