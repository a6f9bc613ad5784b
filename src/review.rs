//! Judging each move of a game against the engine's choice.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{
    engine::{Engine, EngineError},
    game::{Game, Mark, Outcome, Position, Square},
    search::{Limits, Line},
};

/// How bad a move was, by the percentage points of winning chance that it gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Judgement {
    /// The engine's own move, or one that it rates as highly.
    Best,
    /// Under 5 points.
    Good,
    /// Under 10 points.
    Inaccuracy,
    /// Under 20 points.
    Mistake,
    /// 20 points or more.
    Blunder,
}

impl Judgement {
    pub(crate) const ERRORS: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Good => "good",
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    /// The mark that follows such a move in a move list.
    pub(crate) const fn symbol(self) -> &'static str {
        match self {
            Self::Best | Self::Good => "",
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

/// One move, beside the best that there was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewedMove {
    position: Position,
    played: Line,
    best: Line,
}

impl ReviewedMove {
    /// The move of each of `lines`, which come best first.
    pub(crate) fn all(position: &Position, lines: &[Line]) -> impl Iterator<Item = Self> + Clone {
        lines.iter().map(|line| Self {
            position: *position,
            played: line.clone(),
            best: lines[0].clone(),
        })
    }

    /// The position before the move.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The move that was played, with its value and the best play after it.
    pub const fn played(&self) -> &Line {
        &self.played
    }

    /// The same for the best move.
    pub const fn best(&self) -> &Line {
        &self.best
    }

    pub(crate) const fn mover(&self) -> Mark {
        self.position.side_to_move()
    }

    /// The winning chance that the move gave up, in percentage points, with a draw as half a win.
    pub fn loss(&self) -> f64 {
        let loss = (self.best.wdl().percent() - self.played.wdl().percent()).max(0.0);
        (loss * 100.0).round() / 100.0
    }

    /// How bad that was.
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
    pub(crate) fn chance_of(&self, mark: Mark, line: &Line) -> f64 {
        if mark == self.mover() { line.wdl().percent() } else { 100.0 - line.wdl().percent() }
    }
}

/// A game, with a judgement of each move.
///
/// ```
/// use ninefold::{Engine, Game, Judgement, Limits, Mark, Rules};
///
/// let game = Game::parse("b2 a2 a1 c3 c1 b1 a3", Rules::Classic)?;
/// let review = Engine::new().review(&game, &Limits::default().nodes(100_000))?;
/// assert_eq!(review.deciding_move(), Some(1));
/// assert_eq!(review.moves()[1].judgement(), Judgement::Blunder);
/// assert_eq!(review.accuracy(Mark::X), Some(100.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    game: Game,
    moves: Vec<ReviewedMove>,
}

impl Engine {
    /// Judges each move of `game` at full strength. `limits` are for each search, and a move takes
    /// one or two.
    pub fn review(&mut self, game: &Game, limits: &Limits) -> Result<Review, EngineError> {
        self.review_with(game, limits, &AtomicBool::new(false), |_| {})
    }

    /// Like [`Self::review`], but it shows `progress` each move as it is judged. Once `stop` is
    /// true it ends, with the review of the game up to there.
    pub fn review_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        mut progress: impl FnMut(&ReviewedMove),
    ) -> Result<Review, EngineError> {
        let mut review = Review::new(*game.start());
        self.new_game();
        while let Some(reviewed) = self.review_next(&mut review, game, limits, stop)? {
            progress(reviewed);
        }
        Ok(review)
    }

    /// Judges the first move of `game` that `review` lacks. `None` if there is none, or if stopped.
    /// Going backwards would let the table judge the played move more deeply than its rivals.
    pub(crate) fn review_next<'a>(
        &mut self,
        review: &'a mut Review,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
    ) -> Result<Option<&'a ReviewedMove>, EngineError> {
        let Some(&square) = game.moves().get(review.moves.len()) else { return Ok(None) };
        let reviewed = self.review_move(*review.game.position(), square, limits, stop)?;
        if stop.load(Relaxed) {
            return Ok(None);
        }
        review.game.play(square).expect("the review is of this game");
        review.moves.push(reviewed);
        Ok(review.moves.last())
    }

    /// Searches for the best move, and then, if it is another, for the value of the one played.
    pub(crate) fn review_move(
        &mut self,
        position: Position,
        square: Square,
        limits: &Limits,
        stop: &AtomicBool,
    ) -> Result<ReviewedMove, EngineError> {
        let mut top_line = |limits: Limits| {
            let report = self.find_lines(&position, &limits, 1, stop, &mut |_| {});
            report.map(|report| report.lines[0].clone())
        };
        let mut best = top_line(limits.clone().moves([]))?;
        let mut played = best.clone();
        if best.first_move() != square {
            played = top_line(limits.clone().moves([square]))?;
        }
        if played.score().centipawns() >= best.score().centipawns() {
            best = played.clone();
        }
        Ok(ReviewedMove { position, played, best })
    }
}

impl Review {
    pub(crate) const fn new(start: Position) -> Self {
        Self { game: Game::new(start), moves: Vec::new() }
    }

    /// The game that was reviewed.
    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// One for each move of the game.
    pub fn moves(&self) -> &[ReviewedMove] {
        &self.moves
    }

    /// The mean over a side's moves of 100 for a best move, halved for every 10 points lost.
    /// Forced moves do not count.
    pub fn accuracy(&self, mark: Mark) -> Option<f64> {
        let chosen = self.moves.iter().filter(|m| m.mover() == mark && m.position.move_count() > 1);
        let marks: Vec<f64> = chosen.map(|m| 100.0 * (-m.loss() / 10.0).exp2()).collect();
        let tenths = 10.0 * marks.iter().sum::<f64>() / marks.len() as f64;
        (!marks.is_empty()).then_some(tenths.round() / 10.0)
    }

    pub(crate) fn count(&self, mark: Mark, judgement: Judgement) -> usize {
        self.moves.iter().filter(|m| m.mover() == mark && m.judgement() == judgement).count()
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
