//! Playing a move that has not been checked, and saying what is wrong with it.

use std::fmt;

use super::{Board, Mark, Outcome, Position, Rules, Square};

/// Why a move cannot be played.
///
/// ```
/// use ninefold::{IllegalMoveKind, Position};
///
/// let position: Position = "e5".parse()?;
/// let error = position.play("a1".parse()?).unwrap_err();
/// assert_eq!(error.kind(), IllegalMoveKind::WrongBoard);
/// assert_eq!(error.to_string(), "a1 is not in the centre board, where O must play");
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct IllegalMove {
    square: Square,
    reason: Reason,
}

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IllegalMoveKind {
    /// The game has ended.
    GameOver,
    /// The square is not one of classic's nine.
    OffBoard,
    /// The square has a mark.
    Taken,
    /// The mover was sent to another board.
    WrongBoard,
    /// The square's board is won or full.
    ClosedBoard,
}

/// A kind, with what its message needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    GameOver(Outcome),
    OffBoard,
    Taken(Mark),
    WrongBoard(Board, Mark),
    ClosedBoard,
}

impl IllegalMove {
    /// The rule that the move breaks.
    pub const fn kind(&self) -> IllegalMoveKind {
        match self.reason {
            Reason::GameOver(_) => IllegalMoveKind::GameOver,
            Reason::OffBoard => IllegalMoveKind::OffBoard,
            Reason::Taken(_) => IllegalMoveKind::Taken,
            Reason::WrongBoard(..) => IllegalMoveKind::WrongBoard,
            Reason::ClosedBoard => IllegalMoveKind::ClosedBoard,
        }
    }
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.square)?;
        match self.reason {
            Reason::GameOver(outcome) => write!(f, "comes after the end of the game: {outcome}"),
            Reason::OffBoard => write!(f, "is off the board: classic has the squares a1 to c3"),
            Reason::Taken(mark) => write!(f, "is already taken by {mark}"),
            Reason::WrongBoard(board, mover) => {
                write!(f, "is not in the {board} board, where {mover} must play")
            }
            Reason::ClosedBoard => {
                write!(f, "is in the {} board, which is closed", self.square.board())
            }
        }
    }
}

impl Position {
    /// The position after `square`, or the reason why that move is illegal.
    pub fn play(&self, square: Square) -> Result<Self, IllegalMove> {
        if self.is_legal(square) {
            return Ok(self.after(square));
        }
        let reason = match (self.outcome(), self.mark_at(square), self.forced_board()) {
            (Some(outcome), ..) => Reason::GameOver(outcome),
            (_, Some(mark), _) => Reason::Taken(mark),
            _ if self.rules == Rules::Classic => Reason::OffBoard,
            (.., Some(board)) => Reason::WrongBoard(board, self.side),
            _ => Reason::ClosedBoard,
        };
        Err(IllegalMove { square, reason })
    }
}
