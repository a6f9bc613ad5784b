//! Alpha-beta search. Every thread deepens on its own, and they meet in the table (lazy SMP).

mod entry;
mod node;
mod ordering;
mod pruning;
mod root;
mod value;

use std::{
    io,
    sync::{Mutex, PoisonError},
};

use self::{
    entry::Entries,
    node::{Experience, Worker},
};
use super::{Report, Task};

/// What alpha-beta keeps from one move to the next.
pub(crate) struct AlphaBeta {
    entries: Entries,
    /// One for each thread, which alone locks it.
    experience: Vec<Mutex<Experience>>,
}

impl AlphaBeta {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { entries: Entries::new(bytes)?, experience: Vec::new() })
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.experience.clear();
    }

    /// Searches, and calls `progress` after each depth.
    pub fn search(&mut self, task: &Task, progress: &mut dyn FnMut(&Report)) -> Report {
        self.entries.begin_search();
        self.experience.resize_with(task.team.size(), Mutex::default);
        let deepen = |thread: usize, progress: &mut dyn FnMut(&Report)| {
            let mut own = self.experience[thread].lock().unwrap_or_else(PoisonError::into_inner);
            Worker::new(task, &self.entries, &mut own).deepen(thread, progress)
        };
        task.team.run(
            |thread| drop(deepen(thread, &mut |_| {})),
            || {
                let report = deepen(0, progress);
                task.budget.finish();
                report
            },
        )
    }
}
