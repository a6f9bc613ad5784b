//! Improving a network in a folder, a generation at a time: play, train, test and promote.
//!
//! Each stage keeps its work in a file that it can take up again, and is passed over once that
//! file is complete. So a run that is killed and started again ends as an unbroken one would.

mod folder;
mod gate;
mod history;

use std::{
    path::{Path, PathBuf},
    sync::atomic::Ordering::Relaxed,
};

use fastrand::Rng;

use self::folder::Files;
pub(crate) use self::history::{Generation, History, Settings, Test};
use crate::{
    arena::{
        MatchError,
        running::runner::{Interrupts, Runner},
    },
    engine::EngineError,
    files::{FileError, Lock, OpenMode, whole},
    game::Rules,
    shard::Shard,
    train::{
        Schedule, TrainError,
        book::Book,
        recipe::Recipe,
        run::{self, OtherRun, Sizes, Training},
        selfplay::SelfPlay,
    },
};

/// A network that is already good is moved gently.
const RATE: f32 = 0.002;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LearnError {
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error(transparent)]
    Test(#[from] MatchError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Playing,
    Training,
    Testing(Rules),
}

/// How far a stage has got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub stage: Stage,
    pub done: u64,
    pub total: u64,
}

type Progress<'a> = &'a mut (dyn FnMut(Event) + Send);

/// A folder, which is locked for as long as this lives.
pub(crate) struct Learning<'a> {
    root: PathBuf,
    history: History,
    runner: Runner<'a>,
    _lock: Lock,
}

impl<'a> Learning<'a> {
    /// Takes up a folder, or starts it from the built-in network unless it has a `best.nnue`.
    pub fn open(
        root: &Path,
        threads: usize,
        interrupts: Interrupts<'a>,
    ) -> Result<Self, LearnError> {
        let lock = Lock::folder(root)?;
        let mut history = History::read(&root.join("learn.json"))?.unwrap_or_default();
        folder::reconcile_best(root, &mut history)?;
        let runner = Runner { concurrency: threads, log: None, interrupts };
        Ok(Self { root: root.into(), history, runner, _lock: lock })
    }

    pub const fn history(&self) -> &History {
        &self.history
    }

    pub const fn settings(&self) -> Settings {
        self.history.settings
    }

    fn best(&self) -> PathBuf {
        folder::best(&self.root)
    }

    fn save(&self) -> Result<(), FileError> {
        self.history.write(&self.root.join("learn.json"))
    }

    fn is_stopped(&self) -> bool {
        self.runner.interrupts.stop.load(Relaxed)
    }

    /// Finishes the generation under way, which keeps its own settings, or else a new one with
    /// `settings`. If it is stopped first, the history gains nothing.
    pub fn advance(&mut self, settings: Settings, progress: Progress) -> Result<(), LearnError> {
        let number = self.history.generations.len() + 1;
        let files = Files::of(&self.root, number);
        if !self.history.under_way {
            folder::reconcile_best(&self.root, &mut self.history)?;
            files.create(&whole::read_network(&self.best())?)?;
            self.history.settings = settings;
            self.history.under_way = true;
            self.save()?;
        } else if settings != self.settings() {
            log::warn!(
                "generation {number} is under way, and keeps the settings that it began with"
            );
        }
        let seed =
            Rng::with_seed(Rng::with_seed(self.settings().seed).u64(..) ^ number as u64).u64(..);
        let settings = Settings { seed, ..self.settings() };

        if !files.candidate.exists() {
            self.play(&files, settings, progress)?;
        }
        if !files.candidate.exists() && !self.is_stopped() {
            self.train(&files, settings, progress)?;
        }
        if self.is_stopped() {
            return Ok(());
        }
        let Some(tests) = gate::test(&files, settings, &self.runner, progress)? else {
            return Ok(());
        };

        let generation = Generation::new(self.history.positions, tests, settings);
        folder::reconcile_best(&self.root, &mut self.history)?;
        if generation.promoted {
            whole::replace(&self.best(), &whole::read_network(&files.candidate)?.to_bytes())?;
        }
        self.history.generations.push(generation);
        self.history.positions = 0;
        self.history.under_way = false;
        Ok(self.save()?)
    }

    fn play(
        &self,
        files: &Files,
        settings: Settings,
        progress: Progress,
    ) -> Result<(), LearnError> {
        let Settings { games, nodes, rules, seed, .. } = settings;
        let selfplay = SelfPlay {
            out: files.games.clone(),
            mode: OpenMode::Resume,
            games,
            shard: Shard::WHOLE,
            recipe: Recipe {
                rules,
                nodes,
                is_like_match: false,
                randomness: Recipe::RANDOMNESS,
                seed,
            },
            book: Book::default(),
            keeps_seed: false,
            network: whole::read_network(&files.incumbent)?,
            hash: SelfPlay::HASH,
            threads: self.runner.concurrency,
        };
        selfplay.run(self.runner.interrupts.stop, &mut |count| {
            progress(Event { stage: Stage::Playing, done: count.games, total: games });
        })?;
        Ok(())
    }

    fn train(
        &mut self,
        files: &Files,
        settings: Settings,
        progress: Progress,
    ) -> Result<(), LearnError> {
        let incumbent = whole::read_network(&files.incumbent)?;
        let training = Training {
            files: folder::training_files(&self.root, self.history.generations.len() + 1)?,
            out: files.candidate.clone(),
            mode: OpenMode::Resume,
            sizes: Sizes::default(),
            init: Some(incumbent),
            schedule: Schedule {
                steps: settings.steps,
                batch: Schedule::BATCH,
                rate: RATE,
                seed: settings.seed,
            },
            lambda: Training::LAMBDA,
            megabytes: Training::MEGABYTES,
            threads: self.runner.concurrency,
        };
        let stop = self.runner.interrupts.stop;
        let mut saved = Ok(());
        let mut done = 0;
        let mut follow = |event| {
            match event {
                run::Event::Started { positions, step, .. } => {
                    done = step;
                    self.history.positions = positions;
                    saved = self.save();
                }
                run::Event::Stepped { .. } => done += 1,
                run::Event::Saved(_) => {}
            }
            progress(Event { stage: Stage::Training, done, total: settings.steps });
        };
        match training.run(stop, &mut follow) {
            Err(TrainError::File(error)) if error.cause.is::<OtherRun>() => {
                log::warn!(
                    "the training files have changed, so this generation's training begins again"
                );
                let checkpoint = run::checkpoint_of(&files.candidate);
                whole::remove(&checkpoint)?;
                training.run(stop, &mut follow)?
            }
            result => result?,
        };
        Ok(saved?)
    }
}
