//! Alpha-beta search. Every thread deepens on its own, and they meet in the table (lazy SMP).
//!
//! To follow one search, read `root.rs` and then `node.rs`.

mod entry;
mod evaluations;
mod node;
mod ordering;
mod pruning;
mod root;
mod singular;
mod value;

use std::io;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use self::{entry::Entries, evaluations::Evaluations, ordering::History};
use super::{Report, Task, budget::Meter, correction::Corrections, per_thread::PerThread};
use crate::game::{MAX_MOVES, Square};

type Moves = ArrayVec<Square, MAX_MOVES>;

/// What alpha-beta keeps from one move to the next.
pub(crate) struct AlphaBeta {
    entries: Entries,
    experience: PerThread<Experience>,
    pub(super) corrections: PerThread<Corrections>,
}

/// What one thread has learned, beside its corrections.
#[derive(Zeroable)]
struct Experience {
    history: History,
    evaluations: Evaluations,
}

/// One thread's search.
struct Thread<'a> {
    task: &'a Task<'a>,
    meter: Meter<'a>,
    entries: &'a Entries,
    history: &'a mut History,
    corrections: &'a mut Corrections,
    evaluations: &'a mut Evaluations,
    /// The best line from each ply of the current principal variation.
    lines: [Moves; MAX_MOVES + 2],
}

impl AlphaBeta {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self {
            entries: Entries::new(bytes)?,
            experience: PerThread::new(),
            corrections: PerThread::new(),
        })
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.experience.clear();
        self.corrections.clear();
    }

    /// Searches, and calls `progress` after each depth.
    pub fn search(&mut self, task: &Task, progress: &mut dyn FnMut(&Report)) -> Report {
        self.entries.begin_search();
        self.experience.resize(task.pool.size());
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
        let Experience { history, evaluations } = &mut **self.experience.of(number);
        let corrections = &mut **self.corrections.of(number);
        let mut thread = Thread {
            task,
            meter: task.budget.meter(),
            entries: &self.entries,
            history,
            corrections,
            evaluations,
            lines: std::array::from_fn(|_| Moves::new()),
        };
        thread.deepen(number, progress)
    }
}
