//! The positions to train on. If they do not all fit in memory, they are held a slice at a time.

use std::{path::PathBuf, sync::Arc};

use fastrand::Rng;

use super::{
    calibration::Observations,
    sample::Sample,
    targets::{self, Target},
    volatility::Probes,
};
use crate::{
    eval::{Evaluator, expected_points},
    files::{FileError, TrainingFile},
    records::training::LabelledGame,
};

/// One game in this many is held out, until there are enough.
const HELD_OUT_EVERY: u64 = 50;
const MAX_HELD_OUT: usize = 100_000;
/// The first plies would be there thousands of times over, so one in this many is kept.
const EARLY_PLIES: usize = 3;
const EARLY_KEPT_EVERY: u8 = 8;

/// Samples and results, for each head.
#[derive(Default)]
pub(super) struct Dataset {
    files: Vec<PathBuf>,
    lambda: f32,
    /// The network that training starts from. What it already knows is drawn less often.
    start: Option<Arc<Evaluator>>,
    /// The samples of the slice that is in memory.
    pub training: [Vec<Sample>; 2],
    pub held_out: [Vec<Sample>; 2],
    pub observations: [Observations; 2],
    pub probes: [Probes; 2],
    /// The number of training samples in all slices.
    pub total: u64,
    /// A sum over all of those, which tells this data from other data.
    pub checksum: u64,
    pub slices: u64,
    slice: Option<u64>,
    /// No game from this one on is held out.
    held_out_end: [u64; 2],
}

impl Dataset {
    /// Reads every file once. No more than `megabytes` of samples are held at a time.
    pub fn read(
        files: &[PathBuf],
        megabytes: usize,
        lambda: f32,
        start: Option<Arc<Evaluator>>,
    ) -> Result<Self, FileError> {
        let capacity = (megabytes.saturating_mul(1 << 20) / size_of::<Sample>()) as u64;
        let mut data = Self { files: files.to_vec(), lambda, start, ..Self::default() };
        let mut rng = Rng::with_seed(0);
        for_each_game(files, |number, game| data.survey(number, game, capacity, &mut rng))?;
        if data.total <= capacity {
            data.slices = 1;
            data.slice = Some(0);
        } else {
            // Slices are of whole games, and so only about equal.
            data.slices = (data.total + data.total / 20).div_ceil(capacity);
        }
        Ok(data)
    }

    /// Counts a game's samples, and keeps them while there is room.
    fn survey(&mut self, number: u64, game: &LabelledGame, capacity: u64, rng: &mut Rng) {
        let head = game.head();
        let targets = targets::of_game(game, self.lambda);
        for target in &targets {
            self.observations[head].add(target);
            self.probes[head].add(&target.position);
        }
        if self.held_out[head].len() < MAX_HELD_OUT {
            self.held_out_end[head] = number + 1;
        }
        if self.is_held_out(number, head) {
            return self.held_out[head].extend(samples(&targets, None, rng));
        }
        for sample in samples(&targets, self.start.as_deref(), rng) {
            self.total += 1;
            self.checksum = self.checksum.wrapping_add(sample.points().to_bits().into());
            if self.total <= capacity {
                self.training[head].push(sample);
            }
        }
    }

    fn is_held_out(&self, number: u64, head: usize) -> bool {
        number % HELD_OUT_EVERY == 1 && number < self.held_out_end[head]
    }

    /// Brings slice number `slice` into memory: one training game in every [`Self::slices`].
    pub fn load(&mut self, slice: u64) -> Result<(), FileError> {
        if self.slice.replace(slice) == Some(slice) {
            return Ok(());
        }
        self.training = Default::default();
        let mut rng = Rng::with_seed(slice);
        let mut training_games = 0;
        for_each_game(&self.files.clone(), |number, game| {
            if self.is_held_out(number, game.head()) {
                return;
            }
            if training_games % self.slices == slice {
                let targets = targets::of_game(game, self.lambda);
                let samples = samples(&targets, self.start.as_deref(), &mut rng);
                self.training[game.head()].extend(samples);
            }
            training_games += 1;
        })
    }
}

/// Calls `visit` with each game, numbered through all the files.
fn for_each_game(
    files: &[PathBuf],
    mut visit: impl FnMut(u64, &LabelledGame),
) -> Result<(), FileError> {
    let mut number = 0;
    for path in files {
        for game in TrainingFile::open(path)? {
            visit(number, &game?);
            number += 1;
        }
    }
    Ok(())
}

/// The targets that are worth learning. No search evaluates a position whose result is obvious.
fn samples(
    targets: &[Target],
    start: Option<&Evaluator>,
    rng: &mut Rng,
) -> impl Iterator<Item = Sample> {
    let is_wanted = |target: &&Target| {
        target.position.obvious_result().is_none()
            && (target.position.ply() >= EARLY_PLIES || rng.u8(..EARLY_KEPT_EVERY) == 0)
    };
    targets.iter().filter(is_wanted).map(move |Target { position, points, .. }| {
        let sample = Sample::new(position, *points);
        start.map_or(sample, |start| {
            sample.thinned(expected_points(start.evaluate_afresh(position)))
        })
    })
}
