//! The positions to train on, held in a bounded amount of memory.

use std::path::Path;

use fastrand::Rng;

use super::{
    calibration::Results,
    games::{GamesError, GamesReader, LabelledGame},
    sample::Sample,
};
use crate::{
    eval::{MAX_EVAL, expected_points, layout::RULE_SETS},
    game::Mark,
};

/// One game in this many is held out, until there are enough.
const HELD_OUT_EVERY: u64 = 50;
const MAX_HELD_OUT: usize = 100_000;

/// An even choice from all the samples that it was ever offered (reservoir sampling).
#[derive(Default)]
pub(super) struct Pool {
    pub samples: Vec<Sample>,
    offered: u64,
}

/// Samples and results for each rule set.
pub(crate) struct Dataset {
    pub(super) training: [Pool; 2],
    pub(super) held_out: [Vec<Sample>; 2],
    pub(super) results: [Results; 2],
    /// The most samples that the two pools may hold together.
    capacity: usize,
    lookahead: f32,
    games: u64,
    rng: Rng,
}

impl Dataset {
    /// `lookahead` is the λ of TD(λ): 0 trains on each position's own score, and 1 on the result.
    pub fn new(megabytes: usize, lookahead: f32) -> Self {
        Self {
            training: Default::default(),
            held_out: Default::default(),
            results: Default::default(),
            capacity: megabytes.saturating_mul(1 << 20) / size_of::<Sample>(),
            lookahead,
            games: 0,
            rng: Rng::with_seed(0),
        }
    }

    /// The number of training samples that are held.
    pub fn len(&self) -> usize {
        self.training.iter().map(|pool| pool.samples.len()).sum()
    }

    /// The number of training samples that were read.
    pub fn offered(&self) -> u64 {
        self.training.iter().map(|pool| pool.offered).sum()
    }

    pub fn add_file(&mut self, path: &Path) -> Result<(), GamesError> {
        GamesReader::open(path)?.try_for_each(|game| game.map(|game| self.add_game(&game)))
    }

    fn add_game(&mut self, LabelledGame { game, labels }: &LabelledGame) {
        let head = usize::from(game.start().rules() == RULE_SETS[1]);
        let is_held_out =
            self.games % HELD_OUT_EVERY == 1 && self.held_out[head].len() < MAX_HELD_OUT;
        self.games += 1;

        // From the end backwards, for the player who moves next. A random move cuts both off.
        let end = game.position();
        let mut result = end.outcome().map(|outcome| outcome.points(end.side_to_move()));
        let mut points = result.unwrap_or(0.5);
        let turns: Vec<_> = game.turns().zip(labels).enumerate().collect();
        for (ply, ((position, _), label)) in turns.into_iter().rev() {
            let (score, own) = (i32::from(label.score), expected_points(label.score.into()));
            let is_proven = score.abs() > MAX_EVAL;
            let lookahead = if label.is_random || is_proven { 0.0 } else { self.lookahead };
            points = own + lookahead * (1.0 - points - own);
            result = result.filter(|_| !label.is_random).map(|result| 1.0 - result);
            if let (Some(result), false) = (result, is_proven) {
                self.results[head].add(score, result);
            }

            // No search evaluates a position that it can decide at a glance, and the first few
            // plies would be there thousands of times over.
            let is_decided = position.winning_move().is_some()
                || !Mark::BOTH.iter().any(|&m| position.may_win(m));
            if is_decided || ply < 3 && self.rng.u8(..8) > 0 {
                continue;
            }
            match Sample::new(&position, points) {
                sample if is_held_out => self.held_out[head].push(sample),
                sample => self.offer(head, sample),
            }
        }
    }

    fn offer(&mut self, head: usize, sample: Sample) {
        self.training[head].offered += 1;
        if self.len() >= self.capacity {
            // Take the place of a random sample of either pool, or of none.
            let mut index = self.rng.u64(..self.offered());
            let Some(pool) = self.training.iter_mut().find(|pool| {
                index.checked_sub(pool.samples.len() as u64).inspect(|&rest| index = rest).is_none()
            }) else {
                return;
            };
            pool.samples.swap_remove(index as usize);
            if pool.samples.capacity() - pool.samples.len() > 1 << 20 {
                pool.samples.shrink_to_fit();
            }
        }
        self.training[head].samples.push(sample);
    }
}
