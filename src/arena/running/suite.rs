//! Scoring a bot on positions whose good moves are known.

use std::{path::Path, sync::Arc};

use serde::Serialize;

use super::{player::config::PlayerConfig, referee::Referee, runner::Runner};
use crate::{
    arena::MatchError,
    files::{FileError, TextFile},
    game::Square,
    records::suite::{Puzzle, SuiteReader},
};

/// What a bot made of a suite. It is also the JSON.
#[derive(Default, Serialize)]
pub(crate) struct SuiteScore {
    pub positions: usize,
    pub solved: usize,
    /// The positions in which it gave no legal move.
    pub forfeits: usize,
}

pub(crate) struct Suite(pub Vec<Puzzle>);

impl Suite {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let TextFile { name, text, .. } = TextFile::open(path)?;
        let puzzles = SuiteReader::new(text).and_then(Iterator::collect);
        puzzles.map(Self).map_err(|error| name.blame(error))
    }

    /// Asks `config` for a move in each position. `progress` is shown that, or why there was none.
    pub fn score(
        &self,
        config: PlayerConfig,
        runner: &Runner,
        progress: &mut dyn FnMut(&Puzzle, Result<Square, String>),
    ) -> Result<SuiteScore, MatchError> {
        if config.is_codingame() && !self.0.iter().all(|puzzle| puzzle.game.is_from_start()) {
            return Err(MatchError::FenForCodingame);
        }
        let rules_of = |puzzle: &Puzzle| puzzle.game.start().rules();
        let config = Arc::new(config);
        let mut score = SuiteScore::default();
        // The bot is started anew for other rules, so each set's positions are asked together.
        let mut puzzles: Vec<&Puzzle> = self.0.iter().collect();
        puzzles.sort_by_key(|puzzle| rules_of(puzzle) as u8);
        for puzzles in puzzles.chunk_by(|a, b| rules_of(a) == rules_of(b)) {
            runner.check_players(rules_of(puzzles[0]), std::slice::from_ref(&config))?;
            let context = &runner.context(rules_of(puzzles[0]), runner.interrupts.stop)?;
            let mut referee = Referee::new(context);
            for puzzle in puzzles.iter().take_while(|_| !context.is_aborted()) {
                let answer = referee.ask(&config, &puzzle.game)?;
                score.positions += 1;
                score.forfeits += usize::from(answer.is_err());
                score.solved +=
                    usize::from(answer.as_ref().is_ok_and(|own| puzzle.good.contains(own)));
                progress(puzzle, answer);
            }
            context.check_log()?;
        }
        Ok(score)
    }
}
