//! What is known of a node's moves before they are evaluated: their history, and their kind.
//!
//! The nine cells of a board are ranked together, in loops that become vector code.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;

use crate::{
    game::{Board, Position, Square, grid},
    platform::prefetch,
    search::{Tuning, feature},
};

const SLOTS: usize = 1 << 12;
const HISTORY_LIMIT: i32 = 8192;

/// A number for each cell of a board, and padding to fill a vector.
type Lanes = [i16; 16];

/// For each mask, a lane of zero for each cell that it lacks. The others have the cell's number in
/// their low four bits, and ones above.
static SPREAD: [Lanes; 512] = {
    let mut table = [[0; 16]; 512];
    let mut index = 0;
    while index < 512 * 9 {
        let (mask, cell) = (index / 9, index % 9);
        if mask >> cell & 1 == 1 {
            table[mask][cell] = !15 | cell as i16;
        }
        index += 1;
    }
    table
};

#[inline(always)]
fn spread(mask: u16) -> &'static Lanes {
    &SPREAD[usize::from(mask & grid::FULL)]
}

/// Which cells have caused cutoffs lately: by the move before, by the marks in their board, and by
/// the big board.
#[derive(Zeroable)]
#[repr(align(32))]
pub(super) struct History([[Lanes; SLOTS]; 3]);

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
        let board = Board::first_of(position.playable_boards());
        self.0.iter().zip(slots(position, board)).for_each(|(table, slot)| prefetch(&table[slot]));
    }

    /// Ranks by history. Winning the board adds to that, and giving a free move takes from it.
    #[inline(always)]
    pub fn rank(&self, tuning: &Tuning, position: &Position, board: Board) -> Ranks {
        let captures = spread(position.capturing_cells(position.side_to_move(), board));
        let freeing = spread(position.closed_boards());
        let mut ranks: Lanes = [0; _];
        for (table, slot) in self.0.iter().zip(slots(position, board)) {
            ranks.iter_mut().zip(&table[slot]).for_each(|(rank, count)| *rank += count);
        }
        for (cell, rank) in ranks.iter_mut().enumerate() {
            // As a mask, a lane spoils only the low four bits, which are too small to matter.
            let bonus = captures[cell] & tuning.capture_bonus() as i16;
            let penalty = freeing[cell] & tuning.free_move_penalty() as i16;
            *rank = rank.saturating_add(bonus - penalty);
        }
        Ranks(ranks)
    }

    /// The move of the highest rank, among the `cells` of each playable board.
    #[inline(always)]
    pub fn best(
        &self,
        tuning: &Tuning,
        position: &Position,
        cells: impl Fn(Board) -> u16,
    ) -> Option<Square> {
        let mut best = (0, Board::first_of(0));
        for board in Board::each_of(position.playable_boards()) {
            let greatest = self.rank(tuning, position, board).greatest(cells(board));
            best = select_unpredictable(greatest >= best.0, (greatest, board), best);
        }
        let (greatest, board) = best;
        (greatest > 0).then(|| board.square(greatest as u8 & 15))
    }

    /// Rewards the move that caused a cutoff, at the cost of those `tried` before it.
    #[inline(always)]
    pub fn record_cutoff(
        &mut self,
        tuning: &Tuning,
        position: &Position,
        best: Square,
        tried: &[Square],
        depth: i32,
    ) {
        let bonus = (tuning.history_bonus() * depth).min(tuning.max_history_bonus());
        let mut record = |square: Square, change: i32| {
            for (table, slot) in self.0.iter_mut().zip(slots(position, square.board())) {
                let count = &mut table[slot][usize::from(square.cell())];
                *count += (change - (i32::from(*count) * bonus).div_euclid(HISTORY_LIMIT)) as i16;
            }
        };
        tried.iter().for_each(|&square| record(square, -bonus));
        record(best, bonus);
    }
}

/// The ranks of the moves in one board.
pub(super) struct Ranks(Lanes);

impl Ranks {
    #[inline(always)]
    pub fn of(&self, square: Square) -> i32 {
        self.0[usize::from(square.cell())].into()
    }

    /// A mask that has the cells which rank at least so high.
    #[inline(always)]
    pub fn at_least(&self, least: i16) -> u16 {
        (0..16).fold(0, |cells, cell| cells | u16::from(self.0[cell] >= least) << cell)
    }

    /// The best of `cells` in the low four bits, under its rank made positive. Zero if there is none.
    #[inline(always)]
    fn greatest(&self, cells: u16) -> i16 {
        let mut greatest = 0;
        for (rank, lane) in self.0.iter().zip(spread(cells)) {
            let positive = (rank >> 2) + (1 << 14);
            greatest = greatest.max((positive | 15) & lane);
        }
        greatest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn the_best_move_is_the_one_that_a_plain_search_of_the_ranks_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut history: Box<History> = bytemuck::zeroed_box();
        let limit = HISTORY_LIMIT as i16;
        history.0.as_flattened_mut().as_flattened_mut().fill_with(|| rng.i16(-limit..=limit));
        let tuning = &Tuning::DEFAULT;
        for mut position in [Position::new(Rules::Standard); 200] {
            while let Some(next) = position.random_move(&mut rng) {
                let wanted = rng.u16(..) & rng.u16(..);
                let rank =
                    |square: Square| history.rank(tuning, &position, square.board()).of(square);
                let moves = position.legal_moves().filter(|square| wanted & square.cell_bit() != 0);
                let best =
                    history.best(tuning, &position, |board| position.empty_cells(board) & wanted);

                assert!(best.is_none_or(|best| moves.clone().any(|square| square == best)));
                // It tells ranks apart only to 64.
                assert_eq!(best.map(|best| rank(best) >> 6), moves.map(|own| rank(own) >> 6).max());
                position.make(next);
            }
        }
    }
}
