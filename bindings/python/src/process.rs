//! Values that a forked process must not use.
//!
//! A fork copies only the thread that made it. In the child an engine's helpers are gone, and a
//! lock that another thread held is held for ever. Python forks while it holds the GIL, so only what
//! is locked without the GIL is at risk.

use std::{
    mem, process,
    sync::{Arc, Mutex, PoisonError},
};

use fastrand::Rng;
use ninefold::host;
use pyo3::prelude::*;

/// A value that each process makes for itself.
pub struct PerProcess<T>(Mutex<Option<Owned<T>>>);

struct Owned<T> {
    process: u32,
    value: Arc<T>,
}

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// This process's value. `make` must keep the GIL, so that no fork comes while it works.
    pub fn get(&self, _: Python<'_>, make: impl FnOnce() -> PyResult<T>) -> PyResult<Arc<T>> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let process = process::id();
        if let Some(own) = slot.as_ref().filter(|own| own.process == process) {
            return Ok(own.value.clone());
        }
        Ok(slot.insert(Owned { process, value: Arc::new(make()?) }).value.clone())
    }
}

impl<T> Drop for Owned<T> {
    /// Leaks a parent's value, whose own `drop` could wait for threads that are not there.
    fn drop(&mut self) {
        if self.process != process::id() {
            mem::forget(self.value.clone());
        }
    }
}

/// Random numbers that differ from process to process, unless the user has given a seed.
pub struct Dice {
    rng: Rng,
    /// If there was no seed, the process that drew one. Any other draws its own.
    pub process: Option<u32>,
}

impl Dice {
    pub fn new(seed: Option<u64>) -> Self {
        let rng = Rng::with_seed(seed.unwrap_or_else(host::fresh_seed));
        Self { rng, process: seed.is_none().then(process::id) }
    }

    pub fn rng(&mut self) -> &mut Rng {
        if self.process.is_some_and(|process| process != process::id()) {
            *self = Self::new(None);
        }
        &mut self.rng
    }
}
