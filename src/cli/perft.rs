//! `ninefold perft`

use std::{
    io::{self, Write},
    ops::ControlFlow,
};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Map, json};

use super::{flags, input::Input};
use crate::{Engine, Square, render::text};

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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        self.input.for_each(|entry| {
            let position = entry.game.position();
            let moves: Vec<Square> = Square::all().filter(|&s| self.depth > 0 && position.is_legal(s)).collect();
            let count = |square| (square, position.after(square).perft(self.depth - 1));
            let counts: Vec<(Square, u64)> = pool.install(|| moves.into_par_iter().map(count).collect());
            let text = if self.json {
                let nodes = counts.iter().map(|(_, paths)| paths).sum::<u64>() + u64::from(self.depth == 0);
                let moves: Map<_, _> = counts.iter().map(|&(s, paths)| (s.to_string(), paths.into())).collect();
                json!({"fen": position.to_string(), "depth": self.depth, "nodes": nodes, "moves": moves}).to_string()
            } else {
                text::perft(&counts, self.depth)
            };
            writeln!(io::stdout(), "{text}")?;
            Ok(ControlFlow::Continue(()))
        })
    }
}
