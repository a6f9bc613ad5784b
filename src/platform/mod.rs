//! All that differs between hosts: the clock, large arrays, threads, and seeds.

mod clock;
#[cfg(not(feature = "hugepages"))]
mod heap;
#[cfg(feature = "hugepages")]
mod installed;
mod memory;
#[cfg(not(feature = "threads"))]
mod one_thread;
mod seed;
#[cfg(feature = "threads")]
mod threads;

pub(crate) use clock::Stopwatch;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use clock::set_clock;
#[cfg(not(feature = "hugepages"))]
pub(crate) use heap::{Block, installed_megabytes};
#[cfg(feature = "hugepages")]
pub(crate) use installed::installed_megabytes;
#[cfg(feature = "hugepages")]
pub(crate) use memory::mapped::Block;
pub(crate) use memory::{CAN_PREFETCH, prefetch};
#[cfg(not(feature = "threads"))]
pub(crate) use one_thread::ThreadPool;
pub(crate) use seed::fresh_seed;
#[cfg(feature = "cli")]
pub(crate) use threads::STACK_BYTES;
#[cfg(feature = "threads")]
pub(crate) use threads::ThreadPool;
