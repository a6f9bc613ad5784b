//! Judging each move of a game against the engine's choice.
//!
//! `inquiry.rs` finds what one move was worth, and `verdict.rs` says what that comes to.
//! `reasons/` says why.

mod inquiry;
#[cfg(feature = "page")]
pub(crate) mod reasons;
mod verdict;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use self::verdict::{Judgement, ReviewedMove};
use crate::{
    engine::{Engine, EngineError},
    game::{Game, Mark, Outcome, Position, Square},
    search::{Limits, Line},
};

/// With fewer points at stake in all, the noise of the searches would make up most of an accuracy.
const LEAST_TOTAL_STAKE: f64 = 15.0;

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
    /// How the game ended, if that was not on the board.
    result: Option<Outcome>,
}

impl Engine {
    /// Judges each move of `game` at full strength. `limits` are for each search, and a move takes
    /// from two to six, and some proving. Under limits of nodes or depth the verdicts are always
    /// the same: on any number of threads, in a mirror image, and however the game goes on.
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
        progress: impl FnMut(&ReviewedMove),
    ) -> Result<Review, EngineError> {
        let mut review = Review::new(*game.start());
        let turns: Vec<_> = game.turns().collect();
        self.extend_review(&mut review, &turns, limits, stop, progress)?;
        Ok(review)
    }

    /// Adds the `turns` that come next in the game of `review`, with a thread for each.
    pub(crate) fn extend_review(
        &mut self,
        review: &mut Review,
        turns: &[(Position, Square)],
        limits: &Limits,
        stop: &AtomicBool,
        mut progress: impl FnMut(&ReviewedMove),
    ) -> Result<(), EngineError> {
        let judge = |worker: &mut Self, &(position, square): &(Position, Square)| {
            worker.review_move(position, square, limits, stop)
        };
        self.evaluator()?;
        self.share_out(turns, limits, stop, judge, |mut reviewed| {
            if let Some(before) = review.moves.last() {
                reviewed = self.keep_proof(before, reviewed, limits, stop)?;
            }
            if !stop.load(Relaxed) {
                progress(&reviewed);
                review.push(reviewed);
            }
            Ok(())
        })
    }
}

impl Review {
    pub(crate) const fn new(start: Position) -> Self {
        Self { game: Game::new(start), moves: Vec::new(), result: None }
    }

    /// Says how the game ended, which may have been by resignation or forfeit.
    #[must_use]
    pub fn with_result(self, result: Option<Outcome>) -> Self {
        Self { result, ..self }
    }

    /// Adds the verdict on the next move of its game.
    pub(crate) fn push(&mut self, reviewed: ReviewedMove) {
        self.game.play(reviewed.played.first_move()).expect("the move is of this game");
        self.moves.push(reviewed);
    }

    /// The game that was reviewed.
    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// One for each move of the game.
    pub fn moves(&self) -> &[ReviewedMove] {
        &self.moves
    }

    pub(crate) fn result(&self) -> Option<Outcome> {
        self.result.or(self.game.position().outcome())
    }

    /// The share of what was at stake that a side kept: 100 for the best moves, and 0 for moves no
    /// better than random ones. `None` if it made no error, and too little was at stake to tell.
    pub fn accuracy(&self, mark: Mark) -> Option<f64> {
        let own = self.moves.iter().filter(|own| own.mover() == mark);
        let has_erred = own.clone().any(ReviewedMove::is_error);
        let slips = own.filter_map(ReviewedMove::slips);
        let [lost, at_stake] = slips.reduce(|sum, slip| [sum[0] + slip[0], sum[1] + slip[1]])?;
        let kept = (1.0 - lost / at_stake).max(0.0);
        (has_erred || at_stake >= LEAST_TOTAL_STAKE).then(|| (1000.0 * kept).round() / 10.0)
    }

    #[cfg(feature = "page")]
    pub(crate) fn count(&self, mark: Mark, judgement: Judgement) -> usize {
        self.moves.iter().filter(|m| m.mover() == mark && m.judgement() == judgement).count()
    }

    /// The index of the move that decided the game: the loser's costliest error since it last stood
    /// level or better. In a game without a winner, it is the costliest mistake of either side.
    pub fn deciding_move(&self) -> Option<usize> {
        let Some(Outcome::Win(winner)) = self.result() else {
            return self.costliest(0, |own| own.judgement() >= Judgement::Mistake);
        };
        let is_level = |own: &ReviewedMove, line: &Line| own.chance_of(!winner, line) >= 50.0;
        // A side that gave up a level game lost it by no move.
        self.moves.last().filter(|last| !is_level(last, last.played()))?;
        let was_level = |own: &ReviewedMove| own.mover() != winner && is_level(own, own.best());
        let since = self.moves.iter().rposition(was_level).unwrap_or(0);
        self.costliest(since, |own| own.mover() != winner && own.is_error())
    }

    fn costliest(&self, since: usize, counts: impl Fn(&ReviewedMove) -> bool) -> Option<usize> {
        let errors = self.moves.iter().enumerate().skip(since).filter(|(_, own)| counts(own));
        errors.max_by(|a, b| a.1.loss().total_cmp(&b.1.loss())).map(|(index, _)| index)
    }
}
