//! Alpha-beta search. Every thread deepens on its own, and they meet in the table (lazy SMP).
//!
//! To follow one search, read `root.rs` and then `node.rs`.

mod blend;
mod eval_cache;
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
use bytemuck::Zeroable;

use self::{eval_cache::EvalCache, ordering::History, transposition::TranspositionTable};
use super::{
    Report, Task, budget::NodeCounter, correction::CorrectionHistory, per_thread::PerThread,
};
use crate::game::{MAX_MOVES, Square};

type Moves = ArrayVec<Square, MAX_MOVES>;

/// What alpha-beta keeps from one move to the next.
pub(crate) struct AlphaBeta {
    table: TranspositionTable,
    thread_data: PerThread<ThreadData>,
    pub(super) corrections: PerThread<CorrectionHistory>,
}

/// What one thread keeps between searches, beside its correction history, which MCTS shares.
#[derive(Zeroable)]
struct ThreadData {
    history: History,
    eval_cache: EvalCache,
}

/// One thread's search.
struct Thread<'a> {
    task: &'a Task<'a>,
    counter: NodeCounter<'a>,
    table: &'a TranspositionTable,
    history: &'a mut History,
    corrections: &'a mut CorrectionHistory,
    eval_cache: &'a mut EvalCache,
    /// What the mover gets on top of the network's score, from depth 2 on.
    tempo: i32,
    /// The best line from each ply of the current principal variation.
    lines: [Moves; MAX_MOVES + 2],
}

impl AlphaBeta {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: TranspositionTable::new(bytes)?,
            thread_data: PerThread::new(),
            corrections: PerThread::new(),
        })
    }

    pub fn clear(&mut self) {
        self.table.clear();
        for mut data in self.thread_data.iter() {
            bytemuck::write_zeroes(&mut data.history);
            data.eval_cache.clear();
        }
        self.corrections.clear();
    }

    /// Searches, and calls `progress` after each depth.
    pub fn search(&mut self, task: &Task, progress: &mut dyn FnMut(&Report)) -> Report {
        self.table.begin_search();
        self.thread_data.resize(task.pool.size());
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
        let ThreadData { history, eval_cache } = &mut **self.thread_data.of(number);
        let corrections = &mut **self.corrections.of(number);
        let mut thread = Thread {
            task,
            counter: task.budget.counter(),
            table: &self.table,
            history,
            corrections,
            eval_cache,
            tempo: 0,
            lines: std::array::from_fn(|_| Moves::new()),
        };
        thread.iterative_deepening(number, progress)
    }
}
