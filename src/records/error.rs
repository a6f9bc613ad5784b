//! A fault in a file of games, or a note on it.

use std::{fmt, io};

use super::format::HeaderError;
use crate::{lines::TooLong, notation::ParseError};

#[derive(Debug, thiserror::Error)]
pub(crate) struct ReadError {
    /// The line that it is about, if it is about one.
    pub line: Option<usize>,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error(transparent)]
    Header(#[from] HeaderError),
    #[error(transparent)]
    TooLong(#[from] TooLong),
    #[error("{0}")]
    Other(String),
}

impl From<String> for Cause {
    fn from(why: String) -> Self {
        Self::Other(why)
    }
}

impl From<&str> for Cause {
    fn from(why: &str) -> Self {
        Self::Other(why.into())
    }
}

impl ReadError {
    pub fn new(cause: impl Into<Cause>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub fn at(line: usize, cause: impl Into<Cause>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.cause.fmt(f)
    }
}
