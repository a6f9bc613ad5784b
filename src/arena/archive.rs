//! Writing a match to disk as it goes, and picking it up again.

use std::{
    fs::{File, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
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
    /// Where it is, if this run made it.
    created: Option<PathBuf>,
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
        Ok(Self { name, file, created: (!resume).then(|| path.into()) })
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

    /// Moves to the end, and leaves a whole line before it. A torn one is dropped, and so are the
    /// zeroes that a power cut can leave.
    fn go_to_end(&mut self) -> io::Result<()> {
        let mut first = [0];
        self.file.rewind()?;
        self.file.read_exact(&mut first)?;
        if first[0] >= 0xfe {
            return Err(io::Error::other("it has been saved as UTF-16; save it as UTF-8 to go on"));
        }
        let start = self.file.metadata()?.len().saturating_sub(MAX_LINE as u64);
        let mut tail = Vec::new();
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_to_end(&mut tail)?;
        let end = tail.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
        let line = tail[..end].iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |i| i + 1);
        let is_torn = serde_json::from_slice::<serde::de::IgnoredAny>(&tail[line..end])
            .is_err_and(|error| error.is_eof());
        if is_torn {
            log::warn!("{}", self.name.error("dropped the last line, which is torn"));
        }
        self.file.set_len(start + if is_torn { line } else { end } as u64)?;
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(if is_torn { b"" } else { b"\n" })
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
        let mut archive = Self { rules: header.plan.rules, records: None, pgn: None };
        let mut open_both = || {
            let mut earlier = None;
            if let Some(path) = out {
                let journal = archive.records.insert(Journal::open(path, resume)?);
                earlier = begin(journal, path, header)?;
            }
            archive.pgn = pgn.map(|path| Journal::open(path, resume)).transpose()?;
            let Some(records) = earlier else { return Ok(()) };
            let name = records.name.clone();
            for record in records {
                let (line, record) = record?;
                tally.add(&record).map_err(|why| name.error_at(line, why))?;
                archive.write_pgn(&record)?;
            }
            Ok(())
        };
        match open_both() {
            Ok(()) => Ok(archive),
            Err(error) => {
                archive.abandon();
                Err(error)
            }
        }
    }

    /// Removes the files that this run made, for a match that failed before its first game. They
    /// would stand in the way of the corrected command.
    pub fn abandon(self) {
        let journals = self.records.into_iter().chain(self.pgn);
        for path in journals.filter_map(|journal| journal.created) {
            let _ = std::fs::remove_file(path);
        }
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

/// Gives a new match file its header. An older one must have that header, and its games are read.
fn begin(
    journal: &mut Journal,
    path: &Path,
    header: &Header,
) -> Result<Option<Records>, FileError> {
    let (first_line, name) = (to_line(header), journal.name.clone());
    let size = journal.file.metadata().map_err(|error| name.error(error))?.len();
    if size < first_line.len() as u64 && journal.write(&first_line).is_ok() {
        return Ok(None);
    }
    if size == 0 {
        return Err(name.error("cannot write: the disk may be full"));
    }
    let found = Records::new(TextFile::open(path)?)?.header;
    if found.plan != header.plan {
        let differences = header.plan.differences(&found.plan);
        return Err(name.error(format!("it was played with other settings: {differences}")));
    }
    if found.shard != header.shard {
        return Err(name.error(format!("it holds shard {}, not {}", found.shard, header.shard)));
    }
    journal.go_to_end().map_err(|error| name.error(error))?;
    Records::new(TextFile::open(path)?).map(Some)
}

fn to_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("records hold only text and numbers") + "\n"
}
