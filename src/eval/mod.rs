//! A position's value to the side to move, from tables over 3x3 patterns.

mod chances;

pub use chances::Wdl;
pub(crate) use chances::{centipawns, expected_points};

use crate::game::{Board, Mark, Position, Rules, grid};

/// No evaluation is further from zero than this.
pub(crate) const MAX_EVAL: i32 = 4000;

/// How many lines pass through each cell.
const CELL_WORTH: [i32; 9] = [3, 2, 3, 2, 4, 2, 3, 2, 3];

/// The value of the open boards to X, carried from a position to its children.
#[derive(Clone)]
pub(crate) struct Accumulator(i32);

/// Scores positions.
pub(crate) struct Evaluator {
    /// The promise of a 3x3 grid, by the ternary code of a player's cells and those denied to it.
    promise: Vec<i16>,
}

impl Evaluator {
    pub fn new() -> Self {
        let mut promise = vec![0; grid::TERNARY_CODES];
        for (own, denied) in (0..512).flat_map(|a| (0..512).map(move |b| (a, b))) {
            if own & denied == 0 {
                let live = grid::LINES.into_iter().filter(|line| line & denied == 0);
                let worth = live.map(|line| [0, 1, 4, 0][usize::from(grid::count(line & own))]);
                promise[usize::from(grid::ternary(own, denied))] = worth.sum();
            }
        }
        Self { promise }
    }

    fn promise(&self, own: u16, denied: u16) -> i32 {
        self.promise[usize::from(grid::ternary(own, denied))].into()
    }

    fn board_value(&self, board: Board, x: u16, o: u16) -> i32 {
        CELL_WORTH[board.index()] * (self.promise(x, o) - self.promise(o, x))
    }

    pub fn accumulate(&self, position: &Position) -> Accumulator {
        let value = |b| self.board_value(b, position.cells(Mark::X, b), position.cells(Mark::O, b));
        Accumulator(Board::each_of(!position.closed_boards()).map(value).sum())
    }

    /// The accumulator of `position`, from that of the position before its last move.
    pub fn advance(&self, parent: &Accumulator, position: &Position) -> Accumulator {
        let Some(square) = position.last_move() else { return self.accumulate(position) };
        let board = square.board();
        let [x, o] = Mark::BOTH.map(|mark| position.cells(mark, board));
        let now = if position.is_closed(board) { 0 } else { self.board_value(board, x, o) };
        let was = self.board_value(board, x & !square.cell_bit(), o & !square.cell_bit());
        Accumulator(parent.0 + now - was)
    }

    pub fn evaluate(&self, accumulator: &Accumulator, position: &Position) -> i32 {
        let side = position.side_to_move();
        let big_board = |mark| {
            let won = position.won_boards(mark);
            let each = if position.rules().counts_boards() { 110 } else { 70 };
            each * i32::from(grid::count(won))
                + 22 * self.promise(won, position.closed_boards() & !won)
        };
        let small_boards = if side == Mark::X { accumulator.0 } else { -accumulator.0 };
        let tempo = if position.forced_board().is_none() { 70 } else { 15 };
        big_board(side) - big_board(!side) + 3 * small_boards + tempo
    }

    pub fn wdl(&self, score: i32, _rules: Rules) -> Wdl {
        chances::DrawModel { margin: 1.0, slope: 1.0 }.wdl(score)
    }
}
