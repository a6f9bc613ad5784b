//! A network made ready to play: a row of lanes for every pattern on every board.

use std::{
    io,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use bytemuck::Zeroable;

use super::{
    DrawModel, MAX_EVAL, Network, SCALE, Wdl,
    head::Head,
    kernel::{Accumulator, Change, Kernel, Lanes},
    layout::{
        BOARDS, EMBEDDING, ENCODER, ENCODER_LAYERS, FORCED, HEADS, HIDDEN_ONE, LANE_ONE, LANES,
        LATER_SHIFT,
    },
    matrix::{self, EXACT, LINEAR, RELU},
    pattern::{self, PATTERNS, Patterns},
};
use crate::{
    game::{Board, Position, Rules, Square},
    memory::Block,
};

/// Scores positions. It takes 51 MB, so engines that use the same network share one.
pub(crate) struct Evaluator {
    /// A run of [`PATTERNS`] rows for each board, then one for each board as the forced one, and
    /// last the one row for a free move.
    rows: Block<Lanes>,
    /// By rule set. Classic is searched to the end, and has a head of zeroes.
    heads: Box<[Head; 3]>,
    draws: [DrawModel; 3],
    patterns: &'static Patterns,
    kernel: Kernel,
}

impl Evaluator {
    /// The evaluator of `network`: one that is already in use, or else a new one.
    pub fn shared(network: &Network) -> io::Result<Arc<Self>> {
        static IN_USE: Mutex<Vec<(Network, Weak<Evaluator>)>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|(_, evaluator)| evaluator.strong_count() > 0);
        if let Some(evaluator) =
            in_use.iter().filter(|(own, _)| own == network).find_map(|(_, e)| e.upgrade())
        {
            return Ok(evaluator);
        }
        let evaluator = Arc::new(Self::new(network)?);
        in_use.push((network.clone(), Arc::downgrade(&evaluator)));
        Ok(evaluator)
    }

    fn new(network: &Network) -> io::Result<Self> {
        let [standard, codingame] = HEADS.map(|layout| Head::new(layout, network.parameters()));
        Ok(Self {
            rows: generate_rows(&network.to_floats())?,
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
        self.row(9 + pattern::target(position), position.forced_board().map_or(0, pattern))
    }

    /// The rows that `square`, the last move before `position`, has swapped.
    #[inline(always)]
    fn change(&self, position: &Position, square: Square) -> Change<'_> {
        let (board, side) = (square.board(), position.side_to_move());
        let (own, other) = (position.cells(side, board), position.cells(!side, board));
        let views =
            |other| [self.patterns.of_cells(own, other), self.patterns.of_cells(other, own)];
        let rows = |other| views(other).map(|pattern| self.row(board.index(), pattern));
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
        self.kernel.advance(parent, self.change(position, square))
    }

    /// The value of `position` to its mover, in centipawns.
    #[inline(always)]
    pub fn evaluate(&self, accumulator: &Accumulator, position: &Position) -> i32 {
        to_centipawns(self.kernel.evaluate(
            accumulator,
            self.forced_row(position),
            self.head(position),
        ))
    }

    /// The value of `position`, from its parent's accumulator. Quicker if it needs none of its own.
    #[inline(always)]
    pub fn evaluate_child(&self, parent: &Accumulator, position: &Position) -> i32 {
        let square = position.last_move().expect("a position with a parent has a last move");
        let change = self.change(position, square);
        to_centipawns(self.kernel.evaluate_child(
            parent,
            change,
            self.forced_row(position),
            self.head(position),
        ))
    }

    pub fn wdl(&self, score: i32, rules: Rules) -> Wdl {
        self.draws[rules as usize].wdl(score)
    }
}

#[inline(always)]
fn to_centipawns(output: i32) -> i32 {
    (output / ((HIDDEN_ONE << LATER_SHIFT) / SCALE as i32)).clamp(-MAX_EVAL, MAX_EVAL)
}

/// Runs the encoder on every pattern, and projects each embedding onto every board.
fn generate_rows(parameters: &[f32]) -> io::Result<Block<Lanes>> {
    /// Patterns at a time: few enough to stay in the cache.
    const CHUNK: usize = 48;
    let mut rows: Block<Lanes> = Block::zeroed(18 * PATTERNS + 1)?;
    let (mut hidden, mut embeddings) = ([0.0; CHUNK * ENCODER], vec![0.0; PATTERNS * EMBEDDING]);
    let features = Patterns::get().features();
    for (input, out) in
        features.chunks(CHUNK * pattern::FEATURES).zip(embeddings.chunks_mut(CHUNK * EMBEDDING))
    {
        let hidden = &mut hidden[..out.len() / EMBEDDING * ENCODER];
        ENCODER_LAYERS[0].apply::<EXACT>(parameters, input, RELU, hidden);
        ENCODER_LAYERS[1].apply::<EXACT>(parameters, hidden, LINEAR, out);
    }
    embeddings.iter_mut().for_each(|value| *value *= f32::from(LANE_ONE));

    let projections = (0..9)
        .map(|board| BOARDS.block(board))
        .chain((0..pattern::TARGETS).map(|t| FORCED.block(t)));
    for (run, projection) in rows.chunks_mut(PATTERNS).zip(projections) {
        for (rows, input) in run.chunks_mut(CHUNK).zip(embeddings.chunks(CHUNK * EMBEDDING)) {
            let mut sums = [0.0; CHUNK * LANES];
            let (input, sums) = (&input[..rows.len() * EMBEDDING], &mut sums[..rows.len() * LANES]);
            matrix::add_product::<EXACT>(input, projection.of(parameters), LANES, sums);
            for (row, sums) in rows.iter_mut().zip(sums.as_chunks::<LANES>().0) {
                // Adding 1.5 * 2^23 rounds to an integer in the low bits, in code that vectorises.
                row.0 = sums.map(|sum| (sum + 12_582_912.0).to_bits() as i16);
            }
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn vector_code_matches_portable() {
        let evaluator = Evaluator::shared(&Network::embedded()).unwrap();
        for_each_position(&evaluator, |parent, position| {
            let change = evaluator.change(position, position.last_move().unwrap());
            let (forced, head) = (evaluator.forced_row(position), evaluator.head(position));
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
