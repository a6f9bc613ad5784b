//! A network made ready to play: a row of lanes for every pattern on every board.

use std::{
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
    game::{Board, Position, Square},
    platform::Block,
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
            kernel: Kernel::detect(),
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

    /// The rows that `square`, the last move before `position`, has swapped.
    #[inline(always)]
    fn change(&self, position: &Position, square: Square) -> Change<'_> {
        let board = square.board();
        let side = position.side_to_move();
        let own = position.cells(side, board);
        let other = position.cells(!side, board);
        let rows = |other| {
            let pattern = self.patterns.of_cells(own, other);
            [pattern, pattern::flipped(pattern)].map(|view| self.row(board.index(), view))
        };
        Change { removed: rows(other ^ square.cell_bit()), added: rows(other) }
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
        let square = position.last_move().expect("a position with a parent has a last move");
        self.kernel.advance(parent, &self.change(position, square))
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
        self.assess_child(parent, position).score.into()
    }

    /// [`Self::evaluate_child`], with the volatility.
    #[inline(always)]
    pub fn assess_child(&self, parent: &Accumulator, position: &Position) -> Evaluation {
        let square = position.last_move().expect("a position with a parent has a last move");
        let change = &self.change(position, square);
        let forced = self.forced_row(position);
        let head = self.head(position);
        let [score, volatility] = self.kernel.evaluate_child(parent, change, forced, head);
        Evaluation {
            score: to_centipawns(head, score) as i16,
            volatility: head
                .volatility
                .volatility(volatility / HIDDEN_ONE, position.open_squares()),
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
    Kernel::detect().name()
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
            let change = &evaluator.change(position, position.last_move().unwrap());
            let forced = evaluator.forced_row(position);
            let head = evaluator.head(position);
            let [fast, portable] = [evaluator.kernel, Kernel::Portable].map(|kernel| {
                let child = kernel.advance(parent, change);
                (
                    kernel.evaluate(&child, forced, head),
                    kernel.evaluate_child(parent, change, forced, head),
                    child,
                )
            });
            assert_eq!(fast, portable);
        });
    }
}
