//! A game as a starting position and the moves played from it.

use super::{IllegalMove, Position, Square};

/// A starting position and a sequence of legal moves.
///
/// ```
/// use ninefold::{Game, Position};
///
/// let mut game = Game::new(Position::default());
/// game.play("e5".parse()?)?;
/// game.play("d6".parse()?)?;
/// assert_eq!(game.undo(), Some("d6".parse()?));
/// assert_eq!(game.moves().len(), 1);
/// assert_eq!(game.position(), &"e5".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Game {
    start: Position,
    moves: Vec<Square>,
    position: Position,
}

impl Game {
    /// A game with no moves yet.
    pub const fn new(start: Position) -> Self {
        Self { start, moves: Vec::new(), position: start }
    }

    /// The position before the first move.
    pub const fn start(&self) -> &Position {
        &self.start
    }

    /// The moves, in the order of play.
    pub fn moves(&self) -> &[Square] {
        &self.moves
    }

    /// The position after the last move.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// Adds a move. An illegal one leaves the game as it was.
    pub fn play(&mut self, square: Square) -> Result<(), IllegalMove> {
        self.position = self.position.play(square)?;
        self.moves.push(square);
        Ok(())
    }

    /// Takes back the last move, if there is one, and returns it.
    pub fn undo(&mut self) -> Option<Square> {
        let last = *self.moves.last()?;
        self.truncate(self.moves.len() - 1);
        Some(last)
    }

    /// Each move, with the position that it was played in.
    pub fn turns(&self) -> impl Iterator<Item = (Position, Square)> {
        self.moves.iter().scan(self.start, |position, &square| {
            let before = *position;
            *position = before.after(square);
            Some((before, square))
        })
    }

    /// Keeps only the first `plies` moves.
    pub(crate) fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.position =
            self.moves.iter().fold(self.start, |position, &square| position.after(square));
    }

    /// Whether the moves alone describe the game: it began on an empty board with X to move.
    pub(crate) fn is_from_start(&self) -> bool {
        self.start == Position::new(self.start.rules())
    }
}
