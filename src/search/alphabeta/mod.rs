//! Alpha-beta search. Every thread deepens on its own, and they meet in the table (lazy SMP).
//!
//! To follow one search, read `root.rs` and then `node.rs`.

mod blend;
mod extensions;
mod moves;
mod node;
mod ordering;
mod pruning;
mod root;
mod transposition;
mod value;

use std::io;

use arrayvec::ArrayVec;

use self::{ordering::History, transposition::TranspositionTable};
use super::{
    Report, Task, budget::NodeCounter, correction::CorrectionHistory, per_thread::PerThread,
};
use crate::game::{MAX_MOVES, Square};

type Moves = ArrayVec<Square, MAX_MOVES>;

/// What alpha-beta keeps from one move to the next.
pub(crate) struct AlphaBeta {
    table: TranspositionTable,
    histories: PerThread<History>,
    pub(super) corrections: PerThread<CorrectionHistory>,
}

/// One thread's search.
struct Thread<'a> {
    task: &'a Task<'a>,
    counter: NodeCounter<'a>,
    table: &'a TranspositionTable,
    history: &'a mut History,
    corrections: &'a mut CorrectionHistory,
    /// What the mover gets on top of the network's score, from depth 2 on.
    tempo: i32,
    /// The best line from each ply of the current principal variation.
    lines: [Moves; MAX_MOVES + 2],
}

impl AlphaBeta {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: TranspositionTable::new(bytes)?,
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
        self.table.begin_search();
        self.histories.resize(task.pool.size());
        self.corrections.resize(task.pool.size());
        task.pool.run(
            |number| drop(self.run_thread(task, number, &mut |_| {})),
            || {
                let report = self.run_thread(task, 0, progress);
                task.budget.finish();
                report
            },
        )
    }

    fn run_thread(&self, task: &Task, number: usize, progress: &mut dyn FnMut(&Report)) -> Report {
        let history = &mut **self.histories.of(number);
        let corrections = &mut **self.corrections.of(number);
        let mut thread = Thread {
            task,
            counter: task.budget.counter(),
            table: &self.table,
            history,
            corrections,
            tempo: 0,
            lines: std::array::from_fn(|_| Moves::new()),
        };
        thread.iterative_deepening(number, progress)
    }
}
