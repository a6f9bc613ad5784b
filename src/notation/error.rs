//! Why a text could not be read.

use std::fmt;

use crate::game::{IllegalMove, Impossible, Mark, Rules};

/// Why a text is not a square, a position or a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    problem: Problem,
    /// The place in the list, and the player, of the move at fault.
    culprit: Option<(usize, Mark)>,
}

impl ParseError {
    pub(super) fn at_move(self, number: usize, mover: Mark) -> Self {
        Self { culprit: Some((number, mover)), ..self }
    }

    /// The player whose move could not be read or played, if a move was at fault.
    pub(crate) fn culprit(&self) -> Option<Mark> {
        self.culprit.map(|(_, mover)| mover)
    }

    /// The cause, without the place in the list of moves.
    pub(crate) const fn problem(&self) -> &Problem {
        &self.problem
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((number, _)) = self.culprit {
            write!(f, "move {number}: ")?;
        }
        self.problem.fmt(f)
    }
}

impl From<Problem> for ParseError {
    fn from(problem: Problem) -> Self {
        Self { problem, culprit: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{0} is not a square: they run from a1 to i9")]
    NotASquare(String),
    #[error(
        "{0} is not a classic move: give x,y from 0,0 (top left) to 2,2, or a square from a1 to c3"
    )]
    NotAClassicMove(String),
    #[error("{0} is not a row and a column, each from 0 to 8")]
    NotRowCol(String),
    #[error("{0} is not one move")]
    NotOneMove(String),
    #[error(
        "digits such as {0} mean different squares on different sites; write a square such as \
         e5, or pass --notation codingame for `row col` from the top left"
    )]
    AmbiguousDigits(String),
    #[error(
        "{0} is not a list of uttt.ai actions, x0 to o80; for a 3x3 game, pass --rules classic"
    )]
    NotActions(String),
    #[error("it is {side}'s turn, not {0}'s", side = !*.0)]
    WrongMark(Mark),
    #[error("the result is followed by more text: give one game at a time")]
    AfterResult,
    #[error("{0} gives no position and no moves; the empty board is startpos")]
    Nothing(String),
    #[error(transparent)]
    TooLong(super::TooLong),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("impossible position: {0}")]
    Impossible(#[from] Impossible),
    #[error("bad {0}: {1}")]
    Malformed(&'static str, String),
    #[error("that is a {0}x{0} position, but the rules are {1}")]
    WrongSize(u8, Rules),
    #[error("{0} is not a rule set: choose standard, codingame or classic")]
    UnknownRules(String),
}

/// A user's text, made safe to print in a message: quoted, short and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    format!("'{shown}{}'", if text.chars().nth(LONGEST).is_some() { "..." } else { "" })
}
