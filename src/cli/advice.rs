//! The flag that would get round an error. The library's own messages know of no flags.

use std::error::Error;

use crate::{
    arena::MatchError,
    files::{FileError, Refusal},
    learn::LearnError,
    notation::{ParseError, Problem},
    train::{TrainError, games::CutOff, run::Interrupted},
};

/// Words to go at the end of the message of `error`, which may be none.
pub(super) fn for_error(error: &(dyn Error + 'static)) -> &'static str {
    if let Some(inner) = wrapped(error) {
        return for_error(inner);
    }
    match error.downcast_ref().map(ParseError::problem) {
        Some(Problem::AmbiguousDigits(_)) => {
            return ", or pass --notation codingame for `row col` from the top left, or \
                    --notation board-cell for a board and a cell such as 5-3";
        }
        Some(Problem::NotActions(_)) => return "; for a 3x3 game, pass --rules classic",
        _ => {}
    }
    if let Some(MatchError::IgnoresOpenings { .. }) = error.downcast_ref() {
        "; pass `--openings none` to play without them, or start a league with `--plies 0`"
    } else if let Some(Refusal::Unfinished) = error.downcast_ref() {
        ", or pass --resume to go on"
    } else if error.is::<Interrupted>() {
        "; pass --resume to go on, or delete it"
    } else if error.is::<CutOff>() {
        "; `selfplay --resume` keeps its whole games and plays the rest"
    } else {
        ""
    }
}

/// The error inside one that only passes it on.
fn wrapped<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(MatchError::File(inner)), ..) | (_, Some(TrainError::File(inner)), _) => Some(inner),
        (.., Some(LearnError::Train(inner))) => Some(inner),
        _ => error.downcast_ref::<FileError>().map(|error| &*error.cause as _),
    }
}
