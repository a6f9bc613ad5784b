//! Why a command of the protocol cannot be carried out.

use crate::{
    book::OtherRules, engine::EngineError, files::FileError, lines::TooLong, notation::ParseError,
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("unknown command {0}; try help")]
    Unknown(String),
    #[error("{0}")]
    Usage(&'static str),
    #[error("{0} needs a number")]
    NoNumber(String),
    #[error("{0} needs a number, not {1}")]
    NotANumber(String, String),
    #[error("searchmoves: {0}")]
    SearchMoves(ParseError),
    #[error("there is no option {0}{1}")]
    NoOption(String, &'static str),
    #[error("{name} must be {wanted}, not {value}")]
    BadValue { name: &'static str, wanted: String, value: String },
    #[error("{0}: {1}")]
    Setting(&'static str, EngineError),
    #[error("{0}: {1}")]
    File(&'static str, FileError),
    #[error("BookFile: {0}")]
    Book(#[from] OtherRules),
    #[error("there is no position, as the last was refused: {0}")]
    NoPosition(ParseError),
    #[error("perft was stopped")]
    Stopped,
    #[error(transparent)]
    Position(#[from] ParseError),
    #[error(transparent)]
    TooLong(#[from] TooLong),
    #[error(transparent)]
    Engine(#[from] EngineError),
}
