//! Setting the solver to work.

use std::sync::atomic::AtomicBool;

use super::{Engine, EngineError, error::Cause, run::Searcher};
use crate::{
    game::{Position, Square},
    platform::ThreadPool,
    search::{Budget, Limits, Solution, Task, solver::Solver},
};

/// The nodes that one thread spends on a proof before the clock starts: about two milliseconds'
/// worth. A busy machine can take longer than that to wake the other threads.
const HEAD_START: u64 = 8192;

impl Engine {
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
        self.evaluator()?;
        self.claim_solver()?;
        let mut moves = position.sorted_moves();
        moves.retain(|square| limits.moves.contains(square));

        let mut attempt = |engine: &mut Self, limits: &Limits, is_alone: bool| {
            let budget = &engine.budget(position, limits, stop)?;
            engine.set_solver_to(position, &moves, budget, is_alone, |solver, task| {
                solver.solve(task, &mut progress)
            })
        };
        if limits.is_timed() {
            let nodes = limits.nodes.map_or(HEAD_START, |nodes| nodes.min(HEAD_START));
            let solution = attempt(self, &Limits::default().nodes(nodes), true)?;
            if solution.nodes() < HEAD_START {
                return Ok(solution);
            }
        }
        attempt(self, limits, false)
    }

    /// Whether `attacker` can force a win, unless a limit comes first, and the nodes that it took.
    #[cfg(feature = "cli")]
    pub(crate) fn can_win(
        &mut self,
        position: &Position,
        attacker: crate::game::Mark,
        limits: &Limits,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(&Solution),
    ) -> Result<(Option<bool>, u64), EngineError> {
        self.claim_solver()?;
        let budget = &self.budget(position, limits, stop)?;
        let ask = |solver: &mut Solver, task: &Task| solver.can_win(task, attacker, progress);
        Ok((self.set_solver_to(position, &[], budget, false, ask)?, budget.nodes()))
    }

    /// Gives the memory to the solver, unless that has it already.
    fn claim_solver(&mut self) -> Result<(), EngineError> {
        if !matches!(self.searcher, Some(Searcher::Solver(_))) {
            self.searcher = None;
            let solver = Solver::new(self.hash.saturating_mul(1 << 20));
            let solver = solver.map_err(|error| Cause::Hash(self.hash, error))?;
            self.searcher = Some(Searcher::Solver(solver));
        }
        Ok(())
    }

    fn set_solver_to<R>(
        &mut self,
        position: &Position,
        moves: &[Square],
        budget: &Budget,
        is_alone: bool,
        work: impl FnOnce(&mut Solver, &Task) -> R,
    ) -> Result<R, EngineError> {
        let alone = ThreadPool::default();
        let task = Task {
            position: *position,
            moves,
            lines: moves.len(),
            seed: 0,
            budget,
            evaluator: &*self.evaluator()?,
            pool: if is_alone { &alone } else { &self.pool },
            tuning: &self.tuning,
        };
        let Some(Searcher::Solver(solver)) = &mut self.searcher else {
            unreachable!("the solver has been given the memory")
        };
        Ok(work(solver, &task))
    }
}
