//! The questions about a game that a runner may leave to the engine.

use crate::{
    game::{Mark, Outcome, Position},
    notation::ParseError,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    P1Turn,
    GameOver,
    Result,
}

impl Query {
    /// A refused position is a finished game, lost by whoever made the bad move. Runners that
    /// leave the rules to the engines would otherwise ask for moves for ever.
    pub fn answer(self, position: &Result<Position, ParseError>) -> &'static str {
        let (mover, outcome) = match position {
            Ok(position) => (Some(position.side_to_move()), position.outcome()),
            Err(error) => {
                (error.culprit().map(|mark| !mark), error.culprit().map(|mark| Outcome::Win(!mark)))
            }
        };
        let truth = |holds: bool| if holds { "true" } else { "false" };
        match (self, outcome) {
            (Self::P1Turn, _) => truth(mover != Some(Mark::O)),
            (Self::GameOver, _) => truth(outcome.is_some() || position.is_err()),
            (Self::Result, Some(Outcome::Win(Mark::X))) => "p1win",
            (Self::Result, Some(Outcome::Win(Mark::O))) => "p2win",
            (Self::Result, Some(Outcome::Draw)) => "draw",
            (Self::Result, None) => "none",
        }
    }
}
