//! What a move does, as plain facts of the rules.

use crate::game::{Board, Mark, Outcome, Position, Square, grid};

/// The cells of each three in a row, from one end to the other.
const ROWS: [[u8; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// Something that a move achieves for its player. The weightiest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deed {
    WinsGame,
    /// Every reply lets its player win the game at once.
    Traps,
    /// The opponent could make a line of boards before it, and cannot after.
    SpoilsLastLine,
    WinsBoard(Board),
    /// Every reply gives its player a board or a free move.
    Squeezes,
    /// The opponent had a move that wins this board, and has none after it.
    Blocks(Board),
    /// Its player had no move that wins this board, and has one after it.
    Threatens(Board),
}

impl Deed {
    /// All that the legal move `square` achieves, the weightiest first.
    pub fn all(position: &Position, square: Square) -> Vec<Self> {
        let (mover, board) = (position.side_to_move(), square.board());
        let after = &position.after(square);
        if after.is_over() {
            return wins_game(position, square).then_some(Self::WinsGame).into_iter().collect();
        }
        let traps = after.legal_moves().all(|reply| loses_game(after, reply));
        let threatens = |position: &Position, mark| position.capturing_cells(mark, board) != 0;
        let counts = matters(position, board);
        let is_quiet = counts && !position.is_capture(square);
        let deeds = [
            (Self::Traps, traps),
            (
                Self::SpoilsLastLine,
                lines_left(position, !mover) != 0 && lines_left(after, !mover) == 0,
            ),
            (Self::WinsBoard(board), counts && position.is_capture(square)),
            (Self::Squeezes, !traps && after.legal_moves().all(|reply| concedes(after, reply))),
            (
                Self::Blocks(board),
                is_quiet && threatens(position, !mover) && !threatens(after, !mover),
            ),
            (
                Self::Threatens(board),
                is_quiet && !threatens(position, mover) && threatens(after, mover),
            ),
        ];
        deeds.into_iter().filter(|&(_, is_done)| is_done).map(|(deed, _)| deed).collect()
    }
}

pub(super) fn wins_game(position: &Position, square: Square) -> bool {
    position.after(square).outcome() == Some(Outcome::Win(position.side_to_move()))
}

/// A move that wins the game at once, by a line of boards or on their count.
pub(crate) fn winning_move(position: &Position) -> Option<Square> {
    position.legal_moves().find(|&square| wins_game(position, square))
}

/// Whether the opponent has won after `square`, or can with its next move.
pub(crate) fn loses_game(position: &Position, square: Square) -> bool {
    let after = position.after(square);
    after.outcome() == Some(Outcome::Win(after.side_to_move())) || winning_move(&after).is_some()
}

/// Whether the opponent may choose among boards after `square`.
pub(crate) fn gives_free_move(position: &Position, square: Square) -> bool {
    position.after(square).playable_boards().count_ones() > 1
}

/// Whether the opponent has a free move after `square`, or can win a board.
pub(super) fn concedes(position: &Position, square: Square) -> bool {
    gives_free_move(position, square) || position.after(square).can_capture()
}

fn mask(row: [u8; 3]) -> u16 {
    row.into_iter().map(|cell| 1 << cell).sum()
}

/// The boards of all the lines that `mark` could still make.
fn lines_left(position: &Position, mark: Mark) -> u16 {
    let is_within_reach = |board: &Board| match position.is_closed(*board) {
        true => position.winner_of(*board) == Some(mark),
        false => grid::has_line(!position.cells(!mark, *board)),
    };
    let reach: u16 = Board::all().filter(is_within_reach).map(Board::bit).sum();
    ROWS.into_iter().map(mask).filter(|row| row & reach == *row).fold(0, |all, row| all | row)
}

/// Whether it can make any difference to the result who wins `board`.
pub(super) fn matters(position: &Position, board: Board) -> bool {
    let is_needed = |mark| lines_left(position, mark) & board.bit() != 0;
    position.rules().counts_boards() || Mark::BOTH.into_iter().any(is_needed)
}

/// A three in a row through `cell` that lies `within` those cells and has two of the `marked`.
pub(super) fn row_through(cell: u8, marked: u16, within: u16) -> Option<[u8; 3]> {
    let fits = |row: &[u8; 3]| {
        row.contains(&cell) && mask(*row) & !within == 0 && grid::count(mask(*row) & marked) >= 2
    };
    ROWS.into_iter().find(fits)
}

/// A line of boards through `board` of which `mark` has won two, and could win the third.
pub(super) fn threatened_line(position: &Position, mark: Mark, board: Board) -> Option<[u8; 3]> {
    row_through(board.index() as u8, position.won_boards(mark), lines_left(position, mark))
}
