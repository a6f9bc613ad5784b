//! Wins and losses in the next few plies, read from the masks with no search. Each is certain.

use super::{Board, Mark, Position, Square, grid};

impl Position {
    /// The boards in which `mark` could win the game with one move.
    #[inline]
    pub(crate) fn decisive_boards(&self, mark: Mark) -> u16 {
        grid::completing(self.won_boards(mark)) & self.threats[mark]
    }

    /// The empty cells of `board`, less those that plainly let the opponent win with its reply.
    #[inline(always)]
    pub(crate) fn safe_cells(&self, board: Board) -> u16 {
        let fatal = self.decisive_boards(!self.side) & !board.bit();
        let unsafe_cells = std::hint::select_unpredictable(fatal == 0, 0, fatal | self.closed);
        self.empty_cells(board) & !unsafe_cells
    }

    /// Whether `square` sends the opponent where at most one reply avoids giving a free move.
    #[inline]
    pub(crate) fn is_forcing(&self, square: Square) -> bool {
        self.is_narrow(square.sends_to())
    }

    /// The cells at which a move [`Self::is_forcing`].
    #[inline]
    pub(crate) fn forcing_cells(&self) -> u16 {
        Board::all()
            .fold(0, |cells, board| cells | u16::from(self.is_narrow(board)) << board.index())
    }

    #[inline]
    fn is_narrow(&self, board: Board) -> bool {
        !self.is_closed(board) & (grid::count(self.empty_cells(board) & !self.closed) <= 1)
    }

    /// Whether the opponent wins with its reply to every move, given that none wins at once.
    #[inline]
    pub(crate) fn loses_in_two(&self) -> bool {
        self.forced_board().is_some_and(|board| self.safe_cells(board) == 0)
    }

    /// Whether some move leaves the opponent with no safe cell, given that none wins at once.
    #[inline]
    pub(crate) fn wins_in_three(&self) -> bool {
        let decisive = self.decisive_boards(self.side);
        if decisive == 0 {
            return false;
        }
        let fatal = decisive | self.closed;
        let reached = Board::each_of(self.playable)
            .fold(0, |reached, board| reached | self.empty_cells(board) & !board.bit());
        let traps = reached & !fatal & !self.decisive_boards(!self.side);
        Board::each_of(traps).any(|board| self.empty_cells(board) & !fatal == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Outcome, Rules};

    /// Plain minimax: whether `mark` can force a win within `plies`.
    fn wins_within(position: &Position, mark: Mark, plies: u32) -> bool {
        if position.is_over() || plies == 0 {
            return position.outcome() == Some(Outcome::Win(mark));
        }
        let mut results = position
            .legal_moves()
            .map(|reply| wins_within(&position.after(reply), mark, plies - 1));
        if position.side_to_move() == mark {
            results.any(|won| won)
        } else {
            results.all(|won| won)
        }
    }

    /// The positions of random games in which the mover cannot win at once.
    fn positions() -> Vec<Position> {
        let mut rng = fastrand::Rng::with_seed(1);
        let games = Rules::ALL.into_iter().cycle().take(3000).map(Position::new);
        let mut positions = Vec::new();
        for mut position in games {
            while let Some(square) = rng.choice(position.sorted_moves()) {
                positions.push(position);
                position.make(square);
            }
        }
        positions.retain(|position| position.winning_move().is_none());
        positions
    }

    #[test]
    fn threats_follow_the_moves() {
        for position in positions() {
            for mark in Mark::BOTH {
                let threats = Board::each_of(grid::FULL & !position.closed)
                    .filter(|&board| position.capturing_cells(mark, board) != 0);
                assert_eq!(
                    position.threats[mark],
                    threats.map(Board::bit).sum::<u16>(),
                    "{position:?}"
                );
            }
        }
    }

    #[test]
    fn minimax_agrees_with_every_claim() {
        let [mut unsafe_moves, mut losses, mut wins] = [0; 3];
        for position in positions() {
            let mover = position.side_to_move();
            let is_unsafe =
                |square: &Square| position.safe_cells(square.board()) & square.cell_bit() == 0;
            for square in position.legal_moves().filter(is_unsafe) {
                assert!(wins_within(&position.after(square), !mover, 1), "{position:?} {square}");
                unsafe_moves += 1;
            }
            if position.loses_in_two() {
                assert!(wins_within(&position, !mover, 2), "{position:?}");
                losses += 1;
            }
            if position.wins_in_three() {
                assert!(wins_within(&position, mover, 3), "{position:?}");
                wins += 1;
            }
        }
        assert!(unsafe_moves > 1000 && losses > 100 && wins > 100);
    }
}
