//! `ninefold selfplay`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;

use super::{
    advice, flags,
    signals::Signals,
    terminal::{self, Progress},
};
use crate::{
    engine::Engine,
    eval::Network,
    files::whole,
    game::Rules,
    notation::Dialect,
    shard::Shard,
    train::{
        book::Book,
        recipe::Recipe,
        selfplay::{Count, SelfPlay},
    },
};

/// Play games against itself, and write them as a training file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold selfplay --games 1000 --nodes 3000 --out first.games")]
pub(super) struct Args {
    /// The training file to make; it must not exist
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Play only the games that --out does not hold yet
    #[arg(long)]
    resume: bool,
    /// Games to play, over all shards
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u64,
    /// A search ends with the first depth that takes it past this many nodes; fewer in the opening
    #[arg(long, value_name = "N", default_value_t = 3000)]
    nodes: u64,
    /// Play as two engines would, with exactly --nodes a move and no solver, to fit the chances to
    #[arg(long)]
    like_match: bool,
    /// The percentage of moves after the opening that are random
    #[arg(long, value_name = "PERCENT", default_value_t = Recipe::RANDOMNESS, value_parser = clap::value_parser!(u8).range(..=100))]
    randomness: u8,
    /// standard or codingame [default: half of each]
    #[arg(long, value_parser = flags::trained_rules)]
    rules: Option<Rules>,
    /// Begin the games with the first million move lists of this file, in turn [default: random moves]
    #[arg(long, value_name = "FILE", requires = "rules")]
    openings: Option<PathBuf>,
    /// The same seed gives the same games [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play only slice K of N of the games
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Games to play at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = flags::count(Engine::MAX_THREADS))]
    threads: Option<usize>,
    /// A network to play with instead of the built-in one
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    /// Memory for each thread's search, and as much again for its solver
    #[arg(long, value_name = "MB", default_value_t = SelfPlay::HASH, value_parser = flags::count(Engine::MAX_HASH))]
    hash: usize,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let dialect = Dialect { rules: self.rules, ..Dialect::default() };
        let book = self.openings.as_deref().map(|path| Book::read(path, dialect)).transpose()?;
        let selfplay = SelfPlay {
            out: self.out.clone(),
            mode: flags::open_mode(self.resume),
            games: self.games,
            shard: self.shard,
            recipe: Recipe {
                rules: self.rules,
                nodes: self.nodes,
                is_like_match: self.like_match,
                randomness: self.randomness,
                seed,
            },
            book: book.unwrap_or_default(),
            keeps_seed: self.seed.is_none(),
            network: self
                .eval_file
                .as_deref()
                .map_or_else(|| Ok(Network::embedded()), whole::read_network)?,
            hash: self.hash,
            threads: self.threads.unwrap_or_else(terminal::cores),
        };
        let signals = Signals::catch()?;
        let mut bar = Progress::new(self.shard.len(self.games), 0, "games");
        let Count { games, positions, seed } = selfplay
            .run(signals.stop(), &mut |count| {
                bar.reach(count.games, || format!("{} positions", count.positions));
            })
            .map_err(advice::for_training)?;
        drop(bar);

        if signals.is_stopped() {
            terminal::note("Interrupted. Add --resume to go on.");
        }
        let name = self.out.display();
        let written = writeln!(
            io::stdout(),
            "Wrote {games} games, {positions} positions, to {name} (seed {seed})."
        );
        signals.check()?;
        Ok(written?)
    }
}
