//! Random openings, no two the same up to symmetry.
//!
//! A match file holds only its seed, so the openings of a seed must never change. That is why this
//! has a hash of its own, apart from the engine's key, and why a test pins what it gives.

use arrayvec::ArrayVec;
use fastrand::Rng;

use crate::game::{Board, Game, Mark, Position, Rules, Square, Symmetry, grid};

/// Bits for remembering openings. Two that share a bit cost the later one its turn, and no more.
const SEEN_BITS: usize = 1 << 23;
/// So many repeats in a row mean that there is nothing new left.
const PATIENCE: u32 = 20_000;
/// The positions whose bit is remembered, which makes quick work of all those repeats.
const CACHED: usize = 4096;
const LONGEST: usize = 16;

/// It takes a fixed amount of memory.
pub(crate) struct RandomOpenings {
    start: Position,
    pub plies: usize,
    rng: Rng,
    seen: Vec<u64>,
    /// The engine's key of a position, and its bit in `seen`.
    cache: Vec<Option<(u64, usize)>>,
}

impl RandomOpenings {
    pub fn new(rules: Rules, plies: usize, seed: u64) -> Self {
        let seen = vec![0; SEEN_BITS / 64];
        let cache = vec![None; CACHED];
        Self { start: Position::new(rules), plies, rng: Rng::with_seed(seed), seen, cache }
    }

    /// The longest opening that cannot have ended the game.
    pub const fn max_plies(rules: Rules) -> usize {
        if matches!(rules, Rules::Classic) { 4 } else { LONGEST }
    }

    /// Lets every opening come up again.
    pub fn forget(&mut self) {
        self.seen.fill(0);
    }

    /// A random opening, if it is new.
    fn draw(&mut self) -> Option<Game> {
        let mut position = self.start;
        let mut moves = ArrayVec::<Square, LONGEST>::new();
        for _ in 0..self.plies {
            let square = position.random_move(&mut self.rng)?;
            moves.push(square);
            position = position.after(square);
        }
        let bit = self.bit_of(&position);
        if self.seen[bit / 64] >> (bit % 64) & 1 == 1 {
            return None;
        }
        self.seen[bit / 64] |= 1 << (bit % 64);
        let mut game = Game::new(self.start);
        moves.into_iter().try_for_each(|square| game.play(square)).ok()?;
        Some(game)
    }

    fn bit_of(&mut self, position: &Position) -> usize {
        let key = position.key();
        let slot = &mut self.cache[(key >> 32) as usize % CACHED];
        if let Some((_, bit)) = slot.filter(|&(cached, _)| cached == key) {
            return bit;
        }
        let hashes = Symmetry::ALL.map(|symmetry| fixed_hash(&position.transformed(symmetry)));
        let bit = (hashes.into_iter().fold(u64::MAX, u64::min) >> 32) as usize % SEEN_BITS;
        *slot = Some((key, bit));
        bit
    }
}

impl Iterator for RandomOpenings {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        (0..PATIENCE).find_map(|_| self.draw())
    }
}

/// A hash that is part of the match format. Nothing in it may change.
fn fixed_hash(position: &Position) -> u64 {
    const MULTIPLIERS: [u64; 11] = [
        0xe220_a839_7b1d_cdaf,
        0x6e78_9e6a_a1b9_65f5,
        0x06c4_5d18_8009_454f,
        0xf88b_b8a8_724c_81ed,
        0x1b39_896a_51a8_749b,
        0x53cb_9f0c_747e_a2eb,
        0x2c82_9abe_1f45_32e1,
        0xc584_133a_c916_ab3d,
        0x3ee5_7890_41c9_8ac3,
        0xf3b8_488c_368c_b0a7,
        0x657e_ecdd_3cb1_3d09,
    ];
    let state = |board: Board| match position.winner_of(board) {
        Some(Mark::X) => 19_683,
        Some(Mark::O) => 19_684,
        None if position.is_closed(board) => 19_685,
        None => {
            grid::ternary(position.cells(Mark::X, board), position.cells(Mark::O, board)).into()
        }
    };
    let rules = match position.rules() {
        Rules::Standard => 0,
        Rules::Codingame => 2,
        Rules::Classic => 4,
    };
    let side = u64::from(position.side_to_move() == Mark::O);
    let turn = 8 * u64::from(position.playable_boards()) + rules + side + 1;
    let terms = Board::all().map(state).chain([turn]).zip(MULTIPLIERS);
    let sum = terms.fold(0_u64, |sum, (term, factor)| sum.wrapping_add(factor.wrapping_mul(term)));
    (sum ^ sum >> 32).wrapping_mul(MULTIPLIERS[10])
}
