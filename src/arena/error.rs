//! Why a match cannot be set up, or cannot go on.

use std::io;

use crate::{files::FileError, game::Square};

/// A setting that makes no sense, and why.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct SettingError(String);

impl SettingError {
    pub fn new(why: impl Into<String>) -> Self {
        Self(why.into())
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error("{player} cannot start: {why}")]
    CannotStart { player: String, why: String },
    #[error(
        "{player}: it ignores the list of legal moves (it played {played} when only {listed} was \
         listed), so it cannot be given openings"
    )]
    IgnoresOpenings { player: String, played: Square, listed: Square },
    #[error("a CodinGame bot cannot be given a FEN; the openings must be lists of moves")]
    FenForCodingame,
    #[error("cannot start {0} games at once: {1}")]
    Threads(usize, io::Error),
    #[error(transparent)]
    File(#[from] FileError),
}
