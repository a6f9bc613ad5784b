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
        self.iter().for_each(|mut value| bytemuck::write_zeroes(&mut **value));
    }

    pub fn iter(&self) -> impl Iterator<Item = MutexGuard<'_, Box<T>>> {
        (0..self.0.len()).map(|thread| self.of(thread))
    }

    pub fn of(&self, thread: usize) -> MutexGuard<'_, Box<T>> {
        self.0[thread].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
