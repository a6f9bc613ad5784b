//! Many separate searches, shared out among the engine's threads.
//!
//! Each thread has a worker: an engine of one thread, with a table of its own. So an answer
//! depends neither on the other positions nor on the number of threads.

use std::{
    collections::BTreeMap,
    sync::{
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
};

use super::{Engine, EngineError, Search};
use crate::{
    game::Position,
    platform::ThreadPool,
    search::{Limits, Report},
};

/// More than one thread searches in a second.
const NODES_PER_SECOND: f64 = 1e7;

impl Engine {
    /// Searches each of `positions` from a clean table, one to a thread, and keeps their order.
    /// `limits` are for each search. Each thread has a table of its own, as large as those limits
    /// need and at most the engine's, and what the engine itself has learned is left alone.
    ///
    /// ```
    /// use ninefold::{Engine, Limits, Position};
    ///
    /// let positions: [Position; 3] = ["e5".parse()?, "a1".parse()?, "e5".parse()?];
    /// let reports = Engine::new().search_many(&positions, &Limits::default().nodes(1000))?;
    /// assert_eq!(reports[0].lines(), reports[2].lines());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search_many(
        &mut self,
        positions: &[Position],
        limits: &Limits,
    ) -> Result<Vec<Report>, EngineError> {
        let mut reports = Vec::with_capacity(positions.len());
        let stop = AtomicBool::new(false);
        self.search_many_with(positions, limits, &stop, |report| reports.push(report))?;
        Ok(reports)
    }

    /// Like [`Self::search_many`], but it hands each report to `take`, in order, as they come. Once
    /// `stop` is true it ends, and hands over no search that was cut short.
    pub fn search_many_with(
        &mut self,
        positions: &[Position],
        limits: &Limits,
        stop: &AtomicBool,
        mut take: impl FnMut(Report),
    ) -> Result<(), EngineError> {
        let search = |worker: &mut Self, position: &Position| {
            worker.new_game();
            worker.search_with(position, limits, stop, |_| {})
        };
        self.evaluator()?;
        self.share_out(positions, limits, stop, search, |report| {
            take(report);
            Ok(())
        })
    }

    /// Has workers, whose searches are within `limits`, do the `work` on each of `items`. This
    /// thread is one of them, and also hands the results to `take`, in order.
    pub(crate) fn share_out<T: Sync, R: Send>(
        &self,
        items: &[T],
        limits: &Limits,
        stop: &AtomicBool,
        work: impl Fn(&mut Self, &T) -> Result<R, EngineError> + Sync,
        mut take: impl FnMut(R) -> Result<(), EngineError>,
    ) -> Result<(), EngineError> {
        let next = AtomicUsize::new(0);
        let (sender, receiver) = mpsc::channel();
        let drain = |after_each: &mut dyn FnMut()| {
            let mut worker = self.worker(self.megabytes_for(limits));
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                let result = worker.prepare().and_then(|()| work(&mut worker, item));
                if stop.load(Relaxed) {
                    break;
                }
                sender.send((index, result)).expect("the receiver outlives the workers");
                after_each();
            }
        };

        let mut early = BTreeMap::new();
        let mut due = 0;
        let mut failure = None;
        let mut deliver = || {
            early.extend(receiver.try_iter());
            while let Some(result) = early.remove(&due) {
                match result.and_then(&mut take) {
                    Ok(()) => due += 1,
                    Err(error) => {
                        next.store(items.len(), Relaxed);
                        failure = Some(error);
                    }
                }
            }
        };
        self.pool.run(|_| drain(&mut || {}), || drain(&mut deliver));
        deliver();
        failure.map_or(Ok(()), Err)
    }

    /// An engine with these settings but for one thread and its own table, not yet claimed.
    pub(crate) fn worker(&self, megabytes: usize) -> Self {
        Self {
            hash: megabytes,
            tuning: self.tuning.clone(),
            pool: ThreadPool::default(),
            network: self.network.clone(),
            evaluator: self.evaluator.clone(),
            searcher: None,
            learned: None,
            ..*self
        }
    }

    /// The table that a search within `limits` will not fill, if the engine's is no smaller.
    pub(crate) fn megabytes_for(&self, limits: &Limits) -> usize {
        let by_time = limits.time.map(|time| (time.as_secs_f64() * NODES_PER_SECOND) as u64);
        let nodes = limits.nodes.into_iter().chain(by_time).min().unwrap_or(u64::MAX);
        let bytes_per_node = match self.search {
            Search::AlphaBeta => 16,
            Search::Mcts => 64,
        };
        let megabytes = 1 + (nodes.saturating_mul(bytes_per_node) >> 20);
        megabytes.min(self.hash as u64) as usize
    }
}
