//! The file of a match, a league or a tuning run: reading it, and adding games to it.

use std::time::{Duration, Instant};

use serde::{Serialize, de::DeserializeOwned};

use super::{FileError, FileName, Journal, TextFile};
use crate::{
    json,
    lines::MAX_JSON,
    records::{
        Record,
        format::{self, Format},
        game_log::{self, GameLog},
    },
};

/// A power cut loses no more games than this time holds.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// The games of such a file, as a stream.
pub(crate) struct GameLogFile<H> {
    pub name: FileName,
    pub header: H,
    format: Format,
    games: GameLog<'static>,
    /// Why a later header, as in shards that were joined end to end, cannot follow the first.
    conflict: fn(&H, &H) -> Option<String>,
}

impl<H: DeserializeOwned + PartialEq> GameLogFile<H> {
    pub fn new(file: TextFile, format: Format) -> Result<Self, FileError> {
        let TextFile { name, text, .. } = file;
        let mut games = GameLog::new(text, format).map_err(|error| name.blame(error))?;
        let header = format.parse(&games.headers.remove(0)).map_err(|error| name.error(error))?;
        let conflict = |first: &H, later: &H| (first != later).then(|| "other settings".into());
        Ok(Self { name, header, format, games, conflict })
    }

    pub fn with_conflicts(self, conflict: fn(&H, &H) -> Option<String>) -> Self {
        Self { conflict, ..self }
    }

    /// A fault of the latest game.
    pub fn blame(&self, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> FileError {
        self.name.error_at(self.games.line, cause)
    }

    fn next_record(&mut self) -> Result<Option<Record>, FileError> {
        let record = self.games.next().transpose();
        self.games.notes.drain(..).for_each(|note| log::warn!("{}", self.name.blame(note)));
        for header in std::mem::take(&mut self.games.headers) {
            let header = self.format.parse(&header).map_err(|error| self.blame(error))?;
            if let Some(why) = (self.conflict)(&self.header, &header) {
                return Err(self.blame(format!("this is not a game of this match: it has {why}")));
            }
        }
        record.map_err(|error| self.name.blame(error))
    }
}

impl<H: DeserializeOwned + PartialEq> Iterator for GameLogFile<H> {
    type Item = Result<Record, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}

/// Such a file, locked, and as an earlier run left it. Nothing is changed before [`Self::go_on`].
pub(crate) struct OpenGameLog {
    pub journal: Journal,
    format: Format,
    /// Its bytes up to the last whole line, without that line's end.
    whole: u64,
}

impl OpenGameLog {
    /// It looks past blank lines, a torn one, and the zeroes that a power cut can leave.
    pub fn new(mut journal: Journal, format: Format) -> Result<Self, FileError> {
        let mark = encoding_rs::Encoding::for_bom(&journal.read_at(0, 3)?);
        if mark.is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
            return Err(journal
                .name
                .error("it has been saved as UTF-16; save it as UTF-8 to go on"));
        }
        let is_text = |byte: &u8| !byte.is_ascii_whitespace() && !matches!(byte, 0 | 0x1a);
        let end = journal.after_last(journal.len(), is_text)?;
        let start = journal.after_last(end, |byte| b"\r\n".contains(byte))?;
        let last = journal.read_at(start, (end - start).min(MAX_JSON as u64))?;
        let last = String::from_utf8_lossy(&last);
        let before = journal.after_last(start, is_text)?;
        let is_torn = match before {
            0 => format::is_torn(&last) && format::may_begin_with(&last, &format.start()),
            _ => game_log::is_torn_game(&last),
        };
        Ok(Self { journal, format, whole: if is_torn { before } else { end } })
    }

    /// What it holds, unless that is nothing yet. It must be read to its end before going on.
    pub fn earlier<H: DeserializeOwned + PartialEq>(
        &mut self,
    ) -> Result<Option<GameLogFile<H>>, FileError> {
        let file = TextFile::new(self.journal.name.clone(), self.journal.reader()?);
        (self.whole > 0).then(|| GameLogFile::new(file, self.format)).transpose()
    }

    /// Drops what is torn, and begins the file with `header` if it has none.
    pub fn go_on(self, header: &impl Serialize) -> Result<GameLogWriter, FileError> {
        let Self { mut journal, format, whole } = self;
        let after = journal.read_at(whole, 2)?;
        let line_end = ["\n", "\r\n"].into_iter().find(|end| after.starts_with(end.as_bytes()));
        match line_end.filter(|_| whole > 0) {
            Some(end) => journal.keep(whole + end.len() as u64)?,
            None => {
                let next = if whole == 0 { json::line(&format.stamp(header)) } else { "\n".into() };
                journal.keep(whole)?;
                journal.append(next.as_bytes())?;
            }
        }
        Ok(GameLogWriter { journal, synced: Instant::now() })
    }

    /// Goes on with a file that has the same `header` or none, once `visit` has seen its games.
    pub fn resume<H: Serialize + DeserializeOwned + PartialEq>(
        mut self,
        header: &H,
        mut visit: impl FnMut(Record),
    ) -> Result<GameLogWriter, FileError> {
        if let Some(mut file) = self.earlier::<H>()? {
            if file.header != *header {
                let why =
                    "it was played with other settings; a run cannot change any, nor its length";
                return Err(file.name.error(why));
            }
            file.try_for_each(|record| record.map(&mut visit))?;
        }
        self.go_on(header)
    }
}

pub(crate) struct GameLogWriter {
    pub journal: Journal,
    synced: Instant,
}

impl GameLogWriter {
    pub fn write(&mut self, record: &Record) -> Result<(), FileError> {
        self.journal.append(game_log::line(record).as_bytes())?;
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.journal.sync()?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}
