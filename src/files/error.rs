//! Saying which file is at fault, and where.

use std::{error::Error, path::Path};

use crate::{
    notation::{ParseError, Problem},
    records::{ReadError, error},
};

type Cause = Box<dyn Error + Send + Sync>;

/// A fault in a file, with the file's name and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub(crate) struct FileError {
    place: String,
    pub cause: Cause,
    pub remedy: Option<Remedy>,
}

impl FileError {
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

/// A way round a fault, which each host puts in its own words.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Remedy {
    ChooseNotation,
    ChooseClassic,
    Resume,
    ResumeOrDelete,
    ResumeSelfPlay,
}

impl Remedy {
    pub const fn of(error: &ParseError) -> Option<Self> {
        match error.problem() {
            Problem::AmbiguousDigits(_) => Some(Self::ChooseNotation),
            Problem::NotActions(_) => Some(Self::ChooseClassic),
            _ => None,
        }
    }
}

/// A file's name, for messages about it.
#[derive(Clone, Debug)]
pub(crate) struct FileName(pub(super) String);

impl FileName {
    pub fn of(path: &Path) -> Self {
        Self(path.display().to_string())
    }

    pub fn error(&self, cause: impl Into<Cause>) -> FileError {
        FileError { place: self.0.clone(), cause: cause.into(), remedy: None }
    }

    pub fn error_at(&self, line: usize, cause: impl Into<Cause>) -> FileError {
        FileError { place: format!("{}, line {line}", self.0), cause: cause.into(), remedy: None }
    }

    /// A fault that a reader found in the file's bytes.
    pub fn blame(&self, ReadError { line, cause }: ReadError) -> FileError {
        let (remedy, cause): (_, Cause) = match cause {
            error::Cause::Io(cause) => (None, cause.into()),
            error::Cause::Parse(cause) => (Remedy::of(&cause), cause.into()),
            other => (None, other.into()),
        };
        let error = match line {
            Some(line) => self.error_at(line, cause),
            None => self.error(cause),
        };
        FileError { remedy, ..error }
    }
}

/// Why one of our own files cannot be made or changed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it already exists; name another file")]
    Exists,
    #[error(
        "it exists and is another kind of file than Ninefold writes there, so it was left alone"
    )]
    Foreign,
    #[error("another run is writing to it")]
    InUse,
    #[error("cannot write: {0}")]
    Write(std::io::Error),
}
