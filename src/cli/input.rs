//! POSITION and `--file`, as every command reads them.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::{Result, anyhow};

use super::{Reported, terminal};
use crate::{
    Rules,
    notation::{Dialect, Entry, GameReader, TextFile},
};

/// A good position that this command cannot use. A batch goes on after it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Unsuitable(pub &'static str);

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Notation {
    /// Pairs of digits are `row col` from the top left
    Codingame,
}

#[derive(clap::Args)]
pub(super) struct Input {
    /// Moves, a FEN, a PGN game, or uttt.ai's or ultimattt's notation [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Read a position from each line of this file; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    file: Option<PathBuf>,
    /// standard, codingame or classic [default: standard]
    #[arg(long)]
    rules: Option<Rules>,
    /// How to read pairs of digits, which are never guessed
    #[arg(long)]
    notation: Option<Notation>,
}

impl Input {
    pub fn dialect(&self) -> Dialect {
        Dialect { rules: self.rules, row_col: self.notation.is_some() }
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// As [`Self::for_each`], with a flag that Ctrl-C sets during a search, which is then the last.
    pub fn search_each(
        &self,
        mut search: impl FnMut(&Entry, &AtomicBool) -> Result<()>,
    ) -> Result<()> {
        // While the flag is set a signal ends the program, as it should during a wait for input.
        let stop = terminal::interrupt_flag()?;
        stop.store(true, Relaxed);
        self.for_each(|entry| {
            stop.store(false, Relaxed);
            let result = search(entry, &stop);
            let was_interrupted = stop.swap(true, Relaxed);
            result.map(|()| {
                if was_interrupted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        })
    }

    /// Runs `each` on the one position, or on every good one in the file, until it breaks.
    pub fn for_each(&self, mut each: impl FnMut(&Entry) -> Result<ControlFlow<()>>) -> Result<()> {
        let dialect = self.dialect();
        let Some(path) = &self.file else {
            let text = self.words.join(" ");
            let entry = dialect.read(&text).map_err(|error| match Path::new(&text).is_file() {
                true => anyhow!("{text} is a file and not a position; pass --file to read it"),
                false => error.into(),
            })?;
            return each(&entry).map(drop);
        };
        let mut file = TextFile::open(path)?;
        if file.is_json() {
            return Err(file
                .name
                .error("this is JSON, not positions; a match file goes to `review --games`")
                .into());
        }
        let (mut reader, mut all_good) = (GameReader::new(file, dialect), true);
        while let Some(entry) = reader.next() {
            let fault = match entry.map(|entry| each(&entry)) {
                Ok(Ok(ControlFlow::Continue(()))) => continue,
                Ok(Ok(ControlFlow::Break(()))) => {
                    return Err(reader.blame("interrupted here").into());
                }
                Ok(Err(error)) => reader.blame(error.downcast::<Unsuitable>()?),
                Err(error) => error,
            };
            terminal::complain(fault);
            all_good = false;
        }
        if all_good { Ok(()) } else { Err(Reported.into()) }
    }
}
