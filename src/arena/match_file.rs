//! Reading a match file: a header, and then one record on each line.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    SettingError,
    record::{Record, RecordError},
    running::matches::{names, plan::Plan},
};
use crate::{
    files::{FileError, FileName, TextFile},
    shard::Shard,
};

const FORMAT: &str = "ninefold-match";
const VERSION: u64 = 1;
/// Shards that were joined end to end repeat the header, but not this often without a game.
const MAX_HEADERS_IN_A_ROW: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u64,
    #[serde(with = "crate::json::as_text")]
    pub shard: Shard,
    #[serde(flatten)]
    pub plan: Plan,
    /// A checksum of each player's program, as it was at the start.
    #[serde(default)]
    pub programs: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
enum HeaderError {
    #[error("this is not a match file: it does not begin with the header of one")]
    Foreign,
    #[error(
        "it has version {0} of the match format, and this Ninefold reads up to version {VERSION}"
    )]
    Version(u64),
    #[error("the header is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("the header is damaged: {0}")]
    Setting(#[from] SettingError),
}

impl Header {
    /// How every header begins.
    pub const START: &str = r#"{"format":"ninefold-match","#;

    pub fn new(plan: Plan, shard: Shard, programs: Vec<String>) -> Self {
        Self { format: FORMAT.into(), version: VERSION, shard, plan, programs }
    }

    fn read(line: &str) -> Result<Self, HeaderError> {
        let value: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
        if value["format"] != FORMAT {
            return Err(HeaderError::Foreign);
        }
        if let Some(version) = value["version"].as_u64().filter(|v| !(1..=VERSION).contains(v)) {
            return Err(HeaderError::Version(version));
        }
        let header = Self::deserialize(value)?;
        header.plan.validate()?;
        if names::by_number(header.plan.names()) != header.plan.names() {
            return Err(SettingError::new("two players have one name").into());
        }
        Ok(header)
    }

    /// The players whose programs are known to differ from those of `other`.
    pub fn changed_programs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let checksums = self.programs.iter().zip(&other.programs);
        let changed = self.plan.players.iter().zip(checksums).filter(|(_, (a, b))| a != b);
        changed.map(|(player, _)| player.name.as_str())
    }
}

/// Whether `line` and `start` agree for as long as both last.
pub(super) fn may_begin_with(line: &str, start: &str) -> bool {
    line.bytes().zip(start.bytes()).all(|(a, b)| a == b)
}

/// The records of a match file, as a stream. Their moves have not been checked.
pub(crate) struct MatchFile {
    pub header: Header,
    pub name: FileName,
    lines: TextFile,
    /// The line of the latest record.
    line: usize,
}

impl MatchFile {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(TextFile::open(path)?)
    }

    pub fn new(mut file: TextFile) -> Result<Self, FileError> {
        let name = file.name.clone();
        let (line, text) = file.next_content().ok_or_else(|| name.error("the file is empty"))??;
        if crate::json::is_torn(&text) && may_begin_with(&text, Header::START) {
            return Err(name.error("it ends within its header, before any game"));
        }
        let header = Header::read(&text).map_err(|error| match error {
            HeaderError::Foreign | HeaderError::Version(_) => name.error(error),
            _ => name.error_at(line, error),
        })?;
        Ok(Self { header, name, lines: file, line })
    }

    /// A fault of the latest record.
    pub fn blame(&self, error: RecordError) -> FileError {
        self.name.error_at(self.line, error)
    }

    pub const fn line(&self) -> usize {
        self.line
    }

    fn next_record(&mut self) -> Result<Option<Record>, FileError> {
        for _ in 0..MAX_HEADERS_IN_A_ROW {
            let Some((line, text)) = self.lines.next_content().transpose()? else {
                return Ok(None);
            };
            self.line = line;
            let error = match serde_json::from_str(&text) {
                Ok(record) => return Ok(Some(record)),
                Err(error) => error,
            };
            // The first release could resume after a line that was torn at a minus, and leave it in.
            if crate::json::is_torn(&text)
                && (text.ends_with('-') || self.lines.peek_content().is_none())
            {
                log::warn!("{}", self.name.error_at(line, "dropped this line, which is torn"));
            } else if !Header::read(&text).is_ok_and(|header| header.plan == self.header.plan) {
                return Err(self
                    .name
                    .error_at(line, format!("this is not a game of this match: {error}")));
            }
        }
        let why = format!("there are {MAX_HEADERS_IN_A_ROW} headers in a row, and no game");
        Err(self.name.error_at(self.line, why))
    }
}

impl Iterator for MatchFile {
    type Item = Result<Record, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}
