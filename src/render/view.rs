//! Positions and judged moves as the pages draw them, which takes no knowledge of the rules.

use serde::Serialize;

use super::review;
use crate::{
    game::{Board, Mark, Position, Rules, Square},
    notation::Notation,
    review::ReviewedMove,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct BoardView {
    /// `x`, `o` or `.` for each square, by its index.
    cells: String,
    /// The same for each small board, or `#` if it is drawn.
    boards: String,
    playable: u16,
    last: Option<usize>,
    side: char,
}

impl BoardView {
    pub fn new(position: &Position) -> Self {
        Self {
            cells: Square::all()
                .map(|square| position.mark_at(square).map_or('.', Mark::letter))
                .collect(),
            boards: Board::all().map(|board| Self::letter_of(position, board)).collect(),
            playable: position.playable_boards(),
            last: position.last_move().map(Square::index),
            side: position.side_to_move().letter(),
        }
    }

    pub fn letter_of(position: &Position, board: Board) -> char {
        position
            .winner_of(board)
            .map_or(if position.is_closed(board) { '#' } else { '.' }, Mark::letter)
    }
}

/// What the squares, the files and the ranks are called.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Labels {
    /// By index.
    squares: Vec<String>,
    /// From the left, and as many as the board is wide.
    files: Vec<String>,
    /// From the bottom.
    ranks: Vec<String>,
}

impl Labels {
    pub fn new(rules: Rules, notation: Notation) -> Self {
        let width = rules.width();
        let name = |square: Square| match square.file().max(square.rank()) < width {
            true => notation.write(square, rules),
            false => String::new(),
        };
        let (files, ranks) = (0..width).map(|number| notation.axes(number, rules)).unzip();
        Self { squares: Square::all().map(name).collect(), files, ranks }
    }
}

/// What a review says of one move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct MoveNote {
    judgement: &'static str,
    symbol: &'static str,
    text: String,
    best: usize,
    /// X's winning chance before the move and after it, in percent.
    chances: [f64; 2],
}

impl MoveNote {
    pub fn new(reviewed: &ReviewedMove, notation: Notation) -> Self {
        Self {
            judgement: reviewed.judgement().name(),
            symbol: reviewed.judgement().symbol(),
            text: review::comment(reviewed, notation),
            best: reviewed.best().first_move().index(),
            chances: [reviewed.best(), reviewed.played()]
                .map(|line| reviewed.chance_of(Mark::X, line)),
        }
    }
}
