//! A game as a starting position and the moves played from it.

use super::{IllegalMove, Position, Square};

/// A starting position and a sequence of legal moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Game {
    start: Position,
    moves: Vec<Square>,
    position: Position,
}

impl Game {
    pub const fn new(start: Position) -> Self {
        Self { start, moves: Vec::new(), position: start }
    }

    pub const fn start(&self) -> &Position {
        &self.start
    }

    pub fn moves(&self) -> &[Square] {
        &self.moves
    }

    /// The position after the last move.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    pub fn play(&mut self, square: Square) -> Result<(), IllegalMove> {
        self.position = self.position.play(square)?;
        self.moves.push(square);
        Ok(())
    }

    /// Each move, with the position that it was played in.
    pub fn turns(&self) -> impl Iterator<Item = (Position, Square)> {
        self.moves.iter().scan(self.start, |position, &square| {
            Some((std::mem::replace(position, position.after(square)), square))
        })
    }

    /// Keeps only the first `plies` moves.
    pub fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.position =
            self.moves.iter().fold(self.start, |position, &square| position.after(square));
    }

    /// Whether the moves alone describe the game: it began on an empty board with X to move.
    pub fn is_from_start(&self) -> bool {
        self.start == Position::new(self.start.rules())
    }
}
