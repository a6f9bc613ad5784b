//! `ninefold openings`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, bail, ensure};

use super::{
    flags::{EngineFlags, LimitFlags, NotationFlag},
    signals::Signals,
    terminal::Progress,
    usage,
};
use crate::{
    arena::running::openings::{RandomOpenings, Selection},
    files::{FileName, Journal, OpenMode, Refusal},
    game::Rules,
    notation::Dialect,
    search::Limits,
};

/// Make openings for matches, distinct up to symmetry (50,000 nodes each, one thread)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ninefold openings --count 20 --rules codingame --seed 1")]
pub(super) struct Args {
    /// How many to make
    #[arg(long, value_name = "N", default_value_t = 500)]
    count: u64,
    /// The length of each [default: 5; 12 with --score; 2 in classic]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// How much each should favour one side or the other, in centipawns
    #[arg(long, value_name = "CP", default_value_t = 0)]
    score: u32,
    /// The furthest that an opening's score may be from that, in centipawns
    #[arg(long, value_name = "CP", default_value_t = 40)]
    margin: u32,
    /// standard, codingame or classic [default: standard; codingame in its notation]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    notation: NotationFlag,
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
        let plies = self.plies()?;
        let mut engine = self.engine.engine(1)?;
        let limits = self.limits.or(Limits::default().nodes(50_000));
        let selection = Selection { score: self.score, margin: self.margin, limits };
        let seed = self.engine.seed.unwrap_or_else(|| fastrand::u64(..));
        let mut candidates = RandomOpenings::new(self.rules(), plies, seed);
        let mut file = self.file()?;

        let signals = Signals::catch_once()?;
        let mut bar = Progress::new(self.count, 0, "openings");
        let mut found = 0;
        while found < self.count
            && let Some(game) = selection.find(&mut candidates, &mut engine, signals.stop())?
        {
            let line = self.notation.get().join(game.moves(), self.rules()) + "\n";
            match &mut file {
                Some(file) => file.append(line.as_bytes())?,
                None => bar.suspend(|| io::stdout().write_all(line.as_bytes()))?,
            }
            bar.advance(1, String::new);
            found += 1;
        }
        signals.check()?;
        ensure!(
            found == self.count,
            "only {found} openings of {plies} plies have such a score; raise --plies or --margin"
        );
        Ok(())
    }

    fn rules(&self) -> Rules {
        self.rules.unwrap_or(Dialect::new(None, self.notation.get()).usual_rules)
    }

    fn plies(&self) -> Result<usize> {
        let usual = match self.rules() {
            Rules::Classic => 2,
            _ if self.score > 0 => 12,
            _ => 5,
        };
        let longest = RandomOpenings::max_plies(self.rules());
        let plies = Some(self.plies.unwrap_or(usual)).filter(|plies| (1..=longest).contains(plies));
        plies.ok_or_else(|| usage(format!("--plies must be from 1 to {longest}")))
    }

    fn file(&self) -> Result<Option<Journal>> {
        let Some(path) = &self.out else { return Ok(None) };
        if path.exists() {
            bail!(FileName::of(path).error(Refusal::Exists));
        }
        Ok(Some(Journal::open(path, OpenMode::New)?))
    }
}
