//! Monte Carlo tree search, on one tree that all threads share.
//!
//! Late in the game most of the work is proof, at which a tree without transpositions or bounds is
//! poor. So late positions are handed to alpha-beta, which by then is close to an exact search.

mod descent;
mod node;
mod summary;
mod tree;

use std::{io, time::Duration};

use self::{
    descent::{Paths, Worker},
    tree::Tree,
};
use super::{Report, Task, alphabeta::AlphaBeta};
use crate::platform::Stopwatch;

/// The longest silence between two progress reports.
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// What MCTS keeps from one move to the next.
pub(crate) struct Mcts {
    tree: Tree,
    /// Whether new nodes are scored by random games instead of the evaluator.
    playouts: bool,
    /// It also keeps the corrections, and so takes over with what the tree has learned.
    finisher: AlphaBeta,
}

impl Mcts {
    pub fn new(bytes: usize, playouts: bool) -> io::Result<Self> {
        let finishers_bytes = bytes / 3;
        Ok(Self {
            tree: Tree::new(bytes - finishers_bytes)?,
            playouts,
            finisher: AlphaBeta::new(finishers_bytes)?,
        })
    }

    pub fn clear(&mut self) {
        self.tree.clear();
        self.finisher.clear();
    }

    /// Searches, and calls `progress` whenever the mean depth grows.
    pub fn search(&mut self, task: &Task, progress: &mut dyn FnMut(&Report)) -> Report {
        let is_late = i32::from(task.position.open_squares()) <= task.tuning.handover_squares();
        if is_late && !self.playouts {
            return self.finisher.search(task, progress);
        }
        self.tree.move_root(&task.position);
        self.finisher.corrections.resize(task.pool.size());
        let mut reporter = Reporter {
            paths: Paths::default(),
            reported_depth: 0,
            since_report: Stopwatch::start(),
            progress,
        };
        // Each turn of the loop lasts until the tree has to make room.
        loop {
            self.tree.make_room();
            let mut main = self.worker(task, 0);
            main.open_root();
            let help = |thread| {
                let mut helper = self.worker(task, thread);
                while helper.grow().is_some() {}
            };
            task.pool.run(help, || self.lead(task, main, &mut reporter));
            if task.budget.is_spent() {
                return summary::report(task, &self.tree, reporter.paths.mean_depth());
            }
        }
    }

    fn worker<'a>(&'a self, task: &'a Task, thread: usize) -> Worker<'a> {
        let corrections = self.finisher.corrections.of(thread);
        Worker::new(task, &self.tree, corrections, self.playouts, thread)
    }

    /// The main thread's work: it grows the tree too, and also reports and decides when to end.
    fn lead(&self, task: &Task, mut worker: Worker, reporter: &mut Reporter) {
        while let Some(batch) = worker.grow() {
            let depth = reporter.add(batch, task, &self.tree);
            if task.budget.is_enough(depth, summary::effort(task, &self.tree)) {
                break;
            }
        }
        if !self.tree.is_full() {
            task.budget.finish();
        }
    }
}

/// Keeps the mean depth, and reports when it has grown or when a report is overdue.
struct Reporter<'a> {
    paths: Paths,
    reported_depth: u32,
    since_report: Stopwatch,
    progress: &'a mut dyn FnMut(&Report),
}

impl Reporter<'_> {
    /// Counts a batch, and returns the mean depth.
    fn add(&mut self, batch: Paths, task: &Task, tree: &Tree) -> u32 {
        self.paths += batch;
        let depth = self.paths.mean_depth();
        if depth > self.reported_depth || self.since_report.elapsed() > REPORT_INTERVAL {
            self.reported_depth = depth;
            self.since_report = Stopwatch::start();
            (self.progress)(&summary::report(task, tree, depth));
        }
        depth
    }
}
