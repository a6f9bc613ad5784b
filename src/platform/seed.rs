//! Seeds for what the user has left to chance.

/// A seed that differs from call to call, and between a process and its forks, which inherit the
/// state of every generator.
#[cfg(unix)]
pub(crate) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};

    RandomState::new().hash_one((std::process::id(), std::time::Instant::now()))
}

/// A seed that differs from call to call.
#[cfg(not(unix))]
pub(crate) fn fresh_seed() -> u64 {
    fastrand::u64(..)
}
