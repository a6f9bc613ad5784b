//! `ninefold perft`

use std::{
    io::{self, Write},
    ops::ControlFlow,
    sync::atomic::AtomicBool,
};

use anyhow::{Context, Result};

use super::{flags, input::Input, terminal};
use crate::{engine::Engine, json::PerftJson, platform::ThreadPool};

/// Count the move paths of a given length
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold perft 6 e5 d6")]
pub(super) struct Args {
    /// The length of the paths, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=81))]
    depth: u32,
    #[command(flatten)]
    input: Input,
    /// Threads to count on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = flags::count(Engine::MAX_THREADS))]
    threads: usize,
    /// Print one JSON object for each position, and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let pool = ThreadPool::new(self.threads)?;
        self.input.for_each(|record| {
            let position = &record.position();
            let division =
                position.divide(self.depth, &pool, &AtomicBool::new(false)).context("stopped")?;
            if self.json {
                terminal::print_json(&PerftJson::new(position, self.depth, division))?;
            } else {
                let notation = self.input.dialect().notation;
                let mut out = io::stdout().lock();
                for (square, paths) in division.moves {
                    writeln!(out, "{}: {paths}", notation.write(square, position.rules()))?;
                }
                writeln!(out, "Nodes searched: {}", division.total)?;
            }
            Ok(ControlFlow::Continue(()))
        })
    }
}
