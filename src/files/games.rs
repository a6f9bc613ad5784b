//! The games or positions in a file of any kind, as a stream.

use std::{error::Error, path::Path};

use super::{FileError, FileName, TextFile, TrainingFile};
use crate::{
    notation::Dialect,
    records::{Contents, Reader, Record},
};

/// A game that cannot be read is an error in its place, and so is a file that has none.
pub(crate) struct GameFile {
    name: FileName,
    source: Source,
    is_empty: bool,
}

enum Source {
    Text(Box<Reader<'static>>),
    Training(TrainingFile),
}

impl GameFile {
    /// Reads a file in which each line may be a position of its own.
    pub fn of_positions(path: &Path, dialect: Dialect) -> Result<Self, FileError> {
        let file = TextFile::open(path)?;
        let contents = if file.is_live { Contents::LivePositions } else { Contents::Positions };
        Self::new(file, dialect, contents)
    }

    /// Reads a file of whole games, which may have a move on each line, or a league's folder.
    pub fn of_games(path: &Path, dialect: Dialect) -> Result<Self, FileError> {
        if TrainingFile::is_at(path) {
            let source = Source::Training(TrainingFile::open(path)?);
            return Ok(Self { name: FileName::of(path), source, is_empty: true });
        }
        let of_league = path.join("games.jsonl");
        let file = TextFile::open(if of_league.is_file() { &of_league } else { path })?;
        Self::new(file, dialect, Contents::Games)
    }

    pub fn new(file: TextFile, dialect: Dialect, contents: Contents) -> Result<Self, FileError> {
        let TextFile { name, text, .. } = file;
        let reader = Reader::new(text, dialect, contents).map_err(|error| name.blame(error))?;
        Ok(Self { name, source: Source::Text(Box::new(reader)), is_empty: true })
    }

    /// Game `number`, counting from 1. A fault in another game does not matter to it.
    pub fn pick(mut self, number: usize) -> Result<Record, FileError> {
        let mut count = 0;
        let mut fault = None;
        for game in self.by_ref() {
            count += 1;
            if count == number {
                return game;
            }
            fault = game.err();
        }
        Err(fault
            .unwrap_or_else(|| self.name.error(format!("it has no game {number}, only {count}"))))
    }

    /// The next game. `tell` is shown what had to be passed over or assumed.
    pub fn read(&mut self, tell: impl FnMut(FileError)) -> Option<Result<Record, FileError>> {
        let game = match &mut self.source {
            Source::Text(reader) => {
                let game = reader.next();
                reader.take_notes().into_iter().map(|note| self.name.blame(note)).for_each(tell);
                game.map(|game| game.map_err(|error| self.name.blame(error)))
            }
            Source::Training(file) => file.next().map(|game| game.map(Record::from)),
        };
        if std::mem::take(&mut self.is_empty) && game.is_none() {
            return Some(Err(self.name.error("there are no positions or games in it")));
        }
        game
    }

    /// A fault of the latest game that was read.
    pub fn blame(&self, cause: impl Into<Box<dyn Error + Send + Sync>>) -> FileError {
        let line = if let Source::Text(reader) = &self.source { reader.line() } else { None };
        match line {
            Some(line) => self.name.error_at(line, cause),
            None => self.name.error(cause),
        }
    }
}

impl Iterator for GameFile {
    type Item = Result<Record, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read(|note| log::warn!("{note}"))
    }
}
