//! `ninefold openings`

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};

use super::{
    flags::{EngineFlags, LimitFlags},
    terminal::Progress,
    usage,
};
use crate::{Limits, Rules, arena::openings::RandomOpenings, notation};

/// Make balanced openings for matches, distinct up to symmetry (50,000 nodes each, one thread)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold openings --count 20 --rules codingame --seed 1")]
pub(super) struct Args {
    /// How many to make
    #[arg(long, value_name = "N", default_value_t = 500)]
    count: u64,
    /// The length of each [default: 5, or 2 in classic]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// The furthest that an opening's score may be from level, in centipawns
    #[arg(long, value_name = "CP", default_value_t = 40)]
    margin: u32,
    /// standard, codingame or classic
    #[arg(long, default_value_t = Rules::Standard)]
    rules: Rules,
    /// Write them to this file, which must not exist, instead of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let plies = self.plies.unwrap_or(if self.rules == Rules::Classic { 2 } else { 5 });
        let longest = RandomOpenings::max_plies(self.rules);
        if !(1..=longest).contains(&plies) {
            return Err(usage(format!("--plies must be from 1 to {longest}")));
        }
        let (mut engine, limits) =
            (self.engine.engine(1)?, self.limits.or(Limits::default().nodes(50_000)));
        let mut out: Box<dyn Write> = match &self.out {
            Some(path) => Box::new(
                File::create_new(path)
                    .with_context(|| format!("cannot create {}", path.display()))?,
            ),
            None => Box::new(io::stdout()),
        };

        let mut candidates = RandomOpenings::new(
            self.rules,
            plies,
            self.engine.seed.unwrap_or_else(|| fastrand::u64(..)),
        );
        let (mut progress, mut found) = (Progress::new(self.count, 0, "openings"), 0);
        while let Some(game) = candidates.next().filter(|_| found < self.count) {
            let report = engine.search(game.position(), &limits)?;
            if report
                .lines()
                .iter()
                .all(|line| line.score().centipawns().unsigned_abs() <= self.margin)
            {
                progress.suspend(|| writeln!(out, "{}", notation::join(game.moves())))?;
                progress.advance(1, String::new);
                found += 1;
            }
        }
        ensure!(
            found == self.count,
            "only {found} openings of {plies} plies are that level; raise --plies or --margin"
        );
        Ok(())
    }
}
