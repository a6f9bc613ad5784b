//! The engine: settings, threads, and the searcher that they choose.

use std::{
    fmt, io,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use crate::{
    envelope::EnvelopeError,
    eval::{Evaluator, Network},
    game::{Position, Rules, Square},
    search::{
        Budget, Limits, Report, Task, Team,
        alphabeta::AlphaBeta,
        level,
        mcts::Mcts,
        solver::{Session, Solution, Solver},
    },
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
    pub(crate) const ALL: [Self; 2] = [Self::AlphaBeta, Self::Mcts];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::AlphaBeta => "alphabeta",
            Self::Mcts => "mcts",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|search| search.name().eq_ignore_ascii_case(name))
    }
}

/// Why a setting was refused, or a search could not start. The old setting still holds.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct EngineError(#[from] Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0} must be from 1 to {1}, not {2}")]
    Range(&'static str, usize, usize),
    #[error("a hash of {0} MB is more than the {1} MB of memory that this machine has")]
    TooLarge(usize, u64),
    #[error("cannot allocate {0} MB: {1}")]
    Memory(usize, io::Error),
    #[error("cannot allocate the network's rows: {0}")]
    Rows(io::Error),
    #[error("{path}: {1}", path = .0.display())]
    Network(PathBuf, EnvelopeError),
    #[error("cannot start {0} threads: {1}")]
    Threads(usize, rayon::ThreadPoolBuildError),
}

fn in_range(name: &'static str, value: usize, max: usize) -> Result<usize, Cause> {
    if (1..=max).contains(&value) { Ok(value) } else { Err(Cause::Range(name, max, value)) }
}

/// The one searcher that holds the engine's `Hash` memory.
enum Searcher {
    AlphaBeta(AlphaBeta),
    Mcts(Mcts),
    Solver(Solver),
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
    team: Team,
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
            team: Team::default(),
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

    /// Sets the number of threads, from 1 to 1024. The caller's own is one of them.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        in_range("the number of threads", threads, Self::MAX_THREADS)?;
        self.team = Team::new(threads).map_err(|error| Cause::Threads(threads, error))?;
        Ok(())
    }

    /// Bounds the table or the tree, in megabytes, and claims that memory.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), EngineError> {
        in_range("the hash size in MB", megabytes, Self::MAX_HASH)?;
        // Asking the system takes longer than claiming a small table does.
        let installed =
            (megabytes > Self::DEFAULT_HASH).then(crate::memory::installed_megabytes).flatten();
        if let Some(installed) = installed.filter(|&installed| megabytes as u64 > installed) {
            return Err(Cause::TooLarge(megabytes, installed).into());
        }
        self.searcher = None;
        self.searcher = Some(self.new_searcher(megabytes)?);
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

    /// Evaluates with the network in a file that `ninefold train` wrote, or with the built-in one.
    pub fn set_network(&mut self, path: Option<&Path>) -> Result<(), EngineError> {
        let load =
            |path: &Path| Network::load(path).map_err(|error| Cause::Network(path.into(), error));
        self.network = path.map(load).transpose()?;
        self.evaluator = None;
        self.new_game();
        Ok(())
    }

    /// Forgets what earlier searches found.
    pub fn new_game(&mut self) {
        match (self.learned.take(), &mut self.searcher) {
            (Some(_), Some(Searcher::AlphaBeta(searcher))) => searcher.clear(),
            (Some(_), Some(Searcher::Mcts(searcher))) => searcher.clear(),
            _ => {}
        }
    }

    /// Pays for all set-up now, so that none of it comes out of the next search's time.
    pub fn prepare(&mut self) -> Result<(), EngineError> {
        if matches!(self.searcher, None | Some(Searcher::Solver(_))) {
            self.searcher = None;
            self.searcher = Some(self.new_searcher(self.hash)?);
        }
        self.evaluator().map(drop)
    }

    fn evaluator(&mut self) -> Result<Arc<Evaluator>, EngineError> {
        if let Some(evaluator) = &self.evaluator {
            return Ok(evaluator.clone());
        }
        let network = self.network.clone().unwrap_or_else(Network::embedded);
        Ok(self.evaluator.insert(Evaluator::shared(&network).map_err(Cause::Rows)?).clone())
    }

    fn new_searcher(&self, megabytes: usize) -> Result<Searcher, Cause> {
        let bytes = megabytes.saturating_mul(1 << 20);
        let searcher = match self.search {
            Search::AlphaBeta => AlphaBeta::new(bytes).map(Searcher::AlphaBeta),
            Search::Mcts => Mcts::new(bytes, self.playouts).map(Searcher::Mcts),
        };
        searcher.map_err(|error| Cause::Memory(megabytes, error))
    }

    /// Searches `position` until a limit is reached or the answer is proven.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Result<Report, EngineError> {
        self.search_with(position, limits, &AtomicBool::new(false), |_| {})
    }

    /// Like [`Self::search`], but it also ends once `stop` is true, and it shows `progress` how it
    /// is getting on. However soon it ends, a game that is not over gets a legal move.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &AtomicBool,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, EngineError> {
        let handicap = level::Handicap::of(self.level);
        let limits = handicap.map_or_else(|| limits.clone(), |handicap| handicap.restrict(limits));
        let budget = &Budget::new(&limits, position, self.overhead, stop);
        let mut moves: Vec<Square> = position.legal_moves().collect();
        if moves.iter().any(|square| limits.moves.contains(square)) {
            moves.retain(|square| limits.moves.contains(square));
        }
        if self.learned != Some(position.rules()) {
            self.new_game();
        }
        self.learned = Some(position.rules());
        self.prepare()?;

        let task = Task {
            position: *position,
            moves: &moves,
            lines: if handicap.is_some() { moves.len() } else { self.lines.min(moves.len()) },
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..)),
            budget,
            evaluator: &*self.evaluator()?,
            team: &self.team,
        };
        let progress: &mut dyn FnMut(&Report) =
            if handicap.is_some() { &mut |_| {} } else { &mut progress };
        let mut report = match &mut self.searcher {
            Some(Searcher::AlphaBeta(searcher)) if !moves.is_empty() => {
                searcher.search(&task, progress)
            }
            Some(Searcher::Mcts(searcher)) if !moves.is_empty() => searcher.search(&task, progress),
            _ => Report::default(),
        };
        if let Some(handicap) = handicap {
            handicap.choose(&mut report.lines, task.seed ^ position.key());
            report.lines.truncate(self.lines);
        }
        (report.nodes, report.time) = (budget.nodes(), budget.elapsed());
        Ok(report)
    }

    /// Proves the value of `position`, and of `all_moves` if asked. The solver takes over the
    /// `Hash` memory until the next search.
    pub(crate) fn solve(
        &mut self,
        position: &Position,
        all_moves: bool,
        budget: &Budget,
    ) -> Result<Solution, EngineError> {
        let evaluator = &*self.evaluator()?;
        // Whatever else held the memory is dropped before the solver claims it.
        let kept = self.searcher.take().filter(|searcher| matches!(searcher, Searcher::Solver(_)));
        let solver = match kept {
            Some(Searcher::Solver(solver)) => solver,
            _ => Solver::new(self.hash << 20).map_err(|error| Cause::Memory(self.hash, error))?,
        };
        let solution = Session { solver: &solver, budget, evaluator, team: &self.team }
            .solve(position, all_moves);
        self.searcher = Some(Searcher::Solver(solver));
        Ok(solution)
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
            .field("threads", &self.team.size())
            .field("hash", &self.hash)
            .finish_non_exhaustive()
    }
}
