//! The ways to write a square.

use super::foreign::READING_ORDER;
use crate::game::{Board, Mark, Position, Rules, Square};

/// What pairs of digits mean. A square's name is understood under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "page", derive(serde::Deserialize), serde(rename_all = "kebab-case"))]
pub(crate) enum Notation {
    /// Nothing, except in classic, where they are `x,y` from the top left.
    #[default]
    Names,
    /// `row col` from the top left.
    Codingame,
    /// `5-3`: the board and the cell, each from 1 to 9 in reading order.
    BoardCell,
}

#[cfg(feature = "page")]
impl Notation {
    pub fn write(self, square: Square, rules: Rules) -> String {
        match self {
            Self::Names => square.to_string(),
            Self::Codingame => {
                let (row, col) = row_col(square, rules);
                format!("{row} {col}")
            }
            Self::BoardCell => {
                let board = READING_ORDER[square.board().index()] + 1;
                let cell = READING_ORDER[usize::from(square.cell())] + 1;
                format!("{board}-{cell}")
            }
        }
    }

    /// The names of the file and of the rank that are this many from the bottom left.
    pub fn axes(self, number: u8, rules: Rules) -> (String, String) {
        match self {
            Self::Codingame => (number.to_string(), (rules.width() - 1 - number).to_string()),
            _ => (char::from(b'a' + number).to_string(), (number + 1).to_string()),
        }
    }

    pub fn join(self, moves: &[Square], rules: Rules) -> String {
        let moves: Vec<String> = moves.iter().map(|&square| self.write(square, rules)).collect();
        moves.join(if self == Self::Codingame { ", " } else { " " })
    }
}

/// `e5 d6 b8`
#[cfg(feature = "page")]
pub(crate) fn join(moves: &[Square]) -> String {
    Notation::Names.join(moves, Rules::Standard)
}

/// A square as CodinGame writes it: the row and the column from the top left.
#[cfg(feature = "page")]
pub(crate) fn row_col(square: Square, rules: Rules) -> (u8, u8) {
    (rules.width() - 1 - square.rank(), square.file())
}

/// The square at a row and a column from the top left.
pub(crate) fn from_row_col(row: u8, col: u8, rules: Rules) -> Option<Square> {
    Square::at(col, (rules.width() - 1).checked_sub(row)?).filter(|_| col < rules.width())
}

/// The square at a board and a cell, each from 1 to 9 in reading order.
pub(super) fn from_board_cell(board: u8, cell: u8) -> Option<Square> {
    let index = |place: u8| READING_ORDER.get(usize::from(place.checked_sub(1)?)).copied();
    Some(Board::new(index(board)?)?.square(index(cell)?))
}

/// `3.` before a move of X in `position`, and `3...` before a move of O.
pub(crate) fn move_number(position: &Position) -> String {
    let dots = if position.side_to_move() == Mark::X { "." } else { "..." };
    format!("{}{dots}", position.ply() / 2 + 1)
}
