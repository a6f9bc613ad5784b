//! The copy of every line to and from the bots.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    sync::{Mutex, PoisonError},
    time::SystemTime,
};

use crate::files::{FileError, FileName, Refusal};

/// Many threads write to it, and one asks now and then whether that has worked.
pub(crate) struct LogFile {
    name: FileName,
    file: Mutex<(File, Option<io::Error>)>,
}

impl LogFile {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let name = FileName::of(path);
        let file = File::options().append(true).create(true).open(path);
        Ok(Self { file: Mutex::new((file.map_err(|error| name.error(error))?, None)), name })
    }

    /// Adds the lines of `text`, each after the time and `label`.
    pub fn write(&self, label: &str, text: &str) {
        let time = humantime::format_rfc3339_micros(SystemTime::now());
        let lines: String = text.lines().map(|line| format!("{time} {label} {line}\n")).collect();
        let (file, failure) = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = file.write_all(lines.as_bytes()) {
            *failure = Some(error);
        }
    }

    /// Fails if a write has failed.
    pub fn check(&self) -> Result<(), FileError> {
        let failure = self.file.lock().unwrap_or_else(PoisonError::into_inner).1.take();
        failure.map_or(Ok(()), |error| Err(self.name.error(Refusal::Write(error))))
    }
}
