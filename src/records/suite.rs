//! Positions with their good moves. The file is JSON Lines: a header, and a position on each line.

use serde::{Deserialize, Serialize};

use super::{ReadError, Record, Text, format::Format};
use crate::{
    game::{Game, Position, Rules, Square},
    notation::{self, ParseError},
};

pub(crate) const FORMAT: Format = Format { name: "ninefold-suite", version: 1 };

/// The position at the end of `game`, whose moves a CodinGame bot has to be led through.
#[derive(Clone, Debug)]
pub(crate) struct Puzzle {
    pub game: Game,
    pub good: Vec<Square>,
}

impl From<Puzzle> for Record {
    fn from(Puzzle { game, good }: Puzzle) -> Self {
        Self { other_tags: [("GoodMoves".into(), notation::join(&good))].into(), ..game.into() }
    }
}

/// A puzzle as it is stored.
#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    rules: Rules,
    /// Where the game began.
    fen: String,
    moves: Vec<String>,
    good: Vec<String>,
}

impl Entry {
    #[cfg(feature = "cli")]
    pub fn new(game: &Game, good: &[Square]) -> Self {
        let names = |moves: &[Square]| moves.iter().map(Square::to_string).collect();
        let start = game.start();
        Self {
            rules: start.rules(),
            fen: start.to_string(),
            moves: names(game.moves()),
            good: names(good),
        }
    }

    pub fn puzzle(&self) -> Result<Puzzle, ParseError> {
        let game = Game::from_moves(Position::from_fen(&self.fen, self.rules)?, &self.moves)?;
        let legal = |name| Ok(Game::from_moves(*game.position(), [name])?.moves()[0]);
        let good = self.good.iter().map(legal).collect::<Result<_, ParseError>>()?;
        Ok(Puzzle { game, good })
    }
}

/// The puzzles of a suite, as a stream.
pub(crate) struct SuiteReader<'a> {
    text: Text<'a>,
    /// The line of the latest puzzle.
    pub line: usize,
}

impl<'a> SuiteReader<'a> {
    pub fn new(mut text: Text<'a>) -> Result<Self, ReadError> {
        let (line, header) =
            text.next_content().ok_or_else(|| ReadError::new("the file is empty"))??;
        FORMAT
            .parse::<()>(&serde_json::from_str(&header).unwrap_or_default())
            .map_err(ReadError::new)?;
        Ok(Self { text, line })
    }

    fn read(&mut self, line: usize, text: &str) -> Result<Puzzle, ReadError> {
        self.line = line;
        let entry: Entry = serde_json::from_str(text)
            .map_err(|error| ReadError::at(line, format!("this is not a position: {error}")))?;
        if entry.good.is_empty() {
            return Err(ReadError::at(line, "it names no good move"));
        }
        entry.puzzle().map_err(|error| ReadError::at(line, error))
    }
}

impl Iterator for SuiteReader<'_> {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.text.next_content()?.and_then(|(line, text)| self.read(line, &text)))
    }
}

/// The file of a suite.
#[cfg(feature = "cli")]
pub(crate) fn write(puzzles: &[Puzzle]) -> String {
    use crate::json;
    let lines = puzzles.iter().map(|Puzzle { game, good }| json::line(&Entry::new(game, good)));
    [json::line(&FORMAT.stamp(()))].into_iter().chain(lines).collect()
}
