//! `ninefold train`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    flags,
    terminal::{self, Progress},
};
use crate::{
    Engine,
    eval::Network,
    train::{
        dataset::Dataset,
        trainer::{Schedule, Trainer},
    },
};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// Train a network on self-play games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold train first.games --steps 2000 --out first.nnue")]
pub(super) struct Args {
    /// Files that selfplay wrote
    #[arg(value_name = "GAMES", required = true)]
    files: Vec<PathBuf>,
    /// The network to make; it must not exist. FILE.checkpoint is kept beside it until the end
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this network instead of random weights
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    /// Go on from the checkpoint of an interrupted run with the same arguments
    #[arg(long)]
    resume: bool,
    /// Batches to learn from; with 0, only the win/draw/loss chances are fitted
    #[arg(long, value_name = "N", default_value_t = 5000)]
    steps: u64,
    /// Positions in a batch
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = flags::count(1 << 20))]
    batch: usize,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.008, value_parser = fraction)]
    rate: f32,
    /// The lambda of TD(lambda): 0 learns each position's own score, 1 the game's result
    #[arg(long, default_value_t = 0.7, value_parser = fraction)]
    lambda: f32,
    /// Memory for positions, at 22 bytes each; of any more, a random share is kept
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = flags::count(1 << 20))]
    memory: usize,
    /// Seeds the first weights and the batches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads to train on [default: all cores]
    #[arg(long, value_name = "N", value_parser = flags::count(Engine::MAX_THREADS))]
    threads: Option<usize>,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or("give a number from 0 to 1")
}

fn name(path: &Path) -> String {
    path.display().to_string()
}

impl Args {
    pub fn run(self) -> Result<()> {
        ensure!(!self.out.exists(), "{} already exists", name(&self.out));
        let mut checkpoint = self.out.clone();
        checkpoint.as_mut_os_string().push(".checkpoint");
        ensure!(
            self.resume || !checkpoint.exists(),
            "{} exists: pass --resume, or delete it",
            name(&checkpoint)
        );
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or_else(terminal::cores))
            .build_global()?;

        let mut trainer = self.trainer()?;
        if self.resume && !trainer.resume(&checkpoint).with_context(|| name(&checkpoint))? {
            bail!("{} was made from other games or other settings", name(&checkpoint));
        }
        self.train(&mut trainer, &checkpoint)?;
        trainer
            .network()
            .save(&self.out)
            .with_context(|| format!("cannot write {}", name(&self.out)))?;
        std::fs::remove_file(&checkpoint)?;
        Ok(writeln!(io::stdout(), "Wrote {}; {}.", name(&self.out), held_out(&mut trainer))?)
    }

    fn trainer(&self) -> Result<Trainer> {
        let init = self
            .init
            .as_deref()
            .map(|path| Network::load(path).with_context(|| name(path)))
            .transpose()?;
        let mut data = Dataset::new(self.memory, self.lambda);
        for path in &self.files {
            data.add_file(path).with_context(|| name(path))?;
        }
        ensure!(data.len() > 0, "there are no positions in those files");
        terminal::note(format_args!("Training on {} of {} positions.", data.len(), data.offered()));
        Ok(Trainer::new(
            data,
            Schedule { steps: self.steps, batch: self.batch, rate: self.rate, seed: self.seed },
            init.as_ref(),
        ))
    }

    fn train(&self, trainer: &mut Trainer, checkpoint: &Path) -> Result<()> {
        let save = |trainer: &Trainer| {
            trainer
                .save_checkpoint(checkpoint)
                .with_context(|| format!("cannot write {}", name(checkpoint)))
        };
        let interrupted = terminal::interrupt_flag()?;
        // Saving first finds a folder that cannot be written before any work is done.
        save(trainer)?;
        let mut saved_at = Instant::now();
        let mut progress = Progress::new(self.steps, trainer.steps_done(), "steps");
        while trainer.steps_done() < self.steps {
            let loss = trainer.step();
            progress.advance(1, || format!("loss {loss:.5}"));
            let is_interrupted = interrupted.load(Relaxed);
            if is_interrupted || saved_at.elapsed() > CHECKPOINT_INTERVAL {
                save(trainer)?;
                saved_at = Instant::now();
                progress.note(format_args!(
                    "Checkpoint at step {}; {}.",
                    trainer.steps_done(),
                    held_out(trainer)
                ));
                ensure!(!is_interrupted, "interrupted; add --resume to go on");
            }
        }
        Ok(())
    }
}

fn held_out(trainer: &mut Trainer) -> String {
    trainer
        .held_out_loss()
        .map_or("too few games to hold any out".into(), |loss| format!("held-out loss {loss:.6}"))
}
