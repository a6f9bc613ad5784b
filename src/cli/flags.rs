//! The flags that several commands share.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

use super::{signals::Signals, terminal};
use crate::{
    arena::running::{player::config::PlayerConfig, runner::Runner},
    book::Book,
    engine::{Engine, Search},
    eval::Network,
    files::{self, FileError, OpenMode, whole},
    game::{Mark, Rules},
    notation::Notation,
    search::Limits,
};

/// Reads a whole number from 1 to `max`.
pub(super) fn count(max: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=max as u64)
}

pub(super) fn duration(text: &str) -> Result<Duration> {
    humantime::parse_duration(text)
        .map_err(|error| anyhow::anyhow!("{error}; write it like 500ms, 2s or 1m"))
}

/// Reads one of the rule sets that a network has a head for.
pub(super) fn trained_rules(text: &str) -> Result<Rules> {
    let rules = text.parse()?;
    anyhow::ensure!(
        rules != Rules::Classic,
        "classic is searched to the end, and needs no network"
    );
    Ok(rules)
}

pub(super) fn mark(text: &str) -> Result<Mark, &'static str> {
    text.parse().ok().and_then(Mark::from_letter).ok_or("give x or o")
}

pub(super) fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or("give a number from 0 to 1")
}

pub(super) const fn open_mode(resume: bool) -> OpenMode {
    if resume { OpenMode::Resume } else { OpenMode::New }
}

fn search() -> impl TypedValueParser<Value = Search> {
    PossibleValuesParser::new(Search::ALL.map(Search::name))
        .map(|name| Search::named(&name).unwrap_or_default())
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineFlags {
    /// Which search to use
    #[arg(long, value_parser = search(), ignore_case = true, default_value = Search::default().name())]
    search: Search,
    /// With mcts, score new nodes by random games
    #[arg(long)]
    playouts: bool,
    /// Threads to search on
    #[arg(long, value_name = "N", value_parser = count(Engine::MAX_THREADS))]
    threads: Option<usize>,
    /// Memory for the table or the tree [default: 64]
    #[arg(long, value_name = "MB", value_parser = count(Engine::MAX_HASH))]
    hash: Option<usize>,
    /// A network to use instead of the built-in one
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    /// Makes random choices repeat
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl EngineFlags {
    /// An engine that is ready to search, on `default_threads` unless told otherwise.
    pub fn engine(&self, default_threads: usize) -> Result<Engine> {
        let mut engine = self.unprepared(default_threads)?;
        engine.prepare()?;
        Ok(engine)
    }

    /// Engines of one thread and a small table, for many short searches side by side.
    pub fn one_for_each_thread(&self) -> Result<Vec<Engine>> {
        let engine = |_| {
            let mut engine = self.unprepared(1)?;
            engine.set_threads(1)?;
            engine.set_hash(self.hash.unwrap_or(8))?;
            Ok(engine)
        };
        (0..self.threads.unwrap_or_else(terminal::cores)).map(engine).collect()
    }

    /// An engine that has claimed no memory yet, unless `--hash` was given.
    pub fn unprepared(&self, default_threads: usize) -> Result<Engine> {
        if self.playouts && self.search != Search::Mcts {
            return Err(super::usage("--playouts needs --search mcts"));
        }
        let mut engine = Engine::new();
        engine.set_search(self.search);
        engine.set_playouts(self.playouts);
        match &self.eval_file {
            Some(path) => whole::load_network(&mut engine, path)?,
            None => engine.use_network(&Network::embedded())?,
        }
        engine.set_seed(self.seed);
        engine.set_threads(self.threads.unwrap_or(default_threads))?;
        if let Some(megabytes) = self.hash {
            engine.set_hash(megabytes)?;
        }
        Ok(engine)
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitFlags {
    /// Time for each search, such as 500ms or 2s
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Plies to search; for mcts, the mean length of its paths
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Nodes for each search
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
}

impl LimitFlags {
    pub fn given(&self) -> Limits {
        Limits { time: self.time, depth: self.depth, nodes: self.nodes, ..Limits::default() }
    }

    /// The limits given, or `default` if there are none.
    pub fn or(&self, default: Limits) -> Limits {
        Some(self.given()).filter(Limits::is_bounded).unwrap_or(default)
    }
}

#[derive(clap::Args, Default)]
pub(super) struct BookFlags {
    /// A book to use instead of the built-in one
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Use no book
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
}

impl BookFlags {
    /// The book that `--book` names, whatever its rules.
    pub fn own(&self) -> Result<Option<Book>, FileError> {
        self.book.as_deref().map(files::book::read).transpose()
    }

    /// The built-in book for `rules`, unless no book is wanted.
    pub fn builtin(&self, rules: Rules) -> Option<Book> {
        (!self.no_book).then(|| Book::builtin(rules))
    }

    /// The book to play from under `rules`.
    pub fn open(&self, rules: Rules) -> Result<Option<Book>, FileError> {
        let own = self.book.as_deref().map(|path| files::book::read_for(path, rules));
        Ok(own.transpose()?.or_else(|| self.builtin(rules)))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Digits {
    /// `row col` from the top left
    Codingame,
    /// `5-3`: the board and the cell, each from 1 to 9 in reading order
    BoardCell,
}

#[derive(clap::Args)]
pub(super) struct NotationFlag {
    /// Read and write moves as pairs of digits, which are never guessed
    #[arg(long)]
    notation: Option<Digits>,
}

impl NotationFlag {
    pub const fn get(&self) -> Notation {
        match self.notation {
            None => Notation::Names,
            Some(Digits::Codingame) => Notation::Codingame,
            Some(Digits::BoardCell) => Notation::BoardCell,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct RunnerFlags {
    /// Games to play at once; 0 is one for each core, and -N is N fewer
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true, value_parser = clap::value_parser!(i16).range(-1024..=1024))]
    concurrency: i16,
    /// Append every line to and from the bots, stderr too, to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl RunnerFlags {
    /// A runner for `players`, with a warning if the machine is too small for it.
    pub fn runner<'a>(&self, players: &[PlayerConfig], signals: &'a Signals) -> Runner<'a> {
        let cores = terminal::cores();
        let count = usize::from(self.concurrency.unsigned_abs());
        let concurrency =
            if self.concurrency > 0 { count } else { cores.saturating_sub(count).max(1) };
        let threads = players.iter().filter_map(|config| config.option("Threads")?.parse().ok());
        let busy = concurrency.saturating_mul(threads.fold(1, usize::max));
        if busy > cores {
            log::warn!("{busy} threads will share {cores} cores, so timed games may be unfair");
        }
        let log = self.log.clone();
        Runner { concurrency, log, interrupts: signals.interrupts() }
    }
}
