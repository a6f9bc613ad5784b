//! The games or positions in a text file, as a stream.

use std::error::Error;

use super::{FileError, TextFile};
use crate::notation::{Contents, Dialect, Item, NamedGame, Splitter};

pub(crate) struct GameFile {
    file: TextFile,
    splitter: Splitter,
    /// A line that could not be read, to be reported after the game before it.
    fault: Option<FileError>,
    has_ended: bool,
    is_empty: bool,
    /// Where the latest game began.
    line: usize,
}

impl GameFile {
    /// Reads a file in which each line may be a position of its own.
    pub fn of_positions(file: TextFile, dialect: Dialect) -> Self {
        let contents = if file.is_live { Contents::LivePositions } else { Contents::Positions };
        Self::new(file, Splitter::new(dialect, contents))
    }

    /// Reads a file of whole games, which may have a move on each line.
    pub fn of_games(file: TextFile, dialect: Dialect) -> Self {
        Self::new(file, Splitter::new(dialect, Contents::Games))
    }

    const fn new(file: TextFile, splitter: Splitter) -> Self {
        Self { file, splitter, fault: None, has_ended: false, is_empty: true, line: 0 }
    }

    /// A fault of the latest game that was read.
    pub fn blame(&self, cause: impl Into<Box<dyn Error + Send + Sync>>) -> FileError {
        self.file.name.error_at(self.line, cause)
    }

    fn next_game(&mut self) -> Option<Result<NamedGame, FileError>> {
        loop {
            match self.splitter.take() {
                Some((line, Item::Game(game))) => {
                    self.line = line;
                    return Some(game.map_err(|error| self.blame(error)));
                }
                Some((line, Item::Title(title))) => {
                    log::warn!(
                        "{}",
                        self.file.name.error_at(line, format!("skipped the title {title}"))
                    );
                }
                None if self.fault.is_some() => return self.fault.take().map(Err),
                None if self.has_ended => return None,
                None => self.read_line(),
            }
        }
    }

    fn read_line(&mut self) {
        match self.file.next() {
            Some(Ok((number, line))) => return self.splitter.add_line(number, &line),
            Some(Err(error)) => self.fault = Some(error),
            None => self.has_ended = true,
        }
        self.splitter.end_game();
    }
}

impl Iterator for GameFile {
    type Item = Result<NamedGame, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.next_game();
        if std::mem::take(&mut self.is_empty) && game.is_none() {
            return Some(Err(self.file.name.error("there are no positions in it")));
        }
        game
    }
}
