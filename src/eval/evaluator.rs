//! A network made ready to play: a row of lanes for every pattern on every board.

use std::{
    hint::select_unpredictable,
    io,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use bytemuck::Zeroable;

use super::{
    Evaluation, FormatError, MAX_EVAL, Network, SCALE, Wdl, WdlModel,
    head::Head,
    kernel::{Accumulator, Change, Kernel, Lanes},
    layout::{HIDDEN_ONE, LATER_SHIFT, Layout},
    pattern::{self, PATTERNS, Patterns},
    rows,
};
use crate::{
    game::{Board, Mark, Position, Square, grid},
    platform::{Block, CAN_PREFETCH, prefetch},
};

/// Scores positions. It takes 51 MB, so engines that use the same network share one.
pub(crate) struct Evaluator {
    rows: Block<Lanes>,
    /// By rule set. Classic is searched to the end, and has a head of zeroes.
    heads: Box<[Head; 3]>,
    draws: [WdlModel; 3],
    patterns: &'static Patterns,
    kernel: Kernel,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum EvaluatorError {
    #[error("cannot allocate the network's rows: {0}")]
    Memory(io::Error),
    #[error("the network cannot be used: {0}")]
    Network(FormatError),
}

impl Evaluator {
    /// The evaluator of `network`: one that is already in use, or else a new one.
    pub fn shared(network: &Network) -> Result<Arc<Self>, EvaluatorError> {
        static IN_USE: Mutex<Vec<(Network, Weak<Evaluator>)>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|(_, evaluator)| evaluator.strong_count() > 0);
        let mut same = in_use.iter().filter(|(own, _)| own == network);
        if let Some(evaluator) = same.find_map(|(_, evaluator)| evaluator.upgrade()) {
            return Ok(evaluator);
        }
        let evaluator = Arc::new(Self::new(network)?);
        in_use.push((network.clone(), Arc::downgrade(&evaluator)));
        Ok(evaluator)
    }

    fn new(network: &Network) -> Result<Self, EvaluatorError> {
        let mut rows = Block::zeroed(rows::ROWS).map_err(EvaluatorError::Memory)?;
        rows::generate(network, &mut rows).map_err(EvaluatorError::Network)?;
        let heads = Layout::new(network.shape).heads;
        let [standard, codingame] = [0, 1]
            .map(|head| Head::new(heads[head], &network.parameters, network.volatility[head]));
        Ok(Self {
            rows,
            heads: Box::new([standard, codingame, Head::zeroed()]),
            draws: [network.draws[0], network.draws[1], network.draws[0]],
            patterns: Patterns::get(),
            kernel: Kernel::fastest(),
        })
    }

    #[inline(always)]
    fn row(&self, run: usize, pattern: u16) -> &Lanes {
        &self.rows[run * PATTERNS + usize::from(pattern)]
    }

    #[inline(always)]
    fn head(&self, position: &Position) -> &Head {
        &self.heads[position.rules() as usize]
    }

    #[inline(always)]
    fn forced_row(&self, position: &Position) -> &Lanes {
        let pattern = |board| self.patterns.of_board(position, position.side_to_move(), board);
        self.row(9 + pattern::destination(position), position.forced_board().map_or(0, pattern))
    }

    /// The [`Self::forced_row`] after `square`, which leaves its own board as the pattern `after`.
    /// It has no branch, as none could be predicted.
    #[inline(always)]
    fn forced_row_after(&self, position: &Position, square: Square, after: u16) -> &Lanes {
        let board = square.board();
        let closing = u16::from(pattern::is_closed(after)) << board.index();
        let open = grid::FULL & !(position.closed_boards() | closing);
        let playable = select_unpredictable(open & square.cell_bit() == 0, open, square.cell_bit());
        let next = Board::first_of(playable);
        let unchanged = self.patterns.of_board(position, !position.side_to_move(), next);
        let pattern = select_unpredictable(next == board, after, unchanged);
        let forced = (9 + next.index()) * PATTERNS + usize::from(pattern);
        &self.rows[select_unpredictable(grid::has_several(playable), rows::FREE_MOVE, forced)]
    }

    /// The pattern of the board of `square` before a move there, and after it, as the next `mover`
    /// sees them. It is the same whether or not `position` has the move.
    #[inline(always)]
    fn patterns_around(&self, position: &Position, square: Square, mover: Mark) -> [u16; 2] {
        let own = position.cells(mover, square.board());
        let other = position.cells(!mover, square.board());
        let of = |other| self.patterns.of_cells(own, other);
        [of(other & !square.cell_bit()), of(other | square.cell_bit())]
    }

    /// The rows that swap when `board` goes from one pattern to the other.
    #[inline(always)]
    fn change(&self, board: Board, [before, after]: [u16; 2]) -> Change<'_> {
        let rows = |own| [own, pattern::flipped(own)].map(|view| self.row(board.index(), view));
        Change { removed: rows(before), added: rows(after) }
    }

    /// The rows that the last move before `position` has swapped.
    #[inline(always)]
    fn last_change(&self, position: &Position) -> Change<'_> {
        let square = position.last_move().expect("a position with a parent has a last move");
        self.change(square.board(), self.patterns_around(position, square, position.side_to_move()))
    }

    /// The accumulator of `position`, from nothing.
    pub fn accumulate(&self, position: &Position) -> Accumulator {
        Accumulator([position.side_to_move(), !position.side_to_move()].map(|viewer| {
            Board::all().fold(self.head(position).lanes, |sum, board| {
                let row = self.row(board.index(), self.patterns.of_board(position, viewer, board));
                Lanes(std::array::from_fn(|lane| sum.0[lane].wrapping_add(row.0[lane])))
            })
        }))
    }

    /// The accumulator of `position`, from that of the position before its last move.
    #[inline(always)]
    pub fn advance(&self, parent: &Accumulator, position: &Position) -> Accumulator {
        self.kernel.advance(parent, &self.last_change(position))
    }

    /// The value of `position` to its mover, in centipawns.
    #[inline(always)]
    pub fn evaluate(&self, accumulator: &Accumulator, position: &Position) -> i32 {
        let forced = self.forced_row(position);
        let head = self.head(position);
        to_centipawns(head, self.kernel.evaluate(accumulator, forced, head)[0])
    }

    /// The value of `position`, where there is no accumulator to start from.
    pub fn evaluate_afresh(&self, position: &Position) -> i32 {
        self.evaluate(&self.accumulate(position), position)
    }

    /// The value of `position`, from its parent's accumulator. Quicker if it needs none of its own.
    #[inline(always)]
    pub fn evaluate_child(&self, parent: &Accumulator, position: &Position) -> i32 {
        let change = &self.last_change(position);
        let forced = self.forced_row(position);
        let head = self.head(position);
        to_centipawns(head, self.kernel.evaluate_child(parent, change, forced, head)[0])
    }

    /// The evaluation after the legal move `square`, for the mover there, without making the move.
    /// It means nothing if that ends the game.
    #[inline(always)]
    pub fn assess(
        &self,
        accumulator: &Accumulator,
        position: &Position,
        square: Square,
    ) -> Evaluation {
        let patterns @ [_, after] =
            self.patterns_around(position, square, !position.side_to_move());
        let change = &self.change(square.board(), patterns);
        let forced = self.forced_row_after(position, square, after);
        let head = self.head(position);
        let [score, volatility] = self.kernel.evaluate_child(accumulator, change, forced, head);
        let empty = grid::count(position.empty_cells(square.board()));
        let closing = select_unpredictable(pattern::is_closed(after), empty, 1);
        Evaluation {
            score: to_centipawns(head, score) as i16,
            volatility: head.volatility.volatility(volatility, position.open_squares() - closing),
        }
    }

    /// Starts to fetch the new rows for each of `moves`, so that their evaluations wait for memory
    /// once and not in turn.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, moves: impl Iterator<Item = Square>) {
        if !CAN_PREFETCH {
            return;
        }
        for square in moves {
            let patterns @ [_, after] =
                self.patterns_around(position, square, !position.side_to_move());
            let [own, other] = self.change(square.board(), patterns).added;
            for row in [own, other, self.forced_row_after(position, square, after)] {
                row.0.as_chunks::<32>().0.iter().for_each(prefetch);
            }
        }
    }

    /// What each of the volatility's weights is multiplied by.
    #[cfg(feature = "cli")]
    pub fn volatility_inputs(&self, position: &Position) -> [f32; super::VolatilityWeights::COUNT] {
        let accumulator = self.accumulate(position);
        let hidden =
            super::kernel::hidden(&accumulator, self.forced_row(position), self.head(position));
        let stage = f32::from(position.open_squares()) / super::VolatilityWeights::SQUARES as f32;
        std::array::from_fn(|input| match hidden.get(input) {
            Some(&unit) => unit as f32 / HIDDEN_ONE as f32,
            None => [stage, 1.0][input - hidden.len()],
        })
    }

    /// The chances of the mover in `position`, if a search gives it `score`.
    pub fn wdl(&self, score: i32, position: &Position) -> Wdl {
        self.draws[position.rules() as usize].at(position.open_squares()).wdl(score)
    }
}

