//! POSITION, `--games` and `--file`, as every command reads them.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use anyhow::{Result, bail};

use super::{
    Reported, advice,
    flags::{self, NotationFlag},
    signals::Signals,
    terminal,
};
use crate::{files::GameFile, game::Rules, notation::Dialect, records::Record};

/// A good position that this command cannot use. A batch goes on after it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Unsuitable(pub String);

/// One position: on the command line, or from a file of games.
#[derive(clap::Args)]
pub(super) struct Single {
    /// Moves, a FEN, a PGN game, a link, or uttt.ai's or ultimattt's notation [default: the start]
    #[arg(value_name = "POSITION")]
    pub words: Vec<String>,
    /// Take the game from this file: PGN, a match file, a CodinGame replay or console, or moves
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    pub games: Option<PathBuf>,
    /// Which game of --games, counting from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "games", conflicts_with = "words", value_parser = flags::count(1_000_000_000))]
    game: Option<usize>,
    /// Only this many of the game's moves [default: all of them]
    #[arg(long, value_name = "P")]
    ply: Option<usize>,
    /// standard, codingame or classic [default: those that the game names, or else standard]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    notation: NotationFlag,
    /// Whether the command writes the game out again, and so needs its variations.
    #[arg(skip)]
    pub keeps_variations: bool,
    /// The rules of a position that names none, if they are not the notation's.
    #[arg(skip)]
    pub usual_rules: Option<Rules>,
}

impl Single {
    pub fn dialect(&self) -> Dialect {
        let dialect = Dialect::new(self.rules, self.notation.get());
        let usual_rules = self.usual_rules.unwrap_or(dialect.usual_rules);
        Dialect { usual_rules, keeps_variations: self.keeps_variations, ..dialect }
    }

    /// Whether any position was given.
    pub const fn is_given(&self) -> bool {
        !self.words.is_empty() || self.games.is_some()
    }

    pub fn read(&self) -> Result<Record> {
        let text = self.words.join(" ");
        let is_book = |word: &str| crate::files::book::read(Path::new(word)).is_ok();
        let record = match &self.games {
            Some(path) => GameFile::of_games(path, self.dialect())?
                .pick(self.game.unwrap_or(1))
                .map_err(advice::for_file)?,
            None => match Record::read(&text, self.dialect()) {
                Err(_) if self.words.first().is_some_and(|word| is_book(word)) => {
                    bail!("{} is a book and not a position; name it with --book", self.words[0])
                }
                Err(_) if Path::new(&text).is_file() => bail!(
                    "{text} is a file and not a position; pass --file to read all of it, or \
                     --games for one game"
                ),
                record => record.map_err(advice::for_text)?,
            },
        };
        Ok(self.cut(record)?)
    }

    fn cut(&self, record: Record) -> Result<Record, Unsuitable> {
        let plies = record.game().moves().len();
        match self.ply {
            Some(ply) if ply > plies => {
                Err(Unsuitable(format!("that game has only {plies} plies")))
            }
            Some(ply) => Ok(record.truncated(ply)),
            None => Ok(record),
        }
    }
}

/// One position, or a file of them.
#[derive(clap::Args)]
pub(super) struct Input {
    #[command(flatten)]
    pub single: Single,
    /// Take every position or game of this file, such as one on each line; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "games", "game"])]
    pub file: Option<PathBuf>,
    /// Whether `--games` without `--game` means every game, and not the first.
    #[arg(skip)]
    pub takes_all_games: bool,
}

impl Input {
    pub fn dialect(&self) -> Dialect {
        self.single.dialect()
    }

    /// As [`Self::for_each`], with a flag that a signal sets during a search, which is then the last.
    pub fn search_each(
        &self,
        mut search: impl FnMut(&Record, &AtomicBool) -> Result<()>,
    ) -> Result<()> {
        let signals = Signals::catch_once()?;
        signals.set_idle(true);
        self.for_each(|record| {
            signals.set_idle(false);
            let result = search(record, signals.stop());
            signals.set_idle(true);
            result?;
            Ok(if signals.is_stopped() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })
    }

    /// Runs `each` on the one position, or on every good one in the file, until it breaks.
    pub fn for_each(&self, mut each: impl FnMut(&Record) -> Result<ControlFlow<()>>) -> Result<()> {
        let takes_all = self.takes_all_games && self.single.game.is_none();
        let mut games = match (&self.file, &self.single.games) {
            (Some(path), _) => GameFile::of_positions(path, self.dialect())?,
            (None, Some(path)) if takes_all => GameFile::of_games(path, self.dialect())?,
            (None, _) => return each(&self.single.read()?).map(drop),
        };
        let mut all_good = true;
        while let Some(record) = games.next() {
            let fault = match record.map(|record| each(&self.single.cut(record)?)) {
                Ok(Ok(ControlFlow::Continue(()))) => continue,
                Ok(Ok(ControlFlow::Break(()))) => bail!(games.blame("interrupted here")),
                Ok(Err(error)) => games.blame(error.downcast::<Unsuitable>()?),
                Err(error) => error,
            };
            terminal::complain(&advice::for_file(fault));
            all_good = false;
        }
        if all_good { Ok(()) } else { Err(Reported.into()) }
    }
}
