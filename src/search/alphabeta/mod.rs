//! Alpha-beta search. Every thread deepens on its own, and they meet in the table (lazy SMP).
//! Those that come to the same node share out its moves, as `agenda.rs` tells.
//!
//! To follow one search, read `root.rs` and then `node.rs`.

mod agenda;
mod blend;
mod extensions;
mod finding;
mod moves;
mod node;
mod ordering;
mod pruning;
mod root;
mod transposition;
mod value;

use std::{io, sync::OnceLock};

use arrayvec::ArrayVec;

use self::{
    agenda::Claims, finding::Finding, ordering::History, transposition::TranspositionTable,
};
use super::{
    Report, Task, budget::NodeCounter, correction::CorrectionHistory, per_thread::PerThread,
};
use crate::game::{MAX_MOVES, Square};

type Moves = ArrayVec<Square, MAX_MOVES>;

/// What alpha-beta keeps from one move to the next.
pub(crate) struct AlphaBeta {
    table: TranspositionTable,
    claims: Box<Claims>,
    histories: PerThread<History>,
    pub(super) corrections: PerThread<CorrectionHistory>,
}

/// One thread's search.
struct Thread<'a> {
    task: &'a Task<'a>,
    counter: NodeCounter<'a>,
    table: &'a TranspositionTable,
    claims: &'a Claims,
    has_company: bool,
    history: &'a mut History,
    corrections: &'a mut CorrectionHistory,
    /// What the mover gets on top of the network's score, from depth 2 on.
    tempo: i32,
    /// The best line from each ply of the current principal variation.
    lines: [Moves; MAX_MOVES + 2],
}

impl<'a> Thread<'a> {
    /// The claims to respect at a node of this `depth`, if its moves are worth sharing.
    #[inline(always)]
    fn claims(&self, depth: i32) -> Option<&'a Claims> {
        (self.has_company && depth >= self.task.tuning.shared_depth()).then_some(self.claims)
    }
}

impl AlphaBeta {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: TranspositionTable::new(bytes)?,
            claims: bytemuck::zeroed_box(),
            histories: PerThread::new(),
            corrections: PerThread::new(),
        })
    }

    pub fn clear(&mut self) {
        self.table.clear();
        self.histories.clear();
        self.corrections.clear();
    }

    /// Searches, and calls `progress` after each depth.
    pub fn search(&mut self, task: &Task, progress: &mut dyn FnMut(&Report)) -> Report {
        self.table.begin_search(task.budget, task.pool.size());
        self.histories.resize(task.pool.size());
        self.corrections.resize(task.pool.size());
        let helpers: Vec<OnceLock<Finding>> =
            (1..task.pool.size()).map(|_| OnceLock::new()).collect();
        let own = task.pool.run(
            |number| _ = helpers[number - 1].set(self.run_thread(task, number, &mut |_| {})),
            || {
                let finding = self.run_thread(task, 0, progress);
                task.budget.finish();
                finding
            },
        );
        self.table.end_search(task.budget.nodes());
        // A helper keeps to no depth, and may have been stopped among several lines.
        if task.pool.size() == 1 || task.lines > 1 || task.budget.limits_depth() {
            return own.report;
        }
        own.merge(&helpers.into_iter().filter_map(OnceLock::into_inner).collect::<Vec<_>>())
    }

    fn run_thread(&self, task: &Task, number: usize, progress: &mut dyn FnMut(&Report)) -> Finding {
        let history = &mut **self.histories.of(number);
        let corrections = &mut **self.corrections.of(number);
        let mut thread = Thread {
            task,
            counter: task.budget.counter(),
            table: &self.table,
            claims: &self.claims,
            has_company: task.pool.size() > 1,
            history,
            corrections,
            tempo: 0,
            lines: std::array::from_fn(|_| Moves::new()),
        };
        thread.iterative_deepening(number, progress)
    }
}
