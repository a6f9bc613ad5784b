//! Which moves are legal, and which of them win something.

use super::{Board, Mark, Outcome, Position, Square, grid};

/// A result that needs no search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obvious {
    /// The game is over, and the player who has just moved has lost on the count of boards.
    MoverHasWon,
    MoverHasLost,
    MoverWinsInOne,
    /// The game is over, or neither side has any way left to win it.
    Draw,
}

impl Position {
    /// Whether the side to move may play `square`.
    #[inline]
    pub fn is_legal(&self, square: Square) -> bool {
        let board = square.board();
        self.playable & board.bit() != 0 && self.empty_cells(board) & square.cell_bit() != 0
    }

    /// The legal moves, board by board. There are none once the game is over.
    #[inline]
    pub fn legal_moves(&self) -> impl Iterator<Item = Square> + Clone + use<> {
        let position = *self;
        Board::each_of(self.playable).flat_map(move |board| {
            grid::cells(position.empty_cells(board)).map(move |cell| board.square(cell))
        })
    }

    /// The legal moves, by the index of their squares.
    pub(crate) fn sorted_moves(&self) -> Vec<Square> {
        Square::all().filter(|&square| self.is_legal(square)).collect()
    }

    #[inline]
    pub(crate) fn move_count(&self) -> usize {
        let in_board = |board| usize::from(grid::count(self.empty_cells(board)));
        self.forced_board()
            .map_or(usize::from(self.open_squares) * usize::from(!self.is_over()), in_board)
    }

    /// The empty cells of the open `board` at which `mark` would win it.
    #[inline]
    pub(crate) fn capturing_cells(&self, mark: Mark, board: Board) -> u16 {
        grid::completing(self.cells(mark, board)) & self.empty_cells(board)
    }

    /// Whether some legal move wins a small board.
    #[inline]
    pub(crate) fn can_capture(&self) -> bool {
        self.threats[self.side] & self.playable != 0
    }

    /// Whether the legal move `square` wins its small board.
    #[inline]
    pub(crate) fn is_capture(&self, square: Square) -> bool {
        grid::completing(self.cells(self.side, square.board())) & square.cell_bit() != 0
    }

    /// A move that completes a line of boards, if there is one.
    #[inline]
    pub(crate) fn winning_move(&self) -> Option<Square> {
        let decisive = self.decisive_boards(self.side) & self.playable;
        Board::each_of(decisive).find_map(|board| {
            grid::cells(self.capturing_cells(self.side, board))
                .next()
                .map(|cell| board.square(cell))
        })
    }

    /// The result, if it is plain from the closed boards and the moves that win at once.
    #[inline(always)]
    pub(crate) fn obvious_result(&self) -> Option<Obvious> {
        match self.outcome() {
            Some(Outcome::Win(winner)) if winner == self.side => Some(Obvious::MoverHasWon),
            Some(Outcome::Win(_)) => Some(Obvious::MoverHasLost),
            Some(Outcome::Draw) => Some(Obvious::Draw),
            None if self.decisive_boards(self.side) & self.playable != 0 => {
                Some(Obvious::MoverWinsInOne)
            }
            None if !self.may_win(self.side) && !self.may_win(!self.side) => Some(Obvious::Draw),
            None => None,
        }
    }

    /// False only if `mark` cannot win however the game goes on, judging by closed boards alone.
    #[inline]
    pub(crate) fn may_win(&self, mark: Mark) -> bool {
        self.could_win_with(mark, grid::FULL & !self.closed)
    }

    /// Whether `mark` would win if it took all of the open `boards`, and its opponent no more.
    #[inline]
    pub(crate) fn could_win_with(&self, mark: Mark, boards: u16) -> bool {
        let most = self.won_boards(mark) | boards;
        grid::has_line(most)
            || self.rules.counts_boards() && grid::count(most) > grid::count(self.won_boards(!mark))
    }
}
