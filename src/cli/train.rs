//! `ninefold train`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;

use super::{
    advice, flags,
    signals::Signals,
    terminal::{self, Progress},
    usage,
};
use crate::{
    engine::Engine,
    eval::layout::Shape,
    files::whole,
    train::{
        Schedule,
        run::{Event, Sizes, State, Training},
    },
};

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
    #[arg(long, value_name = "N", default_value_t = Schedule::BATCH, value_parser = flags::count(1 << 20))]
    batch: usize,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.008, value_parser = flags::fraction)]
    rate: f32,
    /// The lambda of TD(lambda): 0 learns each position's own score, 1 the game's result
    #[arg(long, default_value_t = Training::LAMBDA, value_parser = flags::fraction)]
    lambda: f32,
    /// Memory for positions, at 24 bytes each; any more are read in turns
    #[arg(long, value_name = "MB", default_value_t = Training::MEGABYTES, value_parser = flags::count(1 << 20))]
    memory: usize,
    /// The width of the encoder's hidden layers, a multiple of 16 [default: that of --init, or 96]
    #[arg(long, value_name = "N")]
    encoder: Option<usize>,
    /// The number of those layers [default: that of --init, or 2]
    #[arg(long, value_name = "N", value_parser = flags::count(Shape::MAX.layers))]
    layers: Option<usize>,
    /// The numbers that the encoder gives for a small board, a multiple of 16 [default: that of --init, or 32]
    #[arg(long, value_name = "N")]
    embedding: Option<usize>,
    /// Seeds the first weights and the batches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads to train on [default: all cores]
    #[arg(long, value_name = "N", value_parser = flags::count(Engine::MAX_THREADS))]
    threads: Option<usize>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let training = self.training()?;
        let signals = Signals::catch()?;
        // While the games are being read there is nothing to save.
        signals.set_idle(true);
        let mut bar = Progress::new(self.steps, 0, "steps");
        let finished = training.run(signals.stop(), &mut |event| match event {
            Event::Started { positions, slices, step } => {
                signals.set_idle(false);
                let turns = if slices > 1 {
                    format!(", in {slices} slices that take turns in memory")
                } else {
                    String::new()
                };
                bar.note(format_args!("Training on {positions} positions{turns}."));
                bar.reach(step, String::new);
            }
            Event::Stepped { loss } => bar.advance(1, || format!("loss {loss:.5}")),
            Event::Saved(state) => {
                bar.note(format_args!("Checkpoint at step {}; {}.", state.step, held_out(state)))
            }
        });
        drop(bar);

        let Some(state) = finished.map_err(advice::for_training)? else {
            terminal::note("Interrupted. Add --resume to go on.");
            return Ok(signals.check()?);
        };
        Ok(writeln!(io::stdout(), "Wrote {}; {}.", self.out.display(), held_out(state))?)
    }

    fn training(&self) -> Result<Training> {
        let init = self.init.as_deref().map(whole::read_network).transpose()?;
        let widths = [(self.encoder, Shape::MAX.encoder), (self.embedding, Shape::MAX.embedding)];
        if widths.iter().any(|&(width, max)| width.is_some_and(|own| !Shape::is_width(own, max))) {
            let Shape { encoder, embedding, .. } = Shape::MAX;
            let unit = Shape::UNIT;
            return Err(usage(format!(
                "--encoder and --embedding are multiples of {unit}, up to {encoder} and {embedding}"
            )));
        }
        Ok(Training {
            files: self.files.clone(),
            out: self.out.clone(),
            mode: flags::open_mode(self.resume),
            init,
            sizes: Sizes { encoder: self.encoder, layers: self.layers, embedding: self.embedding },
            schedule: Schedule {
                steps: self.steps,
                batch: self.batch,
                rate: self.rate,
                seed: self.seed,
            },
            lambda: self.lambda,
            megabytes: self.memory,
            threads: self.threads.unwrap_or_else(terminal::cores),
        })
    }
}

fn held_out(state: State) -> String {
    state
        .held_out_loss
        .map_or("too few games to hold any out".into(), |loss| format!("held-out loss {loss:.6}"))
}
