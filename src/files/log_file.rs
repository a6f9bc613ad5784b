//! The copy of every line to and from the bots.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    sync::{Mutex, PoisonError},
    time::SystemTime,
};

use super::{FileError, FileName, Refusal, whole};

/// Many threads write to it, and one asks now and then whether that has worked.
pub(crate) struct LogFile {
    name: FileName,
    file: Mutex<(File, Option<io::Error>)>,
}

/// Whether `start` is nothing, or that of a line such as `2026-01-31T12:00:00.000000Z bot[17] < ugi`.
fn is_log(start: &str) -> bool {
    let first = start.lines().next().and_then(|line| line.split_once(' '));
    let is_ours = |(time, rest): (&str, &str)| {
        humantime::parse_rfc3339(time).is_ok()
            && ["] < ", "] > ", "] ! "].iter().any(|arrow| rest.contains(arrow))
    };
    start.is_empty() || first.is_some_and(is_ours)
}

impl LogFile {
    /// Starts a log, or goes on with one.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let name = FileName::of(path);
        if path.is_file() && !is_log(&String::from_utf8_lossy(&whole::read(path, 1 << 12)?)) {
            return Err(name.error(Refusal::Foreign));
        }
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
