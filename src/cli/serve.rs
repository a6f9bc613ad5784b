//! `ninefold ugi`, which is also `ninefold` with no command, and `ninefold codingame`.

use std::io::{self, BufReader, IsTerminal};

use anyhow::Result;

use super::{
    flags::{self, BookFlags, EngineFlags, LimitFlags},
    terminal,
};
use crate::{
    game::Rules,
    lines::{Line, LineReader},
    protocol::{
        self,
        codingame::{self, Entrant, GameError},
    },
    search::{Limits, level},
};

/// Play one game as a CodinGame bot, on stdin and stdout (90 ms a move, one thread)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf -- '-1 -1\\n0\\n' | ninefold codingame --time 90ms")]
pub(super) struct Args {
    /// standard, codingame or classic
    #[arg(long, default_value_t = Rules::Codingame)]
    rules: Rules,
    /// The strength, from 1 for a beginner to 10 for all of it
    #[arg(long, value_name = "1-10", default_value_t = level::FULL, value_parser = flags::count(level::FULL))]
    level: usize,
    #[command(flatten)]
    book: BookFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.play(LineReader::new(io::stdin().lock()))
    }

    fn play(self, lines: impl Iterator<Item = io::Result<Line>>) -> Result<()> {
        let limits = self.limits.or(Limits::default().time(Entrant::TIME));
        let mut engine = self.engine.engine(1)?;
        engine.set_level(self.level)?;
        let entrant =
            Entrant { engine, book: self.book.open(self.rules)?, rules: self.rules, limits };
        match entrant.play(lines, io::stdout()) {
            Err(GameError::Io(error)) => Err(error.into()),
            other => Ok(other?),
        }
    }
}

/// Speaks UGI, unless the first line is CodinGame's: some arenas pass no arguments.
pub(super) fn either_protocol() -> Result<()> {
    if io::stdin().is_terminal() {
        terminal::note("Waiting for UGI commands: type help, or quit and try `ninefold --help`.");
    }
    let mut lines = LineReader::new(BufReader::new(io::stdin())).peekable();
    while lines.next_if(|line| matches!(line, Ok(Ok(line)) if line.trim().is_empty())).is_some() {}
    if matches!(lines.peek(), Some(Ok(Ok(line))) if codingame::is_opening_line(line)) {
        return Args {
            rules: Rules::Codingame,
            level: level::FULL,
            book: BookFlags::default(),
            limits: LimitFlags::default(),
            engine: EngineFlags::default(),
        }
        .play(lines);
    }
    Ok(protocol::serve(lines, io::stdout())?)
}
