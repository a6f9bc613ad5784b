//! What the commands share of the terminal: messages, progress bars and Ctrl-C.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

/// Prints a line on stderr. If that is closed there is nobody left to tell.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub(super) fn complain(error: impl Display) {
    note(format_args!("error: {error:#}"));
}

/// A flag that Ctrl-C or SIGTERM sets. Only the first is polite: a second ends the program.
pub(super) fn interrupt_flag() -> anyhow::Result<&'static AtomicBool> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
    })?;
    Ok(&INTERRUPTED)
}

/// The number of threads that can run at once.
pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A bar on stderr in a terminal, and an occasional plain line anywhere else.
pub(super) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_line: Instant,
}

impl Progress {
    const LINE_INTERVAL: Duration = Duration::from_secs(10);

    pub fn new(total: u64, done: u64, unit: &'static str) -> Self {
        let template =
            format!("{{bar:24.cyan/blue}} {{pos}}/{{len}} {unit}, {{eta}} left  {{wide_msg}}");
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        bar.reset_eta();
        Self { bar, unit, last_line: Instant::now() }
    }

    pub fn advance(&mut self, steps: u64, message: impl FnOnce() -> String) {
        self.bar.inc(steps);
        if !self.bar.is_hidden() {
            self.bar.set_message(message());
        } else if self.last_line.elapsed() >= Self::LINE_INTERVAL {
            self.last_line = Instant::now();
            let total = self.bar.length().unwrap_or(0);
            note(format_args!("{}/{total} {}  {}", self.bar.position(), self.unit, message()));
        }
    }

    /// Prints a line on stderr above the bar.
    pub fn note(&self, message: impl Display) {
        self.bar.suspend(|| note(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
