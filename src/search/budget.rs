//! Turning limits into deadlines, and telling each thread when they have passed.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::{Clock, Limits, Tuning};
use crate::{game::Position, platform::Stopwatch};

/// Nodes between looks at the clock: some tens of microseconds.
const CHECK_INTERVAL: u64 = 512;
/// A generous guess at the speed of one thread.
const NODES_PER_SECOND: f64 = 1e7;

/// What one search may spend, shared by its threads.
pub(crate) struct Budget<'a> {
    start: Stopwatch,
    /// The time that a move usually gets on a clock. A searcher may stretch or shrink it.
    soft: Option<Duration>,
    /// The time at which the search ends wherever it is.
    hard: Option<Duration>,
    max_depth: u32,
    soft_nodes: u64,
    max_nodes: u64,
    stop: &'a AtomicBool,
    finished: AtomicBool,
    nodes: AtomicU64,
}

impl<'a> Budget<'a> {
    /// Starts the clock. `overhead` is what each move costs outside the search.
    pub fn new(
        limits: &Limits,
        position: &Position,
        overhead: Duration,
        tuning: &Tuning,
        stop: &'a AtomicBool,
    ) -> Self {
        let (soft, hard) =
            limits.clock.map(|clock| allot(tuning, clock, position, overhead)).unzip();
        Self {
            start: Stopwatch::start(),
            soft,
            hard: hard.into_iter().chain(limits.time).min(),
            max_depth: limits.depth.unwrap_or(u32::MAX),
            soft_nodes: limits.soft_nodes.unwrap_or(u64::MAX),
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            stop,
            finished: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The nodes that all counters have handed in.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// A generous guess at the nodes that so many `threads` will have searched by the end.
    pub fn likely_nodes(&self, threads: usize) -> u64 {
        let seconds = self.hard.map_or(f64::INFINITY, |hard| hard.as_secs_f64());
        ((seconds * NODES_PER_SECOND * threads as f64) as u64)
            .min(self.max_nodes)
            .min(self.soft_nodes)
    }

    pub fn limits_depth(&self) -> bool {
        self.max_depth < u32::MAX
    }

    /// Whether a searcher that has completed `depth` should end by choice, given that the position
    /// deserves `effort` times the usual share of the clock.
    pub fn is_enough(&self, depth: u32, effort: f64) -> bool {
        let spent = |soft: Duration| self.elapsed().as_secs_f64() >= soft.as_secs_f64() * effort;
        depth >= self.max_depth || self.nodes() >= self.soft_nodes || self.soft.is_some_and(spent)
    }

    /// Ends the search for every thread.
    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    /// Whether the search must end now.
    pub fn is_spent(&self) -> bool {
        self.finished.load(Relaxed)
            || self.stop.load(Relaxed)
            || self.nodes() >= self.max_nodes
            || self.hard.is_some_and(|hard| self.elapsed() >= hard)
    }

    pub fn counter(&self) -> NodeCounter<'_> {
        let mut counter =
            NodeCounter { budget: self, count: 0, handed_in: 0, next_check: 0, spent: false };
        counter.check();
        counter
    }
}

/// One thread's node counter, which looks at the shared budget now and then.
pub(crate) struct NodeCounter<'a> {
    budget: &'a Budget<'a>,
    count: u64,
    handed_in: u64,
    next_check: u64,
    spent: bool,
}

impl NodeCounter<'_> {
    /// Counts one node.
    #[inline]
    pub fn tick(&mut self) {
        self.count += 1;
        if self.count >= self.next_check {
            self.check();
        }
    }

    /// This thread's nodes.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether the budget was spent at the last look.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent
    }

    /// Hands in the nodes counted so far, and looks at the budget.
    #[cold]
    pub fn check(&mut self) {
        self.budget.nodes.fetch_add(self.count - self.handed_in, Relaxed);
        self.handed_in = self.count;
        self.spent = self.budget.is_spent();
        let left = self.budget.max_nodes.saturating_sub(self.budget.nodes());
        self.next_check = self.count + left.clamp(1, CHECK_INTERVAL);
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.check();
    }
}

/// The soft and the hard bound for one move. Neither reaches into the increment not yet earned.
fn allot(
    tuning: &Tuning,
    clock: Clock,
    position: &Position,
    overhead: Duration,
) -> (Duration, Duration) {
    // Games are proven some way before they end, and time left over by then is wasted.
    let ply = position.ply() as i32;
    let plies_in_doubt = tuning.horizon_ply() - ply;
    let expected = (plies_in_doubt / 2).max(tuning.min_moves_left()) as u32;
    let moves = clock.moves_to_go.map_or(expected, |moves| moves.clamp(1, expected));

    let usable = clock.remaining.saturating_sub(overhead);
    // The clock is never run down to nothing, and half of it stays while more moves are to come.
    let ceiling = if moves == 1 { usable / 10 * 9 } else { usable / 2 };
    let percent = |time: Duration, share: i32| (time / 100).saturating_mul(share as u32);
    let earned = percent(clock.increment, tuning.increment_share());
    // In the opening a search adds little to what the network knows.
    let share =
        (100 * ply.pow(2) / tuning.full_share_ply().pow(2)).clamp(tuning.least_share(), 100);
    let soft = percent((usable / moves).saturating_add(earned), share).min(ceiling);
    (soft, percent(soft, tuning.max_stretch()).min(ceiling))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounds(remaining: u64, increment: u64) -> (Duration, Duration) {
        let clock = Clock::new(Duration::from_millis(remaining), Duration::from_millis(increment));
        allot(&Tuning::DEFAULT, clock, &Position::default(), Duration::from_millis(10))
    }

    #[test]
    fn the_increment_is_not_spent_before_it_is_earned() {
        assert!(bounds(30, 60_000).1 <= Duration::from_millis(20));
        assert_eq!(bounds(5, 60_000).1, Duration::ZERO);
    }

    #[test]
    fn the_opening_gets_a_small_share() {
        let moves = Tuning::DEFAULT.horizon_ply() as u32 / 2;
        assert!(bounds(10_000, 0).0 < Duration::from_secs(10) / moves / 4);
    }

    #[test]
    fn an_increment_buys_time_and_soft_comes_before_hard() {
        let (plain, _) = bounds(10_000, 0);
        let (soft, hard) = bounds(10_000, 100);
        assert!(Duration::ZERO < plain && plain < soft && soft < hard);
    }
}
