//! Random moves and random games.

use fastrand::Rng;

use super::{Board, Outcome, Position, Square, grid};

impl Position {
    /// A legal move, each as likely as the next.
    #[inline]
    pub(crate) fn random_move(&self, rng: &mut Rng) -> Option<Square> {
        // Drawn as a `u32`, so that a seed gives the same game on every word size.
        let mut index = rng.u32(..self.move_count().max(1) as u32) as usize;
        for board in Board::each_of(self.playable) {
            let empty = self.empty_cells(board);
            if let Some(cell) = grid::cells(empty).nth(index) {
                return Some(board.square(cell));
            }
            index -= usize::from(grid::count(empty));
        }
        None
    }

    /// Plays on at random, except that a move that wins the game is always taken.
    pub(crate) fn playout(mut self, rng: &mut Rng) -> Outcome {
        loop {
            if self.winning_move().is_some() {
                return Outcome::Win(self.side);
            }
            match self.random_move(rng) {
                Some(square) => self.make(square),
                None => return self.outcome().unwrap_or(Outcome::Draw),
            }
        }
    }
}
