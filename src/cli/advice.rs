//! The flag that would get round an error. The library's own messages know of no flags.

use anyhow::{Error, anyhow};

use crate::{
    arena::MatchError,
    book::OtherRules,
    files::{FileError, Remedy},
    notation::ParseError,
    train::TrainError,
};

/// What goes at the end of an error's message, which may be nothing.
pub(super) const fn words(remedy: Option<Remedy>) -> &'static str {
    match remedy {
        None => "",
        Some(Remedy::ChooseNotation) => {
            ", or pass --notation codingame for `row col` from the top left, or \
             --notation board-cell for a board and a cell such as 5-3"
        }
        Some(Remedy::ChooseClassic) => "; for a 3x3 game, pass --rules classic",
        Some(Remedy::Resume) => ", or pass --resume to go on",
        Some(Remedy::ResumeOrDelete) => "; pass --resume to go on, or delete it",
        Some(Remedy::ResumeSelfPlay) => {
            "; `selfplay --resume` keeps its whole games and plays the rest"
        }
    }
}

pub(super) fn for_text(error: ParseError) -> Error {
    anyhow!("{error}{}", words(Remedy::of(&error)))
}

pub(super) fn for_file(error: FileError) -> Error {
    anyhow!("{error}{}", words(error.remedy))
}

pub(super) fn for_book(error: &OtherRules) -> String {
    format!("{error}; pass --rules {}, or name another book", error.book)
}

pub(super) fn for_training(error: TrainError) -> Error {
    match error {
        TrainError::File(error) => for_file(error),
        other => other.into(),
    }
}

/// `without_openings` says what to do, in this command, about a bot that cannot be given any.
pub(super) fn for_games(without_openings: &str) -> impl Fn(MatchError) -> Error {
    move |error| match error {
        MatchError::IgnoresOpenings { .. } => anyhow!("{error}; {without_openings}"),
        MatchError::File(error) => for_file(error),
        other => other.into(),
    }
}

pub(super) const IN_A_MATCH: &str = "pass `--openings none` to play without them";
pub(super) const IN_A_LEAGUE: &str = "start a league with `--plies 0` to play without them";
pub(super) const IN_A_SUITE: &str =
    "nor can it be led to a suite's positions, until it plays the move whenever only one is listed";
