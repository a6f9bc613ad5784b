//! Why a text could not be read.

use std::fmt;

use crate::game::{Game, IllegalMove, IllegalMoveKind, Impossible, Mark, Rules};

/// Why a text is not a square, a position or a game.
///
/// ```
/// use ninefold::{IllegalMoveKind, ParseErrorKind, Position};
///
/// let error = "e5 e5".parse::<Position>().unwrap_err();
/// assert_eq!(error.kind(), ParseErrorKind::IllegalMove(IllegalMoveKind::Taken));
/// assert_eq!(error.move_number(), Some(2));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    problem: Problem,
    /// The place in the list, and the player, of the move at fault.
    culprit: Option<(usize, Mark)>,
}

/// What is wrong with a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// It is in no notation that is known, or breaks the form of the one that it is in.
    Syntax,
    /// It has digits that mean different squares on different sites.
    Ambiguous,
    /// A move in it breaks this rule.
    IllegalMove(IllegalMoveKind),
    /// It describes a position that no game reaches, a move out of turn, or a wrong result.
    Impossible,
    /// It names rules that are unknown, or has a board of another size than the rules have.
    Rules,
}

impl ParseError {
    /// What is wrong.
    pub const fn kind(&self) -> ParseErrorKind {
        match &self.problem {
            Problem::AmbiguousDigits(_) => ParseErrorKind::Ambiguous,
            Problem::Illegal(illegal) => ParseErrorKind::IllegalMove(illegal.kind()),
            Problem::Impossible(_) | Problem::WrongMark(_) | Problem::WrongResult(..) => {
                ParseErrorKind::Impossible
            }
            Problem::WrongSize(..) | Problem::UnknownRules(_) => ParseErrorKind::Rules,
            _ => ParseErrorKind::Syntax,
        }
    }

    /// The place in its list of the move at fault, counting plies from 1, if a move was.
    pub fn move_number(&self) -> Option<usize> {
        self.culprit.map(|(number, _)| number)
    }

    /// Lays the fault on the move that would have followed `game`.
    pub(crate) fn after(self, game: &Game) -> Self {
        Self { culprit: Some((game.moves().len() + 1, game.position().side_to_move())), ..self }
    }

    /// The player whose move could not be read or played, if a move was at fault.
    #[cfg(feature = "cli")]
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
#[cfg_attr(not(feature = "page"), expect(dead_code))]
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
    #[error("{0} is not a board and a cell, each from 1 to 9, as in 5-3")]
    NotBoardCell(String),
    #[error("{0} is not a square: {1:?} (U+{code:04X}) is not a plain letter or digit", code = u32::from(*.1))]
    LookAlike(String, char),
    #[error(
        "digits such as {0} mean different squares on different sites; write a square such as e5"
    )]
    AmbiguousDigits(String),
    #[error("{0} is not a list of uttt.ai actions, x0 to o80")]
    NotActions(String),
    #[error(
        "{0} is a link with no position in it; give the game's moves, PGN or FEN, or a link of \
         Ninefold's board, of uttt.ai or of uttt.org that has them"
    )]
    Link(String),
    #[error("these moves go on from an earlier line; in a pipe, put a game on one line")]
    GoesOn,
    #[error("it is {side}'s turn, not {0}'s", side = !*.0)]
    WrongMark(Mark),
    #[error("the result is followed by more text: give one game at a time")]
    AfterResult,
    #[error("{0} gives no position and no moves; the empty board is startpos")]
    Nothing(String),
    #[error("it is longer than 1 MB")]
    TooLong,
    #[error("a game may have up to {0} moves in all its variations")]
    TooManyMoves(usize),
    #[error("a position cannot have a comment or a variation among its moves")]
    Comment,
    #[error("its result is {0}, but {1}")]
    WrongResult(&'static str, String),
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

impl Problem {
    pub(super) fn not_a_square(word: &str) -> Self {
        match word.chars().find(|c| !c.is_ascii()) {
            Some(stranger) => Self::LookAlike(excerpt(word), stranger),
            None => Self::NotASquare(excerpt(word)),
        }
    }
}

/// A user's text, made safe to print in a message: quoted, short and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    format!("'{shown}{}'", if text.chars().nth(LONGEST).is_some() { "..." } else { "" })
}

/// A user's text, without the control characters and escape codes that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let mut plain = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            // A colour or a movement of the cursor runs up to a letter.
            '\x1b' if chars.next_if_eq(&'[').is_some() => {
                chars.find(|c| ('@'..='~').contains(c));
            }
            '\t' | '\n' => plain.push(' '),
            _ if c.is_control() => {}
            _ => plain.push(c),
        }
    }
    plain
}
