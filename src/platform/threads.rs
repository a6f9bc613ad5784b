//! The threads of one engine.

use std::io;
#[cfg(feature = "cli")]
use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::ThreadPoolBuilder;

/// The stack of any thread that searches.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// The calling thread, and a rayon pool of helpers if more than one thread is wanted.
#[derive(Default)]
pub(crate) struct ThreadPool {
    helpers: Option<rayon::ThreadPool>,
}

impl ThreadPool {
    pub fn new(threads: usize) -> io::Result<Self> {
        if threads == 1 {
            return Ok(Self::default());
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads - 1).stack_size(STACK_BYTES);
        Ok(Self { helpers: Some(pool.build().map_err(io::Error::other)?) })
    }

    pub fn size(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, rayon::ThreadPool::current_num_threads)
    }

    /// Applies `work` to each of `items`, on whichever thread is free, and keeps their order.
    #[cfg(feature = "cli")]
    pub fn map<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let drain = |_thread| {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                results[index].get_or_init(|| work(item));
            }
        };
        self.run(drain, || drain(0));
        results.into_iter().filter_map(OnceLock::into_inner).collect()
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
