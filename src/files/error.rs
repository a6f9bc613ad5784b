//! Saying which file is at fault, and where.

use std::{error::Error, path::Path};

use crate::records::{ReadError, error};

type Cause = Box<dyn Error + Send + Sync>;

/// A fault in a file, with the file's name and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub(crate) struct FileError {
    place: String,
    pub cause: Cause,
}

/// A file's name, for messages about it.
#[derive(Clone, Debug)]
pub(crate) struct FileName(pub(super) String);

impl FileName {
    pub fn of(path: &Path) -> Self {
        Self(path.display().to_string())
    }

    pub fn error(&self, cause: impl Into<Cause>) -> FileError {
        FileError { place: self.0.clone(), cause: cause.into() }
    }

    pub fn error_at(&self, line: usize, cause: impl Into<Cause>) -> FileError {
        FileError { place: format!("{}, line {line}", self.0), cause: cause.into() }
    }

    /// A fault that a reader found in the file's bytes.
    pub fn blame(&self, ReadError { line, cause }: ReadError) -> FileError {
        let cause: Cause = match cause {
            error::Cause::Io(cause) => cause.into(),
            error::Cause::Parse(cause) => cause.into(),
            other => other.into(),
        };
        match line {
            Some(line) => self.error_at(line, cause),
            None => self.error(cause),
        }
    }
}

/// Why one of our own files cannot be made or changed. A host may know a way round.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it already exists; name another file")]
    Exists,
    /// The file is of a kind whose run can be taken up again.
    #[error("it already exists; name another file")]
    Unfinished,
    #[error(
        "it exists and is another kind of file than Ninefold writes there, so it was left alone"
    )]
    Foreign,
    #[error("another run is writing to it")]
    InUse,
    #[error("cannot write: {0}")]
    Write(std::io::Error),
}
