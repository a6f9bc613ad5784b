//! Questions to the solver, within what a puzzle may cost.

use std::sync::atomic::AtomicBool;

use crate::{
    engine::{Engine, EngineError},
    game::{Position, Square},
    search::{Limits, Solution},
};

/// No puzzle has more open squares, or a proof of all its moves with more nodes. So a browser
/// answers a move at once, and a plain search can check it.
pub(super) const MOST_SQUARES: u8 = 44;
pub(super) const PROOF_NODES: u64 = 100_000;

/// The solver, with some nodes to spend on a run of questions.
pub(super) struct Oracle<'a> {
    solver: Engine,
    pub nodes: u64,
    stop: &'a AtomicBool,
}

impl<'a> Oracle<'a> {
    pub const MEGABYTES: usize = 2;

    pub fn new(engine: &mut Engine, nodes: u64, stop: &'a AtomicBool) -> Result<Self, EngineError> {
        engine.evaluator()?;
        Ok(Self { solver: engine.worker(Self::MEGABYTES), nodes, stop })
    }

    /// Proves `position`, and then each of `moves`.
    pub fn solve(
        &mut self,
        position: &Position,
        moves: impl IntoIterator<Item = Square>,
    ) -> Result<Solution, EngineError> {
        let limits = Limits::default().nodes(self.nodes).moves(moves);
        let solution = self.solver.solve_with(position, &limits, self.stop, |_| {})?;
        self.nodes = self.nodes.saturating_sub(solution.nodes());
        Ok(solution)
    }
}
