//! The threads of one engine.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// The calling thread, and a rayon pool of helpers if more than one thread is wanted.
#[derive(Default)]
pub(crate) struct Team {
    helpers: Option<ThreadPool>,
}

impl Team {
    pub fn new(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let pool = || ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(8 << 20).build();
        Ok(Self { helpers: (threads > 1).then(pool).transpose()? })
    }

    pub fn size(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Runs `main` on this thread and `helper` on each of the others, which are numbered from 1.
    /// It returns when all of them have.
    pub fn run<R>(&self, helper: impl Fn(usize) + Sync, main: impl FnOnce() -> R) -> R {
        let Some(pool) = &self.helpers else { return main() };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| helper(thread.index() + 1));
            main()
        })
    }
}
