//! How several threads work on one question.
//!
//! Each marks in the table the positions that it is working on, and leaves those that another has
//! marked until last, by when they are often answered. Now and then it looks up from its work: to
//! drop what another has made needless, and to learn from the others' larger proofs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{
    forecast::Lesson,
    node::Node,
    prover::{BUSY, Prover, UNANSWERED, stored_answer},
};
use crate::eval::Accumulator;

/// Positions with fewer open squares are done too soon to be worth sharing.
pub(super) const SHARED_SQUARES: u8 = 18;
/// The nodes between two looks at what the others have done.
const LOOK_INTERVAL: u64 = 256;
/// A proof is told to the others if it took this many nodes for each thread. So the time that a
/// thread spends on their lessons does not grow with their number.
const TOLD_NODES: u64 = 32;
/// The lessons that wait for a thread which is not running. Any more are dropped.
const INBOX_LIMIT: usize = 128;

/// For each thread, the lessons that it has yet to learn.
pub(super) struct Inboxes(Vec<Mutex<Vec<Lesson>>>);

impl Inboxes {
    pub fn new(threads: usize) -> Self {
        Self((0..threads).map(|_| Mutex::default()).collect())
    }

    fn of(&self, thread: usize) -> MutexGuard<'_, Vec<Lesson>> {
        self.0[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Passes on what the thread `teacher` has learned, if that is worth the others' time.
    #[inline]
    pub fn tell(&self, teacher: usize, lesson: &Lesson) {
        if lesson.nodes < TOLD_NODES * self.0.len() as u64 {
            return;
        }
        for thread in (0..self.0.len()).filter(|&thread| thread != teacher) {
            let mut inbox = self.of(thread);
            if inbox.len() < INBOX_LIMIT {
                inbox.push(*lesson);
            }
        }
    }
}

/// One thread's place in the team.
#[derive(Default)]
pub(super) struct Member {
    pub number: usize,
    /// The keys of the positions that it has marked, from the root down.
    path: Vec<u64>,
    /// The count of nodes at which it next looks up.
    next_look: u64,
}

impl Member {
    pub fn new(number: usize) -> Self {
        Self { number, ..Self::default() }
    }
}

impl Prover<'_> {
    /// [`Self::settle`], for a position that other threads may come to.
    #[inline(never)]
    pub fn settle_together(
        &mut self,
        node: &Node,
        accumulator: &Accumulator,
        hope: f32,
    ) -> Option<bool> {
        if self.counter.count() >= self.member.next_look {
            self.member.next_look = self.counter.count() + LOOK_INTERVAL;
            self.learn_from_others();
            if self.member.path.iter().any(|&key| self.is_answered(key)) {
                return None;
            }
        }
        self.store(node, BUSY);
        self.member.path.push(node.key());
        let own = self.settle(node, accumulator, hope);
        self.member.path.pop();

        let answer = own.or_else(|| stored_answer(self.question.table.get(node.key())));
        if answer.is_none() {
            // A mark that stayed would make the next try put off the very moves that look best.
            self.store(node, UNANSWERED);
        }
        answer
    }

    fn is_answered(&self, key: u64) -> bool {
        stored_answer(self.question.table.get(key)).is_some()
    }

    fn learn_from_others(&mut self) {
        for lesson in self.question.inboxes.of(self.member.number).drain(..) {
            self.forecaster.record(self.question.task.tuning, &lesson);
        }
    }
}
