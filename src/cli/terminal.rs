//! What the commands share of the outside world: messages, results and progress bars.

use std::{
    fmt::Display,
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::json;

/// Prints a line on stderr. If that is closed there is nobody left to tell.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub(super) fn complain(error: &anyhow::Error) {
    // An error may quote a file, whose escape codes must not reach the terminal.
    let message = format!("error: {error:#}");
    note(anstream::adapter::strip_str(&message));
}

pub(super) fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    Ok(io::stdout().write_all(json::line(value).as_bytes())?)
}

/// Prints a result as JSON, or else as its `text`.
pub(super) fn print(
    json: bool,
    value: &impl Serialize,
    text: impl FnOnce() -> String,
) -> anyhow::Result<()> {
    if json { print_json(value) } else { Ok(writeln!(anstream::stdout(), "{}", text())?) }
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
        Self::styled(ProgressBar::new(total).with_position(done), &template, unit)
    }

    /// For work whose end cannot be foreseen.
    pub fn endless(unit: &'static str) -> Self {
        Self::styled(
            ProgressBar::no_length(),
            &format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}}  {{wide_msg}}"),
            unit,
        )
    }

    /// For work of which only a share is known, which may fall again.
    pub fn share(unit: &'static str) -> Self {
        let template = format!("{{bar:24.cyan/blue}} {{pos}}% {unit} in {{elapsed}}  {{wide_msg}}");
        Self::styled(ProgressBar::new(100), &template, unit)
    }

    /// Moves a bar of that kind to `share`, from 0 to 1.
    pub fn show_share(&mut self, share: f32, message: impl FnOnce() -> String) {
        self.bar.set_position((100.0 * share) as u64);
        self.advance(0, message);
    }

    fn styled(bar: ProgressBar, template: &str, unit: &'static str) -> Self {
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        bar.reset_eta();
        Self { bar, unit, last_line: Instant::now() }
    }

    pub fn advance(&mut self, steps: u64, message: impl FnOnce() -> String) {
        self.bar.inc(steps);
        if !self.bar.is_hidden() {
            self.bar.set_message(message());
        } else if self.last_line.elapsed() >= Self::LINE_INTERVAL {
            self.last_line = Instant::now();
            let total = self.bar.length().map_or(String::new(), |total| format!("/{total}"));
            note(format_args!("{}{total} {}  {}", self.bar.position(), self.unit, message()));
        }
    }

    /// As [`Self::advance`], to `done` steps in all.
    pub fn reach(&mut self, done: u64, message: impl FnOnce() -> String) {
        self.advance(done.saturating_sub(self.bar.position()), message);
    }

    /// Lifts the bar while `print` runs.
    pub fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        self.bar.suspend(print)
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
