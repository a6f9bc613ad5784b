//! Adding to a book: searches where play is likely to go, or the parts of one hard proof.

mod descent;
mod parts;
pub(crate) mod proof;
mod survey;

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;

use self::{
    descent::{Explorer, Next},
    survey::Surveyor,
};
use crate::{
    book::{Canonical, Contradiction, Entry, Graph},
    engine::{Engine, EngineError},
    files::{FileError, book::BookFile},
    game::{Position, Square},
    search::Limits,
    shard::Shard,
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum GrowError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// What to add to a book. With neither limit, it goes on until it is stopped or all is proven.
pub(crate) struct Growth {
    pub root: Position,
    pub positions: Option<u64>,
    pub time: Option<Duration>,
    /// For each search.
    pub nodes: u64,
    pub shard: Shard,
    pub seed: u64,
}

/// What a run has done so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grown {
    /// The positions that it has searched,
    pub searched: u64,
    /// and how many of those the book had from another network.
    pub refreshed: u64,
    /// The time in those searches and in polls, over all threads.
    pub search_time: Duration,
}

type Progress<'a> = &'a mut (dyn FnMut(Grown, &Graph) + Send);

/// What the threads share.
struct Run<'a> {
    file: &'a mut BookFile,
    explorer: Explorer,
    /// The positions whose search has begun.
    begun: u64,
    grown: Grown,
    failure: Option<GrowError>,
    progress: Progress<'a>,
}

impl Growth {
    pub const NODES: u64 = 500_000;

    /// Searches a position on each of the engine's threads at a time.
    pub fn run(
        &self,
        engine: &mut Engine,
        file: &mut BookFile,
        stop: &AtomicBool,
        progress: Progress,
    ) -> Result<Grown, GrowError> {
        engine.evaluator()?;
        let network = engine.network_digest();
        let began = Instant::now();
        let rng = Rng::with_seed(self.seed ^ (file.graph.len() as u64) << 32);
        let explorer = Explorer::new(self.root, network, self.shard, rng);
        let run = Mutex::new(Run {
            file,
            explorer,
            begun: 0,
            grown: Grown::default(),
            failure: None,
            progress,
        });
        let work = |_thread| {
            let surveyor = Surveyor::new(engine, self.nodes, stop);
            if let Err(error) = self.work(&run, surveyor, began) {
                lock(&run).failure.get_or_insert(error);
            }
        };
        engine.pool.run(work, || work(0));
        let run = run.into_inner().unwrap_or_else(PoisonError::into_inner);
        run.failure.map_or(Ok(run.grown), Err)
    }

    fn work(
        &self,
        run: &Mutex<Run>,
        mut surveyor: Surveyor,
        began: Instant,
    ) -> Result<(), GrowError> {
        let stop = surveyor.stop;
        let time_left = || self.time.map(|time| time.saturating_sub(began.elapsed()));
        let is_over = || stop.load(Relaxed) || time_left() == Some(Duration::ZERO);
        while !is_over() {
            let next = lock(run).next(self.positions);
            let limits = Limits { time: time_left(), ..Limits::default().nodes(self.nodes) };
            let clock = Instant::now();
            match next {
                Next::Search(position) => {
                    let entry = surveyor.survey(&position, &limits)?;
                    let work = clock.elapsed();
                    if !is_over() {
                        lock(run).add(&position, entry, work)?;
                    }
                }
                Next::Poll(position, polls) => {
                    let choice = surveyor.poll(&position, polls, &limits)?;
                    let work = clock.elapsed();
                    if !is_over() {
                        lock(run).vote(&position, choice, work)?;
                    }
                }
                Next::Wait => thread::sleep(Duration::from_millis(2)),
                Next::Done => break,
            }
        }
        Ok(())
    }
}

fn lock<'a, 'b>(run: &'a Mutex<Run<'b>>) -> MutexGuard<'a, Run<'b>> {
    run.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Run<'_> {
    fn next(&mut self, wanted: Option<u64>) -> Next {
        if self.failure.is_some() || wanted.is_some_and(|wanted| self.begun >= wanted) {
            return Next::Done;
        }
        let next = self.explorer.next(&self.file.graph);
        self.begun += u64::from(matches!(next, Next::Search(_)));
        next
    }

    fn vote(
        &mut self,
        position: &Position,
        choice: Square,
        work: Duration,
    ) -> Result<(), FileError> {
        self.explorer.busy.remove(&Canonical::of(position).key);
        self.grown.search_time += work;
        change(self.file, work, |graph| graph.vote(position, choice))
    }

    fn add(&mut self, position: &Position, entry: Entry, work: Duration) -> Result<(), FileError> {
        let key = Canonical::of(position).key;
        self.explorer.busy.remove(&key);
        self.grown.searched += 1;
        self.grown.refreshed += u64::from(self.file.graph.get(key).is_some());
        self.grown.search_time += work;
        change(self.file, work, |graph| graph.insert(position, entry))?;
        (self.progress)(self.grown, &self.file.graph);
        Ok(())
    }
}

/// Makes a change that took this much `work` to find, and has it kept.
fn change(
    file: &mut BookFile,
    work: Duration,
    change: impl FnOnce(&mut Graph) -> Result<(), Contradiction>,
) -> Result<(), FileError> {
    change(&mut file.graph).map_err(|error| file.name.error(error))?;
    file.keep(work)
}
