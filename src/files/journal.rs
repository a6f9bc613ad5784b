//! A file that grows by whole entries: how it is made, locked, added to and mended.
//!
//! Whatever ends a run, the file is its finished entries and at most a torn one. Whoever takes it up
//! again reads it, and says with [`Journal::keep`] where the finished ones end.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::{FileError, FileName, Refusal, Remedy, durable, lock};

/// What to do about a file that is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpenMode {
    /// Refuse it.
    New,
    /// Go on with it, or start it if it is missing.
    Resume,
}

/// It is locked for as long as this lives.
pub(crate) struct Journal {
    pub name: FileName,
    path: PathBuf,
    file: File,
    len: u64,
}

impl Journal {
    pub fn open(path: &Path, mode: OpenMode) -> Result<Self, FileError> {
        let name = FileName::of(path);
        let mut options = OpenOptions::new();
        options.read(true).write(true).create(true).create_new(mode == OpenMode::New);
        lock::deny_other_writers(&mut options);
        let file = options.open(path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => name.error(Refusal::Exists).with_remedy(Remedy::Resume),
            _ if lock::is_denied(&error) => name.error(Refusal::InUse),
            _ => name.error(error),
        })?;
        if !cfg!(windows) {
            lock::claim(&file, &name)?;
        }
        durable::sync_name(path).map_err(|error| name.error(Refusal::Write(error)))?;
        let len = file.metadata().map_err(|error| name.error(error))?.len();
        Ok(Self { name, path: path.into(), file, len })
    }

    pub const fn len(&self) -> u64 {
        self.len
    }

    /// The file from its start. It shares the journal's place in the file, so nothing else may be
    /// done with the journal until the reading is over.
    pub fn reader(&mut self) -> Result<File, FileError> {
        let reader = self.file.rewind().and_then(|()| self.file.try_clone());
        reader.map_err(|error| self.name.error(error))
    }

    /// Up to `count` bytes, from `start` on.
    pub fn read_at(&mut self, start: u64, count: u64) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::new();
        let read = self.file.seek(SeekFrom::Start(start));
        let read = read.and_then(|_| (&self.file).take(count).read_to_end(&mut bytes));
        read.map_err(|error| self.name.error(error))?;
        Ok(bytes)
    }

    /// The place just after the last byte before `end` that is `wanted`, or else 0.
    pub fn after_last(&mut self, mut end: u64, wanted: fn(&u8) -> bool) -> Result<u64, FileError> {
        while end > 0 {
            let start = end.saturating_sub(1 << 16);
            if let Some(index) = self.read_at(start, end - start)?.iter().rposition(wanted) {
                return Ok(start + index as u64 + 1);
            }
            end = start;
        }
        Ok(0)
    }

    /// Drops all but the first `len` bytes.
    pub fn keep(&mut self, len: u64) -> Result<(), FileError> {
        if len < self.len {
            self.file.set_len(len).map_err(|error| self.write_error(error))?;
            self.len = len;
        }
        Ok(())
    }

    /// Adds `entry`, whole or not at all.
    pub fn append(&mut self, entry: &[u8]) -> Result<(), FileError> {
        let written = self.write_at(self.len, entry);
        match written {
            Ok(()) => self.len += entry.len() as u64,
            Err(_) => drop(self.file.set_len(self.len)),
        }
        written
    }

    /// Writes a new header over the old, once all that it speaks of has reached the disk.
    pub fn commit_header(&mut self, header: &[u8]) -> Result<(), FileError> {
        self.sync()?;
        self.write_at(0, header)
    }

    /// Waits until all that was written would outlast a power cut.
    pub fn sync(&mut self) -> Result<(), FileError> {
        durable::sync(&self.file).map_err(|error| self.write_error(error))
    }

    /// Removes the file of a run that failed before its first entry.
    pub fn discard(self) {
        drop(self.file);
        let _ = fs::remove_file(self.path);
    }

    fn write_at(&mut self, start: u64, bytes: &[u8]) -> Result<(), FileError> {
        let written = self.file.seek(SeekFrom::Start(start));
        written.and_then(|_| self.file.write_all(bytes)).map_err(|error| self.write_error(error))
    }

    fn write_error(&self, error: io::Error) -> FileError {
        self.name.error(Refusal::Write(error))
    }
}
