//! What each thread of a searcher keeps to itself from one search to the next.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Zeroable;

/// One value for each thread, which starts as zeroes. Only that thread locks it, so nobody waits.
pub(super) struct PerThread<T>(Vec<Mutex<Box<T>>>);

impl<T: Zeroable> PerThread<T> {
    /// Has the first thread's value ready, so that no search waits for its pages.
    pub fn new() -> Self {
        let mut all = Self(Vec::new());
        all.resize(1);
        all.clear();
        all
    }

    pub fn resize(&mut self, threads: usize) {
        self.0.resize_with(threads, || Mutex::new(bytemuck::zeroed_box()));
    }

    pub fn clear(&mut self) {
        (0..self.0.len()).for_each(|thread| bytemuck::write_zeroes(&mut **self.of(thread)));
    }

    pub fn of(&self, thread: usize) -> MutexGuard<'_, Box<T>> {
        self.0[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
