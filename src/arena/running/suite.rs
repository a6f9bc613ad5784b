//! Positions with their good moves, on which any bot can be scored.
//!
//! The file is JSON Lines: a header, and then a position on each line.

use std::{path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{player::config::PlayerConfig, referee::Referee, runner::Runner};
use crate::{
    arena::MatchError,
    files::{FileError, TextFile, state::Format},
    game::{Game, Position, Rules, Square},
    json,
    notation::ParseError,
};

const FORMAT: Format = Format { name: "ninefold-suite", version: 1 };

/// The position at the end of `game`, whose moves a CodinGame bot has to be led through.
#[derive(Clone, Debug)]
pub(crate) struct Puzzle {
    pub game: Game,
    pub good: Vec<Square>,
}

/// A puzzle as it is stored.
#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(with = "crate::json::as_text")]
    rules: Rules,
    /// Where the game began.
    fen: String,
    moves: Vec<String>,
    good: Vec<String>,
}

impl Line {
    fn puzzle(&self) -> Result<Puzzle, ParseError> {
        let game = Game::from_moves(Position::from_fen(&self.fen, self.rules)?, &self.moves)?;
        let legal = |name| Ok(Game::from_moves(*game.position(), [name])?.moves()[0]);
        let good = self.good.iter().map(legal).collect::<Result<_, ParseError>>()?;
        Ok(Puzzle { game, good })
    }
}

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
        let mut file = TextFile::open(path)?;
        let name = file.name.clone();
        let (_, header) = file.next_content().ok_or_else(|| name.error("the file is empty"))??;
        FORMAT.parse::<()>(&header).map_err(|error| name.error(error))?;
        let mut puzzles: Vec<Puzzle> = Vec::new();
        while let Some((number, text)) = file.next_content().transpose()? {
            let line: Line = serde_json::from_str(&text).map_err(|error| {
                name.error_at(number, format!("this is not a position: {error}"))
            })?;
            if line.good.is_empty() {
                return Err(name.error_at(number, "it names no good move"));
            }
            puzzles.push(line.puzzle().map_err(|error| name.error_at(number, error))?);
        }
        Ok(Self(puzzles))
    }

    pub fn to_text(&self) -> String {
        let lines = self.0.iter().map(|Puzzle { game, good }| {
            json::line(&Line {
                rules: game.start().rules(),
                fen: game.start().to_string(),
                moves: json::names(game.moves()),
                good: json::names(good),
            })
        });
        [json::line(&FORMAT.stamp(()))].into_iter().chain(lines).collect()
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
        for puzzles in self.0.chunk_by(|a, b| rules_of(a) == rules_of(b)) {
            runner.check_players(rules_of(&puzzles[0]), std::slice::from_ref(&config))?;
            let context = &runner.context(rules_of(&puzzles[0]), runner.interrupts.stop)?;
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
