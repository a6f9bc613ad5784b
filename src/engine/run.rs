//! Setting an engine's searchers to work.

use std::sync::{Arc, atomic::AtomicBool};

use super::{Engine, EngineError, Search, error::Cause, orbits::Orbits};
use crate::{
    eval::{Evaluator, Network},
    game::{Position, Square},
    platform::{self, Stopwatch},
    search::{
        Budget, Limits, Report, Task, alphabeta::AlphaBeta, level::Handicap, mcts::Mcts,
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
    pub(super) fn budget<'a>(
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

    #[cfg(feature = "cli")]
    pub(crate) const fn is_full_strength(&self) -> bool {
        self.level == crate::search::level::FULL
    }

    /// A number that tells this engine's network from others.
    #[cfg(feature = "cli")]
    pub(crate) fn network_digest(&self) -> u16 {
        let parameters = self.network.clone().unwrap_or_else(Network::embedded).parameters;
        let bytes: Vec<u8> = parameters.iter().flat_map(|number| number.to_le_bytes()).collect();
        crc32fast::hash(&bytes) as u16
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(platform::fresh_seed)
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
        let Some(orbits) = Orbits::of(position, &moves) else {
            return self.search_moves(position, &moves, lines, budget, progress);
        };
        let evaluator = self.evaluator()?;
        let expand = |report: &Report| orbits.expand(report, lines, &evaluator);
        let report = self.search_moves(
            position,
            &orbits.representatives(),
            orbits.needed_for(lines),
            budget,
            &mut |report| progress(&expand(report)),
        )?;
        Ok(expand(&report))
    }

    /// Has the searcher choose the best `lines` of `moves`, just as they are given.
    pub(super) fn search_moves(
        &mut self,
        position: &Position,
        moves: &[Square],
        lines: usize,
        budget: &Budget,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Report, EngineError> {
        if self.learned != Some(position.rules()) {
            self.new_game();
        }
        self.learned = Some(position.rules());
        self.prepare()?;

        let task = Task {
            position: *position,
            moves,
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
}
