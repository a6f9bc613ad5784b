//! Setting an engine's searchers to work.

use std::sync::{Arc, atomic::AtomicBool};

use super::{Engine, EngineError, Search, error::Cause};
use crate::{
    eval::{Evaluator, Network},
    game::{Position, Square},
    platform::Stopwatch,
    search::{
        Budget, Limits, Report, Solution, Task, alphabeta::AlphaBeta, level::Handicap, mcts::Mcts,
        solver::Solver,
    },
};

/// The one searcher that holds the engine's `Hash` memory.
pub(super) enum Searcher {
    AlphaBeta(AlphaBeta),
    Mcts(Mcts),
    Solver(Solver),
}

impl Engine {
    /// Forgets what earlier searches found.
    pub fn new_game(&mut self) {
        match (self.learned.take(), &mut self.searcher) {
            (Some(_), Some(Searcher::AlphaBeta(searcher))) => searcher.clear(),
            (Some(_), Some(Searcher::Mcts(searcher))) => searcher.clear(),
            _ => {}
        }
    }

    /// Makes the next proof take the nodes that it would take in a new engine.
    #[cfg(feature = "cli")]
    pub(crate) fn forget_proofs(&mut self) {
        if let Some(Searcher::Solver(solver)) = &mut self.searcher {
            solver.clear();
        }
    }

    /// Pays for all set-up now, so that none of it comes out of the next search's time.
    pub fn prepare(&mut self) -> Result<(), EngineError> {
        if matches!(self.searcher, None | Some(Searcher::Solver(_))) {
            self.claim_hash(self.hash)?;
        }
        self.evaluator().map(drop)
    }

    /// Gives the memory to a new searcher, once whatever held it has been dropped.
    pub(super) fn claim_hash(&mut self, megabytes: usize) -> Result<(), EngineError> {
        self.searcher = None;
        let bytes = megabytes.saturating_mul(1 << 20);
        let searcher = match self.search {
            Search::AlphaBeta => AlphaBeta::new(bytes).map(Searcher::AlphaBeta),
            Search::Mcts => Mcts::new(bytes, self.playouts).map(Searcher::Mcts),
        };
        self.searcher = Some(searcher.map_err(|error| Cause::Hash(megabytes, error))?);
        Ok(())
    }

    pub(crate) fn evaluator(&mut self) -> Result<Arc<Evaluator>, EngineError> {
        if let Some(evaluator) = &self.evaluator {
            return Ok(evaluator.clone());
        }
        let network = self.network.clone().unwrap_or_else(Network::embedded);
        let evaluator = Evaluator::shared(&network).map_err(Cause::from)?;
        Ok(self.evaluator.insert(evaluator).clone())
    }

    /// Starts the clock.
    fn budget<'a>(
        &self,
        position: &Position,
        limits: &Limits,
        stop: &'a AtomicBool,
    ) -> Result<Budget<'a>, EngineError> {
        if limits.is_timed() && !Stopwatch::is_available() {
            return Err(Cause::NoClock.into());
        }
        Ok(Budget::new(limits, position, self.overhead, &self.tuning, stop))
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
        let Some(handicap) = Handicap::of(self.level) else {
            return self.find_lines(position, limits, self.lines, stop, &mut progress);
        };
        let limits = handicap.restrict(limits);
        let mut report = self.find_lines(position, &limits, usize::MAX, stop, &mut |_| {})?;
        handicap.choose(&mut report.lines, self.seed() ^ position.key());
        report.lines.truncate(self.lines);
        Ok(report)
    }

    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..))
    }

    /// Searches at full strength for the best `lines` moves.
    pub(crate) fn find_lines(
        &mut self,
        position: &Position,
        limits: &Limits,
        lines: usize,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        // The clock starts before any set-up that is still owed, since a game's clock has too.
        let budget = &self.budget(position, limits, stop)?;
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
            lines: lines.min(moves.len()),
            seed: self.seed(),
            budget,
            evaluator: &*self.evaluator()?,
            pool: &self.pool,
            tuning: &self.tuning,
        };
        let report = match &mut self.searcher {
            _ if moves.is_empty() => Report::default(),
            Some(Searcher::AlphaBeta(searcher)) => searcher.search(&task, progress),
            Some(Searcher::Mcts(searcher)) => searcher.search(&task, progress),
            Some(Searcher::Solver(_)) | None => unreachable!("the engine has been prepared"),
        };
        Ok(Report { nodes: budget.nodes(), time: budget.elapsed(), ..report })
    }

    /// Proves the exact value of `position`, and then of each move that [`Limits::moves`] names.
    /// A depth does not limit it. The solver takes over the engine's memory until the next search.
    ///
    /// ```
    /// use ninefold::{Engine, Limits, Position, Rules, Value};
    ///
    /// let position = Position::parse("b2 a2", Rules::Classic)?;
    /// let limits = Limits::default().nodes(1_000_000).moves(position.legal_moves());
    /// let solution = Engine::new().solve(&position, &limits)?;
    /// assert_eq!(solution.value(), Some(Value::Win));
    /// assert!(solution.moves().contains(&("c2".parse()?, Some(Value::Draw))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self, position: &Position, limits: &Limits) -> Result<Solution, EngineError> {
        self.solve_with(position, limits, &AtomicBool::new(false), |_| {})
    }

    /// Like [`Self::solve`], but it also ends once `stop` is true, and it shows `progress` what is
    /// known after every few hundred thousand nodes.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicBool, Ordering};
    /// use ninefold::{Engine, Limits, Position, Solution};
    ///
    /// let stop = AtomicBool::new(false);
    /// let give_up = |so_far: &Solution| stop.store(so_far.nodes() > 500_000, Ordering::Relaxed);
    /// let start = Position::default();
    /// let solution = Engine::new().solve_with(&start, &Limits::default(), &stop, give_up)?;
    /// assert_eq!(solution.value(), None);
    /// # Ok::<(), ninefold::EngineError>(())
    /// ```
    pub fn solve_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &AtomicBool,
        mut progress: impl FnMut(&Solution),
    ) -> Result<Solution, EngineError> {
        let evaluator = &*self.evaluator()?;
        if !matches!(self.searcher, Some(Searcher::Solver(_))) {
            self.searcher = None;
            let solver = Solver::new(self.hash.saturating_mul(1 << 20));
            let solver = solver.map_err(|error| Cause::Hash(self.hash, error))?;
            self.searcher = Some(Searcher::Solver(solver));
        }

        let mut moves = position.sorted_moves();
        moves.retain(|square| limits.moves.contains(square));
        let task = Task {
            position: *position,
            moves: &moves,
            lines: moves.len(),
            seed: 0,
            budget: &self.budget(position, limits, stop)?,
            evaluator,
            pool: &self.pool,
            tuning: &self.tuning,
        };
        let Some(Searcher::Solver(solver)) = &mut self.searcher else {
            unreachable!("it was just made")
        };
        Ok(solver.solve(&task, &mut progress))
    }
}
