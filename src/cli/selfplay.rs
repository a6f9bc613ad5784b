//! `ninefold selfplay`

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::{Mutex, PoisonError, atomic::Ordering::Relaxed},
};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::{
    terminal::{self, Progress},
    usage,
};
use crate::{
    Engine, Rules,
    shard::Shard,
    train::{games::GamesWriter, selfplay::SelfPlay},
};

/// Games for each thread between two writes to the file.
const BATCH: u64 = 32;

/// Play games against itself, and write them as a training file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold selfplay --games 1000 --nodes 3000 --out first.games")]
pub(super) struct Args {
    /// The training file to make; it must not exist
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games to play, over all shards
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u64,
    /// A search ends with the first depth that takes it past this many nodes
    #[arg(long, value_name = "N", default_value_t = 3000)]
    nodes: u64,
    /// The percentage of moves after the opening that are random
    #[arg(long, value_name = "PERCENT", default_value_t = 4, value_parser = clap::value_parser!(u8).range(..=100))]
    randomness: u8,
    /// standard or codingame [default: half of each]
    #[arg(long)]
    rules: Option<Rules>,
    /// The same seed gives the same games [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play only slice K of N of the games
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A network to play with instead of the built-in one
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    /// Each game's table, in MB
    #[arg(long, value_name = "MB", default_value_t = 2, value_parser = super::flags::count(Engine::MAX_HASH))]
    hash: usize,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.rules == Some(Rules::Classic) {
            return Err(usage("classic is searched to the end, and needs no network"));
        }
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let recipe = SelfPlay {
            rules: self.rules,
            nodes: self.nodes,
            randomness: f32::from(self.randomness) / 100.0,
            seed,
        };
        let threads = self.threads.map_or_else(terminal::cores, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let engine = |_| {
            let mut engine = Engine::new();
            engine.set_hash(self.hash)?;
            engine.set_network(self.eval_file.as_deref())?;
            Ok(Mutex::new(engine))
        };
        let engines: Vec<Mutex<Engine>> = (0..threads).map(engine).collect::<Result<_>>()?;
        let name = self.out.display();
        anyhow::ensure!(!self.out.exists(), "{name} already exists; name another file");
        let mut writer =
            GamesWriter::create(&self.out).with_context(|| format!("cannot create {name}"))?;
        let interrupted = terminal::interrupt_flag()?;

        let total = self.shard.len(self.games);
        let mut progress = Progress::new(total, 0, "games");
        let (mut played, mut positions) = (0, 0);
        while played < total && !interrupted.load(Relaxed) {
            let batch = played..total.min(played + BATCH * threads as u64);
            let play = |nth| {
                let own = &engines[rayon::current_thread_index().unwrap_or(0)];
                let mut engine = own.lock().unwrap_or_else(PoisonError::into_inner);
                (!interrupted.load(Relaxed)).then(|| recipe.play(&mut engine, self.shard.job(nth)))
            };
            let games: Vec<_> =
                pool.install(|| batch.into_par_iter().filter_map(play).collect::<Result<_, _>>())?;
            writer.append(&games).with_context(|| format!("cannot write {name}"))?;
            played += games.len() as u64;
            positions += games.iter().map(|game| game.labels.len()).sum::<usize>();
            progress.advance(games.len() as u64, || format!("{positions} positions"));
        }
        drop(progress);
        Ok(writeln!(
            io::stdout(),
            "Wrote {played} games, {positions} positions, to {name} (seed {seed})."
        )?)
    }
}
