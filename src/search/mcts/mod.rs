//! Monte Carlo tree search, on one tree that all threads share.

mod node;
mod summary;
mod tree;
mod worker;

use std::{
    io,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use self::{tree::Tree, worker::Worker};
use super::{Report, Task, correction::Corrections};

/// The longest silence between two progress reports.
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// What MCTS keeps from one move to the next.
pub(crate) struct Mcts {
    tree: Tree,
    /// Whether new nodes are scored by random games instead of the evaluator.
    playouts: bool,
    /// One for each thread, which alone locks it.
    corrections: Vec<Mutex<Corrections>>,
}

impl Mcts {
    pub fn new(bytes: usize, playouts: bool) -> io::Result<Self> {
        Ok(Self { tree: Tree::new(bytes)?, playouts, corrections: Vec::new() })
    }

    pub fn clear(&mut self) {
        self.tree.clear();
        self.corrections.clear();
    }

    /// Searches, and calls `progress` whenever the mean depth grows.
    pub fn search(&mut self, task: &Task, progress: &mut dyn FnMut(&Report)) -> Report {
        self.tree.move_root(&task.position);
        self.corrections.resize_with(task.team.size(), Mutex::default);
        let mut paths = worker::Paths::default();
        let (mut reported_depth, mut reported_at) = (0, Instant::now());
        loop {
            self.tree.make_room();
            let worker = |thread: usize| {
                let own = self.corrections[thread].lock().unwrap_or_else(PoisonError::into_inner);
                Worker::new(task, &self.tree, own, self.playouts, thread)
            };
            let mut main = worker(0);
            main.open_root();
            task.team.run(
                |thread| {
                    let mut helper = worker(thread);
                    while helper.grow().is_some() {}
                },
                || {
                    while let Some(batch) = main.grow() {
                        paths += batch;
                        let depth = paths.mean_depth();
                        if depth > reported_depth || reported_at.elapsed() > REPORT_INTERVAL {
                            (reported_depth, reported_at) = (depth, Instant::now());
                            progress(&summary::report(task, &self.tree, depth));
                        }
                        if task.budget.is_enough(depth, summary::effort(task, &self.tree)) {
                            break;
                        }
                    }
                    if !self.tree.is_full() {
                        task.budget.finish();
                    }
                },
            );
            drop(main);
            if task.budget.is_spent() {
                return summary::report(task, &self.tree, paths.mean_depth());
            }
        }
    }
}
