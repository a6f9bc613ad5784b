//! A file of games that are not one fixed match: a league's, or a tuning run's.
//!
//! Its first line names its format and the rules, and each further line is a [`Record`].

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    record::Record,
    record_writer::{RecordWriter, end_of_whole_lines},
};
use crate::{
    files::{FileError, Journal, OpenMode, TextFile, state::Format},
    game::{Game, Rules},
};

pub(super) const LEAGUE: Format = Format { name: "ninefold-league-games", version: 1 };
pub(super) const TUNING: Format = Format { name: "ninefold-tune", version: 1 };

/// The first line, with whatever `settings` its format has.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Header<T> {
    #[serde(with = "crate::json::as_text")]
    pub rules: Rules,
    #[serde(flatten)]
    pub settings: T,
}

/// The games of such a file, as a stream.
pub(crate) struct GameLog {
    file: TextFile,
    rules: Rules,
}

impl GameLog {
    pub(super) fn new<T: DeserializeOwned>(
        mut file: TextFile,
        format: &Format,
    ) -> Result<(Header<T>, Self), FileError> {
        let empty = file.name.error("the file is empty");
        let (_, text) = file.next_content().ok_or(empty)??;
        let header: Header<T> = format.parse(&text).map_err(|error| file.name.error(error))?;
        let rules = header.rules;
        Ok((header, Self { file, rules }))
    }

    /// The format of `file`, if it is one of these.
    pub(super) fn format_of(file: &mut TextFile) -> Option<Format> {
        let (_, line) = file.peek_content()?.as_ref().ok()?;
        let header: serde_json::Value = serde_json::from_str(line).ok()?;
        [LEAGUE, TUNING].into_iter().find(|format| header["format"] == format.name)
    }

    /// Starts a file, or takes up one with the same `header` and shows `visit` its games.
    pub(super) fn append_to<T: PartialEq + Serialize + DeserializeOwned>(
        path: &Path,
        mode: OpenMode,
        format: &Format,
        header: &Header<T>,
        mut visit: impl FnMut(Record, Game),
    ) -> Result<RecordWriter, FileError> {
        let mut journal = Journal::open(path, mode)?;
        let whole = end_of_whole_lines(&mut journal, &format.start())?;
        if whole > 0 {
            let file = TextFile::new(journal.name.clone(), journal.reader()?);
            let (found, games) = Self::new::<T>(file, format)?;
            if found != *header {
                return Err(journal.name.error(
                    "it was played with other settings; a run cannot change any, nor its length",
                ));
            }
            for game in games {
                let (record, game) = game?;
                visit(record, game);
            }
        }
        RecordWriter::new(journal, whole, &format.stamp(header))
    }

    fn read(&self, line: usize, text: &str) -> Result<(Record, Game), FileError> {
        let name = &self.file.name;
        let record: Record = serde_json::from_str(text)
            .map_err(|error| name.error_at(line, format!("this is not a game: {error}")))?;
        let game = record.game(self.rules).map_err(|error| name.error_at(line, error))?;
        Ok((record, game))
    }
}

impl Iterator for GameLog {
    type Item = Result<(Record, Game), FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.file.next_content()? {
            Ok((_, text)) if crate::json::is_torn(&text) && self.file.peek_content().is_none() => {
                None
            }
            line => Some(line.and_then(|(number, text)| self.read(number, &text))),
        }
    }
}
