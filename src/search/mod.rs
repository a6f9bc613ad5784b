//! The searches. Each takes a position and limits, and hands back reports.

pub(crate) mod alphabeta;
mod budget;
mod correction;
mod feature;
pub(crate) mod level;
mod limits;
pub(crate) mod mcts;
mod per_thread;
mod queue;
mod report;
pub(crate) mod solver;
mod table;
mod tuning;

pub(crate) use budget::Budget;
pub use limits::{Clock, Limits};
pub use report::{Line, Report, Score};
pub use solver::{Solution, Value};
pub(crate) use table::Table;
pub(crate) use tuning::Tuning;

use crate::{
    eval::Evaluator,
    game::{Position, Square},
    platform::ThreadPool,
};

/// One search to be done, as every searcher sees it.
pub(crate) struct Task<'a> {
    pub position: Position,
    /// The legal moves to choose from, never none; for the solver, those to prove as well.
    pub moves: &'a [Square],
    /// How many of the best moves to report; at most `moves.len()`.
    pub lines: usize,
    pub seed: u64,
    pub budget: &'a Budget<'a>,
    pub evaluator: &'a Evaluator,
    pub pool: &'a ThreadPool,
    pub tuning: &'a Tuning,
}

impl Task<'_> {
    /// Stamps the lines found so far with the work that they took.
    fn report(&self, depth: u32, lines: impl Iterator<Item = (Score, Vec<Square>)>) -> Report {
        let lines = lines.map(|(score, pv)| Line::new(score, pv, self.evaluator, &self.position));
        Report {
            depth,
            lines: lines.collect(),
            nodes: self.budget.nodes(),
            time: self.budget.elapsed(),
        }
    }
}
