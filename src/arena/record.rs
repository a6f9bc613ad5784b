//! The record of one game, which is also a line of a match file.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::{
    game::{ByMark, Game, Mark, Outcome, Position, Rules},
    notation::ParseError,
};

/// Why a game ended: by the rules, or by one of four kinds of forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reason {
    Normal,
    Crash,
    Illegal,
    /// No move within a time limit.
    Time,
    /// No answer, where no time limit applied.
    Hang,
}

impl Reason {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Crash => "crash",
            Self::Illegal => "illegal",
            Self::Time => "time",
            Self::Hang => "hang",
        }
    }
}

/// One game. `moves`, `times_ms`, `scores` and `messages` are parallel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub round: u32,
    pub x: String,
    pub o: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    pub moves: Vec<String>,
    #[serde(default)]
    pub times_ms: Vec<u64>,
    #[serde(default)]
    pub scores: Vec<Option<i32>>,
    /// What a CodinGame bot wrote after its move.
    #[serde(default, skip_serializing_if = "has_none")]
    pub messages: Vec<Option<String>>,
    #[serde(with = "crate::json::as_outcome")]
    pub result: Outcome,
    pub reason: Reason,
    /// What exactly went wrong, after a forfeit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

fn has_none(messages: &[Option<String>]) -> bool {
    messages.iter().all(Option::is_none)
}

/// Why a record cannot be of a game that was played.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordError {
    #[error(transparent)]
    Moves(#[from] ParseError),
    #[error("its result is {recorded}, but {0}", recorded = .1.name())]
    WrongResult(Outcome, Outcome),
    #[error("it has a result and no forfeit, but its moves do not end the game")]
    Unfinished,
    #[error("its result is a forfeit, but not by the player whose turn it was")]
    WrongForfeit,
    #[error("this game is not in the match's schedule")]
    NotScheduled,
}

impl Record {
    pub fn players(&self) -> ByMark<&str> {
        ByMark([&self.x, &self.o])
    }

    /// The name of the player that forfeited, if one did.
    pub fn forfeiter(&self) -> Option<&str> {
        match self.result {
            Outcome::Win(winner) if self.reason != Reason::Normal => Some(self.players()[!winner]),
            _ => None,
        }
    }

    /// The opening that the players were given is no longer than this.
    pub fn most_given_plies(&self) -> usize {
        let was_instant = |&(ply, &time): &(usize, &u64)| {
            time == 0 && self.scores.get(ply).is_none_or(Option::is_none)
        };
        self.times_ms.iter().enumerate().take_while(was_instant).count()
    }

    /// The game, if its moves are legal and lead to its result.
    pub fn game(&self, rules: Rules) -> Result<Game, RecordError> {
        let start = self.fen.as_deref().map(|fen| Position::from_fen(fen, rules)).transpose()?;
        let game = Game::from_moves(start.unwrap_or_else(|| Position::new(rules)), &self.moves)?;
        // Before the first move, either player may have failed to get ready.
        let waiter = !game.position().side_to_move();
        let may_win_by_forfeit = |mark: Mark| mark == waiter || game.moves().is_empty();
        match (game.position().outcome(), self.reason, self.result) {
            (Some(outcome), _, result) if outcome != result => {
                Err(RecordError::WrongResult(outcome, result))
            }
            (Some(_), Reason::Normal, _) => Ok(game),
            (None, Reason::Normal, _) => Err(RecordError::Unfinished),
            (None, _, Outcome::Win(winner)) if may_win_by_forfeit(winner) => Ok(game),
            _ => Err(RecordError::WrongForfeit),
        }
    }

    /// A number that is the same for two games between the same players that went the same way.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.x, &self.o, &self.fen, &self.moves, self.result).hash(&mut hasher);
        hasher.finish()
    }
}
