//! Work without the GIL, which Ctrl-C can stop if it is long.

use std::{
    panic::resume_unwind,
    sync::{
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(50);
/// A search needs more than some Python threads have.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on a thread of its own, while this one looks for signals. If a handler raises, the
/// work's flag is set, and that error is the result.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send,
) -> PyResult<T> {
    let stop = &AtomicBool::new(false);
    py.detach(|| {
        thread::scope(|scope| {
            let (is_working, ended) = mpsc::channel::<()>();
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let _until_the_end = is_working;
                    work(stop)
                })?;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                // An interpreter that is shutting down has no more signals to give.
                let checked = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
                checked.inspect_err(|_| stop.store(true, Relaxed))?;
            }
            worker.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    })
}

/// Runs `work` that ends too soon to need stopping. A thread could take longer to start.
pub fn briefly<T: Send>(py: Python<'_>, work: impl FnOnce(&AtomicBool) -> T + Send) -> T {
    py.detach(|| with_enough_stack(|| work(&AtomicBool::new(false))))
}

pub fn with_enough_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 4, STACK_BYTES, work)
}
