//! Judging each move of a game against the engine's choice.

use std::sync::atomic::AtomicBool;

use crate::{Engine, EngineError, Limits, Line, Mark, Outcome, Position, Square, game::Game};

/// How bad a move was, by the winning chance that it gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Judgement {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Good => "good",
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    /// The mark that follows such a move in a move list.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Best | Self::Good => "",
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

/// One move, beside the best that there was. Chances are in percent, with a draw as half a win.
#[derive(Clone, Debug)]
pub(crate) struct ReviewedMove {
    /// The position before the move.
    pub position: Position,
    pub played: Line,
    pub best: Line,
}

impl ReviewedMove {
    /// Searches for the best move, and then, if it is another, for the value of the one played.
    pub fn new(
        engine: &mut Engine,
        position: Position,
        square: Square,
        limits: &Limits,
        stop: &AtomicBool,
    ) -> Result<Self, EngineError> {
        let mut top_line = |limits: &Limits| {
            engine
                .search_with(&position, limits, stop, |_| {})
                .map(|report| report.lines[0].clone())
        };
        let best = top_line(limits)?;
        let played = if best.first_move() == square {
            best.clone()
        } else {
            top_line(&limits.clone().moves([square]))?
        };
        let is_better = played.score().centipawns() >= best.score().centipawns();
        Ok(Self { position, best: if is_better { played.clone() } else { best }, played })
    }

    pub const fn mover(&self) -> Mark {
        self.position.side_to_move()
    }

    /// The winning chance that the move gave up.
    pub fn loss(&self) -> f64 {
        ((self.best.wdl().percent() - self.played.wdl().percent()).max(0.0) * 100.0).round() / 100.0
    }

    pub fn judgement(&self) -> Judgement {
        match self.loss() {
            _ if self.played.first_move() == self.best.first_move() => Judgement::Best,
            ..5.0 => Judgement::Good,
            ..10.0 => Judgement::Inaccuracy,
            ..20.0 => Judgement::Mistake,
            _ => Judgement::Blunder,
        }
    }

    /// The chance of `mark` after `line`, which is this move's `best` or `played`.
    pub fn chance_of(&self, mark: Mark, line: &Line) -> f64 {
        if mark == self.mover() { line.wdl().percent() } else { 100.0 - line.wdl().percent() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Review {
    pub game: Game,
    /// The names of X and O, if they are known.
    pub players: [Option<String>; 2],
    pub moves: Vec<ReviewedMove>,
}

impl Review {
    /// `Ada (X)`, or just `X`.
    pub fn name(&self, mark: Mark) -> String {
        self.players[mark.index()]
            .as_ref()
            .map_or(mark.to_string(), |name| format!("{name} ({mark})"))
    }

    /// The mean over a side's moves of 100 for a best move, halved for every 10 points lost.
    /// Forced moves do not count.
    pub fn accuracy(&self, mark: Mark) -> Option<f64> {
        let chosen = self.moves.iter().filter(|m| m.mover() == mark && m.position.move_count() > 1);
        let marks: Vec<f64> = chosen.map(|m| 100.0 * (-m.loss() / 10.0).exp2()).collect();
        (!marks.is_empty())
            .then(|| (10.0 * marks.iter().sum::<f64>() / marks.len() as f64).round() / 10.0)
    }

    /// The index of the move that decided the game: the loser's costliest since it last stood
    /// level or better. In a game without a winner, it is the costliest mistake of either side.
    pub fn deciding_move(&self) -> Option<usize> {
        let (loser, least) = match self.game.position().outcome() {
            Some(Outcome::Win(winner)) => (Some(!winner), Judgement::Good),
            _ => (None, Judgement::Mistake),
        };
        let was_level =
            |m: &ReviewedMove| Some(m.mover()) == loser && m.best.wdl().percent() >= 50.0;
        let since = self.moves.iter().rposition(was_level).unwrap_or(0);
        let errors = self.moves.iter().enumerate().skip(since).filter(|(_, m)| {
            loser.is_none_or(|loser| m.mover() == loser) && m.judgement() >= least && m.loss() > 0.0
        });
        errors.max_by(|a, b| a.1.loss().total_cmp(&b.1.loss())).map(|(index, _)| index)
    }
}
