//! POSITION, `--file` and `--games`, as every command reads them.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use anyhow::{Result, bail};

use super::{
    Reported,
    flags::{self, NotationFlag},
    signals::Signals,
    terminal,
};
use crate::{
    arena::stored::StoredGames,
    files::{GameFile, TextFile},
    game::Rules,
    notation::{Dialect, NamedGame},
};

/// A good position that this command cannot use. A batch goes on after it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Unsuitable(pub String);

/// One position, on the command line.
#[derive(clap::Args)]
pub(super) struct Typed {
    /// Moves, a FEN, a PGN game, or uttt.ai's or ultimattt's notation [default: the start]
    #[arg(value_name = "POSITION")]
    pub words: Vec<String>,
    /// standard, codingame or classic [default: standard]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    notation: NotationFlag,
}

impl Typed {
    pub fn dialect(&self) -> Dialect {
        Dialect { rules: self.rules, notation: self.notation.get(), ..Dialect::default() }
    }

    pub fn read(&self) -> Result<NamedGame> {
        Ok(self.dialect().read(&self.words.join(" "))?)
    }
}

/// One position, or a file of them.
#[derive(clap::Args)]
pub(super) struct Input {
    #[command(flatten)]
    typed: Typed,
    /// Read a position from each line of this file; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    pub file: Option<PathBuf>,
}

/// One game of a file, in place of an [`Input`].
#[derive(clap::Args)]
pub(super) struct GameChoice {
    /// Take the game from this file: a match file, PGN, or a game on each line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "file"])]
    pub games: Option<PathBuf>,
    /// Which game of --games, counting from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "games", value_parser = flags::count(1_000_000_000))]
    game: usize,
}

impl GameChoice {
    pub fn read(&self, dialect: Dialect) -> Result<Option<NamedGame>> {
        let Some(path) = &self.games else { return Ok(None) };
        let stored = StoredGames::pick(path, dialect, self.game)?;
        Ok(Some(NamedGame { game: stored.game, players: stored.players, variations: Vec::new() }))
    }
}

impl Input {
    pub fn dialect(&self) -> Dialect {
        self.typed.dialect()
    }

    /// As [`Self::for_each`], with a flag that a signal sets during a search, which is then the last.
    pub fn search_each(
        &self,
        mut search: impl FnMut(&NamedGame, &AtomicBool) -> Result<()>,
    ) -> Result<()> {
        let signals = Signals::catch_once()?;
        signals.set_idle(true);
        self.for_each(|named| {
            signals.set_idle(false);
            let result = search(named, signals.stop());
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
    pub fn for_each(
        &self,
        mut each: impl FnMut(&NamedGame) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Some(path) = &self.file else {
            let text = self.typed.words.join(" ");
            return match self.typed.read() {
                Err(_) if Path::new(&text).is_file() => {
                    bail!("{text} is a file and not a position; pass --file to read it")
                }
                named => each(&named?).map(drop),
            };
        };
        let mut file = TextFile::open(path)?;
        if file.is_json() {
            bail!(
                file.name
                    .error("this is JSON, not positions; a match file goes to `review --games`")
            );
        }
        let mut games = GameFile::of_positions(file, self.dialect());
        let mut all_good = true;
        while let Some(named) = games.next() {
            let fault = match named.map(|named| each(&named)) {
                Ok(Ok(ControlFlow::Continue(()))) => continue,
                Ok(Ok(ControlFlow::Break(()))) => bail!(games.blame("interrupted here")),
                Ok(Err(error)) => games.blame(error.downcast::<Unsuitable>()?),
                Err(error) => error,
            };
            terminal::complain(&fault.into());
            all_good = false;
        }
        if all_good { Ok(()) } else { Err(Reported.into()) }
    }
}
