//! Writing a match to disk as it goes, and picking it up again.

use std::{
    fs::{File, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use super::{
    record::{Header, Record, Records},
    tally::Tally,
};
use crate::{
    Rules,
    notation::{FileError, FileName, MAX_LINE, TextFile},
};

/// A file that only grows, and only by whole entries.
struct Journal {
    name: FileName,
    file: File,
}

impl Journal {
    /// Opens `path` at its start. Unless `resume`, it must not exist.
    fn open(path: &Path, resume: bool) -> Result<Self, FileError> {
        let name = FileName::of(path);
        let file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .create_new(!resume)
            .open(path);
        let file = file.map_err(|error| name.error(error))?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(name.error("another match is writing to it"));
        }
        Ok(Self { name, file })
    }

    /// Makes `entry` the next thing in the file. Whatever is there already must be its beginning.
    fn write(&mut self, entry: &str) -> Result<(), FileError> {
        let mut write = || {
            let (start, mut present) = (self.file.stream_position()?, Vec::new());
            (&self.file).take(entry.len() as u64).read_to_end(&mut present)?;
            let Some(missing) = entry.as_bytes().strip_prefix(&present[..]) else {
                return Err(io::Error::other("it holds something other than this match"));
            };
            // If the disk fills, the half that was written goes again.
            self.file.write_all(missing).inspect_err(|_| drop(self.file.set_len(start)))
        };
        write().map_err(|error| self.name.error(format!("cannot write: {error}")))
    }

    /// Moves to the end. A last line without its line end is completed if it is whole, or dropped.
    fn go_to_end(&mut self) -> io::Result<()> {
        let start = self.file.metadata()?.len().saturating_sub(MAX_LINE as u64);
        let mut tail = Vec::new();
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_to_end(&mut tail)?;
        let whole = tail.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if serde_json::from_slice::<serde::de::IgnoredAny>(&tail[whole..]).is_ok() {
            return self.file.write_all(b"\n");
        }
        self.file.set_len(start + whole as u64)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }
}

/// The match file and the PGN file, either of which may be left out.
pub(crate) struct Archive {
    rules: Rules,
    records: Option<Journal>,
    pgn: Option<Journal>,
}

impl Archive {
    /// Starts the files. With `resume`, the games that they already hold go into `tally`, and the
    /// PGN catches up with the match file.
    pub fn open(
        header: &Header,
        out: Option<&Path>,
        pgn: Option<&Path>,
        resume: bool,
        tally: &mut Tally,
    ) -> Result<Self, FileError> {
        if let Some(path) = out.into_iter().chain(pgn).find(|path| !resume && path.exists()) {
            return Err(FileName::of(path)
                .error("it already exists; name another file, or pass --resume to go on"));
        }
        let open = |path: Option<&Path>| path.map(|path| Journal::open(path, resume)).transpose();
        let mut archive = Self { rules: header.plan.rules, records: open(out)?, pgn: None };
        let (Some(path), Some(journal)) = (out, &mut archive.records) else {
            return Ok(Self { pgn: open(pgn)?, ..archive });
        };

        let first_line = to_line(header);
        let size = journal.file.metadata().map_err(|error| journal.name.error(error))?.len();
        if size < first_line.len() as u64 && journal.write(&first_line).is_ok() {
            return Ok(Self { pgn: open(pgn)?, ..archive });
        }
        if size == 0 {
            return Err(journal.name.error("cannot write: the disk may be full"));
        }
        let records = Records::new(TextFile::open(path)?)?;
        let name = records.name.clone();
        if records.header.plan != header.plan {
            return Err(name.error(format!(
                "it was played with other settings: {}",
                header.plan.differences(&records.header.plan)
            )));
        }
        if records.header.shard != header.shard {
            return Err(name
                .error(format!("it holds shard {}, not {}", records.header.shard, header.shard)));
        }
        archive.pgn = open(pgn)?;
        for record in records {
            let (line, record) = record?;
            tally.add(&record).map_err(|why| name.error_at(line, why))?;
            archive.write_pgn(&record)?;
        }
        archive
            .records
            .as_mut()
            .map_or(Ok(()), Journal::go_to_end)
            .map_err(|error| name.error(error))?;
        Ok(archive)
    }

    pub fn write(&mut self, record: &Record) -> Result<(), FileError> {
        self.records.as_mut().map_or(Ok(()), |journal| journal.write(&to_line(record)))?;
        self.write_pgn(record)
    }

    fn write_pgn(&mut self, record: &Record) -> Result<(), FileError> {
        let Some(journal) = &mut self.pgn else { return Ok(()) };
        journal.write(&record.to_pgn(self.rules).map_err(|error| journal.name.error(error))?)
    }
}

fn to_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("records hold only text and numbers") + "\n"
}
