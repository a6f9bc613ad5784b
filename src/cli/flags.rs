//! The flags that set up an engine and limit its search.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

use crate::{Engine, Limits, Search};

/// Reads a whole number from 1 to `max`.
pub(super) fn count(max: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=max as u64)
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text)
        .map_err(|error| format!("{error}; write it like 500ms, 2s or 1m"))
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
        if self.playouts && self.search != Search::Mcts {
            return Err(super::usage("--playouts needs --search mcts"));
        }
        let mut engine = Engine::new();
        engine.set_search(self.search);
        engine.set_playouts(self.playouts);
        engine.set_network(self.eval_file.as_deref())?;
        engine.set_seed(self.seed);
        engine.set_threads(self.threads.unwrap_or(default_threads))?;
        engine.set_hash(self.hash.unwrap_or(Engine::DEFAULT_HASH))?;
        engine.prepare()?;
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
    /// The limits given, or `default` if there are none.
    pub fn or(&self, default: Limits) -> Limits {
        let limits =
            Limits { time: self.time, depth: self.depth, nodes: self.nodes, ..Limits::default() };
        if limits.is_bounded() { limits } else { default }
    }
}
