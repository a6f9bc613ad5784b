//! The engine and its settings. `run.rs` sets it to search, and `solve.rs` to prove.

mod bench;
mod bulk;
mod error;
mod orbits;
mod run;
mod solve;
#[cfg(feature = "page")]
mod variety;

use std::{fmt, sync::Arc, time::Duration};

pub use self::error::{EngineError, EngineErrorKind};
use self::{error::Cause, run::Searcher};
use crate::{
    eval::{Evaluator, Network},
    game::Rules,
    platform::{self, ThreadPool},
    search::{Tuning, level},
};

/// A way to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Search {
    /// Alpha-beta.
    #[default]
    AlphaBeta,
    /// Monte Carlo tree search.
    Mcts,
}

impl Search {
    #[cfg(feature = "cli")]
    pub(crate) const ALL: [Self; 2] = [Self::AlphaBeta, Self::Mcts];

    #[cfg(feature = "cli")]
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::AlphaBeta => "alphabeta",
            Self::Mcts => "mcts",
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|search| search.name().eq_ignore_ascii_case(name))
    }
}

fn in_range(name: &'static str, value: usize, max: usize) -> Result<usize, Cause> {
    if (1..=max).contains(&value) { Ok(value) } else { Err(Cause::Range { name, max, value }) }
}

/// Finds the best move. It keeps what it learns from one search to the next, until
/// [`Self::new_game`] or a position under other rules.
///
/// ```
/// use ninefold::{Engine, Limits, Position};
///
/// let position: Position = "e5 d6".parse()?;
/// let report = Engine::new().search(&position, &Limits::default().depth(6))?;
/// assert!(report.best_move().is_some_and(|square| position.is_legal(square)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    search: Search,
    playouts: bool,
    hash: usize,
    lines: usize,
    level: usize,
    overhead: Duration,
    seed: Option<u64>,
    pub(crate) tuning: Tuning,
    pub(crate) pool: ThreadPool,
    /// `None` for the embedded one.
    network: Option<Network>,
    evaluator: Option<Arc<Evaluator>>,
    searcher: Option<Searcher>,
    /// The rules under which the searcher has learned something, if it has.
    learned: Option<Rules>,
}

impl Engine {
    pub(crate) const DEFAULT_HASH: usize = 64;
    pub(crate) const MAX_HASH: usize = 1 << 20;
    pub(crate) const MAX_THREADS: usize = 1024;
    pub(crate) const MAX_LINES: usize = 1000;
    pub(crate) const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);

    /// An engine at full strength with one thread and 64 MB, which are claimed when first needed.
    pub fn new() -> Self {
        Self {
            search: Search::default(),
            playouts: false,
            hash: Self::DEFAULT_HASH,
            lines: 1,
            level: level::FULL,
            overhead: Self::DEFAULT_OVERHEAD,
            seed: None,
            tuning: Tuning::DEFAULT,
            pool: ThreadPool::default(),
            network: None,
            evaluator: None,
            searcher: None,
            learned: None,
        }
    }

    /// Chooses the search.
    pub fn set_search(&mut self, search: Search) {
        if std::mem::replace(&mut self.search, search) != search {
            self.searcher = None;
        }
    }

    /// Makes MCTS score new nodes by random games, which is far weaker than evaluating them.
    pub fn set_playouts(&mut self, playouts: bool) {
        if std::mem::replace(&mut self.playouts, playouts) != playouts {
            self.searcher = None;
        }
    }

    /// Sets the number of threads, from 1 to 1024. The caller's own is one of them, and
    /// without the `threads` feature it is the only one.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        in_range("the number of threads", threads, Self::MAX_THREADS)?;
        self.pool = ThreadPool::new(threads).map_err(|error| Cause::Threads(threads, error))?;
        Ok(())
    }

    /// Bounds the table or the tree, in megabytes, and claims that memory.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), EngineError> {
        in_range("the hash size in MB", megabytes, Self::MAX_HASH)?;
        // Asking the system takes longer than claiming a small table does.
        let installed =
            (megabytes > Self::DEFAULT_HASH).then(platform::installed_megabytes).flatten();
        if let Some(installed) = installed.filter(|&installed| megabytes as u64 > installed) {
            return Err(Cause::TooLarge(megabytes, installed).into());
        }
        self.claim_hash(megabytes)?;
        self.hash = megabytes;
        Ok(())
    }

    /// Sets how many of the best moves a report has a line for, from 1 to 1000.
    pub fn set_lines(&mut self, lines: usize) -> Result<(), EngineError> {
        self.lines = in_range("the number of lines", lines, Self::MAX_LINES)?;
        Ok(())
    }

    /// Sets the strength, from 1 for a beginner to 10 for all of it.
    pub fn set_level(&mut self, level: usize) -> Result<(), EngineError> {
        self.level = in_range("the level", level, level::FULL)?;
        Ok(())
    }

    /// Sets the time that each move costs outside the engine. It comes off a [`crate::Clock`].
    pub fn set_move_overhead(&mut self, overhead: Duration) {
        self.overhead = overhead;
    }

    /// Fixes the choices of playouts and of weak levels, which otherwise differ each time.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.seed = seed;
    }

    /// Evaluates with `network` from now on.
    pub fn use_network(&mut self, network: &Network) -> Result<(), EngineError> {
        // The old rows go before the new ones are made, so that memory does not double. After a
        // refusal they are made again when they are needed.
        self.evaluator = None;
        self.evaluator = Some(Evaluator::shared(network).map_err(Cause::from)?);
        self.network = Some(network.clone());
        self.new_game();
        Ok(())
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("search", &self.search)
            .field("threads", &self.pool.size())
            .field("hash", &self.hash)
            .finish_non_exhaustive()
    }
}
