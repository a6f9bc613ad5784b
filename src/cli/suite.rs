//! `ninefold suite`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{
    advice,
    flags::{NotationFlag, RunnerFlags},
    plan::PlayerFlags,
    signals::Signals,
    terminal::{self, Progress},
};
use crate::{arena::running::suite::Suite, render::text::fen_with_rules};

/// Score a bot on the positions that `review --suite` or `puzzles` wrote
#[derive(clap::Args)]
#[command(
    mut_arg("concurrency", |arg| arg.hide(true)),
    after_help = "Example:\n  ninefold suite worst.suite --engine builtin=alphabeta nodes=1000"
)]
pub(super) struct Args {
    /// The positions
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    runner: RunnerFlags,
    #[command(flatten)]
    notation: NotationFlag,
    /// Print the score as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, matches: &clap::ArgMatches) -> Result<()> {
        let config = self.player.only(matches)?;
        let suite = Suite::read(&self.file)?;
        ensure!(!suite.0.is_empty(), "{}: there are no positions in it", self.file.display());
        let signals = Signals::catch()?;
        let runner = self.runner.runner(std::slice::from_ref(&config), &signals);

        let mut bar = Progress::new(suite.0.len() as u64, 0, "positions");
        let mut misses = String::new();
        let score = suite.score(config, &runner, &mut |puzzle, answer| {
            bar.advance(1, String::new);
            let position = puzzle.game.position();
            let write = |moves: &[_]| self.notation.get().join(moves, position.rules());
            let fen = fen_with_rules(position);
            match answer {
                Ok(square) if puzzle.good.contains(&square) => {}
                Ok(square) => {
                    misses += &format!(
                        "{fen}: played {}, not {}\n",
                        write(&[square]),
                        write(&puzzle.good)
                    )
                }
                Err(why) => misses += &format!("{fen}: {why}\n"),
            }
        });
        drop(bar);
        signals.check()?;
        let score = score.map_err(advice::for_games(advice::IN_A_SUITE))?;
        terminal::print(self.json, &score, || {
            let forfeits = if score.forfeits > 0 {
                format!(" It forfeited {}.", score.forfeits)
            } else {
                String::new()
            };
            format!("{misses}Solved {} of {}.{forfeits}", score.solved, score.positions)
        })
    }
}
