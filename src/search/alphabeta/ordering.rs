//! The order in which a node tries its moves.

use bytemuck::Zeroable;

use super::{
    eval_cache::{EvalCache, UNKNOWN},
    node::Node,
};
use crate::{
    game::{Board, Position, Square, grid},
    platform::prefetch,
    search::{Tuning, feature, queue::Queue},
};

const SLOTS: usize = 1 << 12;
const HISTORY_LIMIT: i32 = 8192;
/// No move counts as gaining or losing more centipawns than this.
const MAX_GAIN: i32 = 400;

/// Which cells have caused cutoffs lately: by the move before, by the marks in their board, and by
/// the big board.
#[derive(Zeroable)]
#[repr(align(32))]
pub(super) struct History([[[i16; 16]; SLOTS]; 3]);

/// Where each table counts the moves in `board`.
#[inline(always)]
fn slots(position: &Position, board: Board) -> [usize; 3] {
    [
        position.last_move().map_or(0, Square::slot) * 2 + position.side_to_move().index(),
        feature::small_board::<SLOTS>(position, board),
        feature::big_board::<SLOTS>(position, board.index() as u16),
    ]
}

impl History {
    /// Starts to fetch the counts for the first board that the mover may play in.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position) {
        let Some(board) = Board::each_of(position.playable_boards()).next() else { return };
        self.0.iter().zip(slots(position, board)).for_each(|(table, slot)| prefetch(&table[slot]));
    }

    /// The sum of the counts for each cell of `board`.
    #[inline(always)]
    fn of_cells(&self, position: &Position, board: Board) -> [i16; 16] {
        let slots = slots(position, board);
        std::array::from_fn(|cell| self.0.iter().zip(slots).map(|(table, s)| table[s][cell]).sum())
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
            for (table, slot) in self.0.iter_mut().zip(slots(position, square.board())) {
                let count = &mut table[slot][usize::from(square.cell())];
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
        node: &Node,
        history: &History,
        eval_cache: &EvalCache,
    ) -> Option<(Square, i32)> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::Rank;
            return self.table_move.map(|square| (square, 0));
        }
        if self.stage == Stage::Rank {
            self.stage = Stage::Rest;
            self.rank(tuning, node, history, eval_cache);
        }
        let (slot, rank) = self.ranked.pop()?;
        Square::from_slot(slot).map(|square| (square, rank))
    }

    /// Ranks by history, by the kind of move, and by its evaluation if that is still in the cache.
    #[inline(never)]
    fn rank(&mut self, tuning: &Tuning, node: &Node, history: &History, eval_cache: &EvalCache) {
        let position = node.position;
        let side = position.side_to_move();
        for board in Board::each_of(position.playable_boards()) {
            let captures = position.capturing_cells(side, board);
            let counts = history.of_cells(position, board);
            let gains = eval_cache.siblings(node.key, board).map(|eval| {
                let surprise = tuning.usual_loss() - i32::from(eval) - node.eval.raw;
                surprise.clamp(-MAX_GAIN, MAX_GAIN) * i32::from(eval != UNKNOWN)
            });
            for cell in grid::cells(position.empty_cells(board)) {
                let square = board.square(cell);
                if Some(square) == self.table_move {
                    continue;
                }
                let penalty =
                    tuning.free_move_penalty() * i32::from(position.is_closed(square.sends_to()));
                let bonus = tuning.capture_bonus() * i32::from(captures >> cell & 1);
                let gain = tuning.gain_weight() * gains[usize::from(cell)];
                let rank = i32::from(counts[usize::from(cell)]) + gain + bonus - penalty;
                self.ranked.push(square.slot() as u8, rank);
            }
        }
    }
}
