//! `ninefold` with no command, and `ninefold codingame`.

use std::io::{self, BufReader, IsTerminal};

use anyhow::Result;

use super::{
    flags::{EngineFlags, LimitFlags},
    terminal,
};
use crate::{
    Limits, Rules,
    notation::{LineReader, TooLong},
    protocol::{
        self,
        codingame::{self, Bot, BotError},
    },
};

/// Play one game as a CodinGame bot, on stdin and stdout (90 ms a move, one thread)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf -- '-1 -1\\n0\\n' | ninefold codingame --time 90ms")]
pub(super) struct Args {
    /// standard, codingame or classic
    #[arg(long, default_value_t = Rules::Codingame)]
    rules: Rules,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.play(LineReader::new(io::stdin().lock()))
    }

    fn play(self, lines: impl Iterator<Item = io::Result<Result<String, TooLong>>>) -> Result<()> {
        let limits = self.limits.or(Limits::default().time(Bot::TIME));
        match (Bot { engine: self.engine.engine(1)?, rules: self.rules, limits })
            .play(lines, io::stdout())
        {
            Err(BotError::Io(error)) => Err(error.into()),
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
            limits: LimitFlags::default(),
            engine: EngineFlags::default(),
        }
        .play(lines);
    }
    Ok(protocol::serve(lines, io::stdout())?)
}
