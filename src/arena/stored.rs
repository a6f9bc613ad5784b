//! The games in a file of any kind: a match file, PGN, or a game on each line.

use std::path::Path;

use super::match_file::MatchFile;
use crate::{
    files::{FileError, FileName, GameFile, TextFile},
    game::{ByMark, Game},
    notation::Dialect,
};

pub(crate) struct StoredGame {
    pub game: Game,
    pub players: ByMark<Option<String>>,
}

pub(crate) enum StoredGames {
    Match(Box<MatchFile>),
    Text(Box<GameFile>),
}

impl StoredGames {
    pub fn open(path: &Path, dialect: Dialect) -> Result<Self, FileError> {
        let mut file = TextFile::open(path)?;
        Ok(match file.is_json() {
            true => Self::Match(Box::new(MatchFile::new(file)?)),
            false => Self::Text(Box::new(GameFile::of_games(file, dialect))),
        })
    }

    /// Game `number` of a file, counting from 1.
    pub fn pick(path: &Path, dialect: Dialect, number: usize) -> Result<StoredGame, FileError> {
        let game = Self::open(path, dialect)?.nth(number - 1);
        game.ok_or_else(|| FileName::of(path).error(format!("it has no game {number}")))?
    }
}

impl Iterator for StoredGames {
    type Item = Result<StoredGame, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self {
            Self::Text(file) => {
                file.next()?.map(|named| StoredGame { game: named.game, players: named.players })
            }
            Self::Match(file) => file.next()?.and_then(|record| {
                let game =
                    record.game(file.header.plan.rules).map_err(|error| file.blame(error))?;
                let players = record.players().map(|name| Some(name.into()));
                Ok(StoredGame { game, players })
            }),
        })
    }
}
