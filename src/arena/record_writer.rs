//! Adding games to a file of JSON lines, after whatever an earlier run left whole.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{match_file, record::Record};
use crate::{
    files::{FileError, Journal},
    json,
    lines::MAX_LINE,
};

/// A power cut loses no more games than this time holds.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct RecordWriter {
    pub journal: Journal,
    synced: Instant,
}

impl RecordWriter {
    /// Goes on after the `whole` bytes that [`end_of_whole_lines`] found, or begins with `header`.
    pub fn new(
        mut journal: Journal,
        whole: u64,
        header: &impl Serialize,
    ) -> Result<Self, FileError> {
        journal.keep(whole)?;
        let next = if whole == 0 { json::line(header) } else { "\n".into() };
        journal.append(next.as_bytes())?;
        Ok(Self { journal, synced: Instant::now() })
    }

    pub fn write(&mut self, record: &Record) -> Result<(), FileError> {
        self.journal.append(json::line(record).as_bytes())?;
        if self.synced.elapsed() > SYNC_INTERVAL {
            self.journal.sync()?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}

/// The bytes of a file of JSON lines up to its last whole one, without that line's end. It looks
/// past blank lines, a torn one, and the zeroes that a power cut can leave. A first line counts as
/// torn only if it begins like `header`.
pub(super) fn end_of_whole_lines(journal: &mut Journal, header: &str) -> Result<u64, FileError> {
    let mark = encoding_rs::Encoding::for_bom(&journal.read_at(0, 3)?);
    if mark.is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
        return Err(journal.name.error("it has been saved as UTF-16; save it as UTF-8 to go on"));
    }
    let is_text = |byte: &u8| *byte > b' ';
    let end = journal.after_last(journal.len(), is_text)?;
    let start = journal.after_last(end, |byte| b"\r\n".contains(byte))?;
    let last = journal.read_at(start, (end - start).min(MAX_LINE as u64))?;
    let last = String::from_utf8_lossy(&last);
    let is_ours = start > 0 || match_file::may_begin_with(&last, header);
    if is_ours && crate::json::is_torn(&last) {
        journal.after_last(start, is_text)
    } else {
        Ok(end)
    }
}
