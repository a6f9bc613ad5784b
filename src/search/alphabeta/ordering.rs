//! The order in which a node tries its moves.

use bytemuck::Zeroable;

use crate::{
    game::{Board, Position, Square, grid},
    search::{Tuning, queue::Queue},
};

const HISTORY_LIMIT: i32 = 8192;

/// Which moves have caused cutoffs lately: by square, as replies to a square, and by the marks in
/// their board.
#[derive(Zeroable)]
pub(super) struct History {
    by_square: [[i16; Square::SLOTS]; 2],
    by_reply: [[[i16; 16]; Square::SLOTS]; 2],
    by_pattern: [[i16; 16]; grid::TERNARY_CODES],
}

/// The indices of a move's side, of the move before it, of its board's pattern, and of its cell.
#[inline]
fn context(position: &Position, square: Square) -> [usize; 4] {
    let side = position.side_to_move();
    let board = square.board();
    let pattern = grid::ternary(position.cells(side, board), position.cells(!side, board));
    let last = position.last_move().map_or(0, Square::slot);
    [side.index(), last, pattern.into(), square.cell().into()]
}

impl History {
    #[inline]
    fn get(&self, position: &Position, square: Square) -> i32 {
        let [side, last, pattern, cell] = context(position, square);
        i32::from(self.by_square[side][square.slot()])
            + i32::from(self.by_reply[side][last][cell])
            + i32::from(self.by_pattern[pattern][cell])
    }

    /// Rewards the move that caused a cutoff, at the cost of those `tried` before it.
    pub fn record_cutoff(
        &mut self,
        tuning: &Tuning,
        position: &Position,
        best: Square,
        tried: &[Square],
        depth: i32,
    ) {
        let bonus = (tuning.history_bonus() * depth).min(tuning.max_history_bonus());
        let penalties = tried.iter().map(|&square| (square, -bonus));
        for (square, change) in penalties.chain([(best, bonus)]) {
            let [side, last, pattern, cell] = context(position, square);
            for count in [
                &mut self.by_square[side][square.slot()],
                &mut self.by_reply[side][last][cell],
                &mut self.by_pattern[pattern][cell],
            ] {
                *count += (change - i32::from(*count) * bonus / HISTORY_LIMIT) as i16;
            }
        }
    }
}

/// Hands out a node's moves, best first. The rest are ranked only if the table's move fails.
pub(super) struct MovePicker {
    table_move: Option<Square>,
    stage: Stage,
    /// By the slots of their squares.
    ranked: Queue,
}

#[derive(PartialEq)]
enum Stage {
    TableMove,
    Rank,
    Rest,
}

impl MovePicker {
    #[inline]
    pub fn new(position: &Position, table_move: Option<Square>) -> Self {
        let table_move = table_move.filter(|&square| position.is_legal(square));
        let stage = if table_move.is_some() { Stage::TableMove } else { Stage::Rank };
        Self { table_move, stage, ranked: Queue::default() }
    }

    /// The next move and its rank. The table's move has a rank of zero.
    #[inline(always)]
    pub fn next(
        &mut self,
        tuning: &Tuning,
        position: &Position,
        history: &History,
    ) -> Option<(Square, i32)> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::Rank;
            return self.table_move.map(|square| (square, 0));
        }
        if self.stage == Stage::Rank {
            self.stage = Stage::Rest;
            self.rank(tuning, position, history);
        }
        let (slot, rank) = self.ranked.pop()?;
        Square::from_slot(slot).map(|square| (square, rank))
    }

    #[inline(never)]
    fn rank(&mut self, tuning: &Tuning, position: &Position, history: &History) {
        let side = position.side_to_move();
        for board in Board::each_of(position.playable_boards()) {
            let captures = position.capturing_cells(side, board);
            for cell in grid::cells(position.empty_cells(board)) {
                let square = board.square(cell);
                if Some(square) == self.table_move {
                    continue;
                }
                let penalty =
                    tuning.free_move_penalty() * i32::from(position.is_closed(square.sends_to()));
                let bonus = tuning.capture_bonus() * i32::from(captures >> cell & 1);
                let rank = history.get(position, square) + bonus - penalty;
                self.ranked.push(square.slot() as u8, rank);
            }
        }
    }
}