/// The name of the kernel that evaluators use on this machine.
pub(crate) fn kernel_name() -> &'static str {
    Kernel::fastest().name()
}

#[inline(always)]
fn to_centipawns(head: &Head, sum: i32) -> i32 {
    ((sum + head.score_bias) / ((HIDDEN_ONE << LATER_SHIFT) / SCALE as i32))
        .clamp(-MAX_EVAL, MAX_EVAL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    /// Calls `check` with each position of some random games, and its parent's accumulator.
    fn for_each_position(evaluator: &Evaluator, check: impl Fn(&Accumulator, &Position)) {
        let mut rng = fastrand::Rng::with_seed(7);
        for rules in [Rules::Standard, Rules::Codingame].repeat(50) {
            let mut position = Position::new(rules);
            while let Some(square) = position.random_move(&mut rng) {
                let parent = evaluator.accumulate(&position);
                position = position.after(square);
                check(&parent, &position);
            }
        }
    }

    #[test]
    fn incremental_matches_fresh() {
        let evaluator = Evaluator::shared(&Network::embedded()).unwrap();
        for_each_position(&evaluator, |parent, position| {
            let fresh = evaluator.accumulate(position);
            assert_eq!(evaluator.advance(parent, position), fresh);
            assert_eq!(
                evaluator.evaluate_child(parent, position),
                evaluator.evaluate(&fresh, position)
            );
        });
    }

    #[test]
    fn a_move_is_assessed_as_the_position_after_it_is_evaluated() {
        let evaluator = Evaluator::shared(&Network::embedded()).unwrap();
        for_each_position(&evaluator, |_, position| {
            let accumulator = evaluator.accumulate(position);
            for square in position.legal_moves().filter(|&own| !position.after(own).is_over()) {
                let score = evaluator.assess(&accumulator, position, square).score;
                assert_eq!(i32::from(score), evaluator.evaluate_afresh(&position.after(square)));
            }
        });
    }

    #[test]
    fn rows_that_do_not_fit_sixteen_bits_are_refused() {
        let network = Network::embedded();
        let inflated: Vec<f32> = network.to_floats().iter().map(|value| value * 9.0).collect();
        let network = Network::quantise(network.shape, &inflated, network.draws);
        assert!(matches!(Evaluator::shared(&network), Err(EvaluatorError::Network(_))));
    }

    #[test]
    fn vector_code_matches_portable() {
        let evaluator = Evaluator::shared(&Network::embedded()).unwrap();
        for_each_position(&evaluator, |parent, position| {
            let change = &evaluator.last_change(position);
            let forced = evaluator.forced_row(position);
            let head = evaluator.head(position);
            let results = |kernel: Kernel| {
                let child = kernel.advance(parent, change);
                (
                    kernel.evaluate(&child, forced, head),
                    kernel.evaluate_child(parent, change, forced, head),
                    child,
                )
            };
            for kernel in Kernel::available() {
                assert_eq!(results(kernel), results(Kernel::Portable), "{}", kernel.name());
            }
        });
    }
}
