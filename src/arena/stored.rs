//! The games in a file of any kind: a match's, a league's, PGN, or a game on each line.

use std::path::Path;

use serde::de::IgnoredAny;

use super::{game_log::GameLog, match_file::MatchFile, record::Record};
use crate::{
    files::{FileError, FileName, GameFile, TextFile},
    game::{ByMark, Game},
    notation::Dialect,
};

pub(crate) struct StoredGame {
    pub game: Game,
    pub players: ByMark<Option<String>>,
    /// What the runner noted, if the file is one of its own.
    pub record: Option<Record>,
}

impl StoredGame {
    fn recorded(record: Record, game: Game) -> Self {
        Self { game, players: record.players().map(|name| Some(name.into())), record: Some(record) }
    }
}

pub(crate) enum StoredGames {
    Match(Box<MatchFile>),
    Log(Box<GameLog>),
    Text(Box<GameFile>),
}

impl StoredGames {
    pub fn open(path: &Path, dialect: Dialect) -> Result<Self, FileError> {
        let of_league = path.join("games.jsonl");
        let mut file = TextFile::open(if of_league.is_file() { &of_league } else { path })?;
        Ok(match GameLog::format_of(&mut file) {
            Some(format) => Self::Log(Box::new(GameLog::new::<IgnoredAny>(file, &format)?.1)),
            None if file.is_json() => Self::Match(Box::new(MatchFile::new(file)?)),
            None => Self::Text(Box::new(GameFile::of_games(file, dialect))),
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
            Self::Text(file) => file.next()?.map(|named| StoredGame {
                game: named.game,
                players: named.players,
                record: None,
            }),
            Self::Log(log) => log.next()?.map(|(record, game)| StoredGame::recorded(record, game)),
            Self::Match(file) => file.next()?.and_then(|record| {
                let game =
                    record.game(file.header.plan.rules).map_err(|error| file.blame(error))?;
                Ok(StoredGame::recorded(record, game))
            }),
        })
    }
}
