//! What each thread of a searcher keeps to itself from one search to the next.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// One value for each thread. Only that thread locks it, so nobody waits.
#[derive(Default)]
pub(super) struct PerThread<T>(Vec<Mutex<T>>);

impl<T: Default> PerThread<T> {
    pub fn resize(&mut self, threads: usize) {
        self.0.resize_with(threads, Mutex::default);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn of(&self, thread: usize) -> MutexGuard<'_, T> {
        self.0[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
