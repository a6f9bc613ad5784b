//! The threads of an engine that was built without the `threads` feature: the caller's alone.

use std::io;

#[derive(Default)]
pub(crate) struct ThreadPool(());

impl ThreadPool {
    pub fn new(threads: usize) -> io::Result<Self> {
        if threads > 1 {
            return Err(io::Error::other("this build lacks the `threads` feature"));
        }
        Ok(Self(()))
    }

    pub const fn size(&self) -> usize {
        1
    }

    pub fn run<R>(&self, _helper: impl Fn(usize) + Sync, main: impl FnOnce() -> R) -> R {
        main()
    }
}
