//! Asking a person for a line, in a way that Ctrl-C can end.

use std::{
    io::{self, BufReader, IsTerminal, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use anyhow::Result;

use super::signals::Signals;
use crate::{
    lines::LineReader,
    render::text::{BOLD, paint},
};

/// The player has gone: by `quit`, Ctrl-C or the end of input.
#[derive(Debug, thiserror::Error)]
#[error("the player has left")]
pub(super) struct Left;

pub(super) struct Prompt<'a> {
    lines: Receiver<String>,
    signals: &'a Signals,
}

impl<'a> Prompt<'a> {
    pub fn new(signals: &'a Signals) -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        thread::spawn(move || {
            let mut input = LineReader::new(BufReader::new(io::stdin())).map_while(Result::ok);
            input.try_for_each(|line| sender.send(line.unwrap_or_else(|error| error.to_string())))
        });
        Self { lines, signals }
    }

    /// Asks until `understand` takes the answer. An empty answer is `default`.
    pub fn ask<T>(
        &self,
        question: &str,
        default: &str,
        understand: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        loop {
            let answer = self.read(question)?;
            if let Some(understood) = understand(if answer.is_empty() { default } else { &answer })
            {
                return Ok(understood);
            }
            writeln!(io::stdout(), "Please answer with one of those letters, or quit.")?;
        }
    }

    /// The next line, trimmed and in lower case.
    pub fn read(&self, prompt: &str) -> Result<String> {
        let mut out = anstream::stdout();
        write!(out, "{} ", paint(BOLD, prompt))?;
        out.flush()?;
        let line = loop {
            match self.lines.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) if !self.signals.is_stopped() => {}
                other => break other.ok().map(|line| line.trim().to_lowercase()),
            }
        };
        // A terminal has echoed the line end, but a pipe or Ctrl-C has not.
        if line.is_none() || !io::stdin().is_terminal() {
            writeln!(out)?;
        }
        line.filter(|line| !matches!(line.as_str(), "quit" | "exit" | "q"))
            .ok_or_else(|| Left.into())
    }
}
