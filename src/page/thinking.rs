//! The page's requests that take a search.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use fastrand::Rng;

use super::{
    BoardError,
    note::{Hint, Note, ReviewReply, Verdict},
    reply::{Analysis, Reply},
};
use crate::{
    book::Book,
    engine::{Engine, EngineError},
    game::{Game, Outcome, Position},
    notation::Notation,
    platform::Stopwatch,
    render::reason::ReasonView,
    review::Review,
    search::{Limits, Report, level},
};

const MOVE_TIME: Duration = Duration::from_secs(1);
/// A count of nodes, unlike a time, gives a move the same verdict on every device.
const REVIEW_NODES: u64 = 100_000;
/// A screen shows no more reports than this allows.
const REPORT_INTERVAL: Duration = Duration::from_millis(25);

/// The engine, at work on one request.
pub(super) struct Thinker<'a> {
    pub engine: &'a mut Engine,
    pub notation: Notation,
    pub stop: &'a AtomicBool,
}

impl Thinker<'_> {
    pub fn analyse(
        self,
        position: &Position,
        time_ms: u64,
        progress: &mut dyn FnMut(Reply),
    ) -> Result<Reply, EngineError> {
        let limits = Limits::default().time(Duration::from_millis(time_ms));
        let mut due = Duration::ZERO;
        let mut follow = |report: &Report| {
            if report.time() >= due {
                due = report.time() + REPORT_INTERVAL;
                progress(Reply::Analysis(Analysis::new(report)));
            }
        };
        let report =
            self.engine.find_lines(position, &limits, usize::MAX, self.stop, &mut follow)?;
        Ok(Reply::Analysis(Analysis::new(&report)))
    }

    /// Only full strength plays from the `book`.
    pub fn choose(
        self,
        position: &Position,
        level: usize,
        seed: u64,
        book: Option<&Book>,
    ) -> Result<Reply, EngineError> {
        let rng = &mut Rng::with_seed(seed);
        let book = book.filter(|_| level == level::FULL);
        if let Some(known) = book.and_then(|book| book.choose(position, rng)) {
            return Ok(Reply::Move { square: Some(known.square.index()) });
        }
        // What an analysis has left in the table would make a weak level see further.
        self.engine.new_game();
        let limits = Limits::default().time(MOVE_TIME);
        let square = self.engine.varied_move(position, level, &limits, rng, self.stop)?;
        Ok(Reply::Move { square: square.map(|square| square.index()) })
    }

    pub fn hint(self, position: &Position) -> Result<Reply, EngineError> {
        let limits = Limits::default().time(MOVE_TIME);
        let hint = self.engine.hint(position, &limits, self.notation, self.stop)?;
        Ok(hint.map_or(Reply::Nothing, |hint| {
            Reply::Hint(Hint {
                square: hint.square.index(),
                reasons: ReasonView::all(hint.reasons),
            })
        }))
    }

    /// Judges the one move of `game`.
    pub fn judge(self, game: &Game) -> Result<Reply, EngineError> {
        let limits = Limits::default().nodes(REVIEW_NODES);
        self.engine.evaluator()?;
        let mut worker = self.engine.worker(self.engine.megabytes_for(&limits));
        let reviewed = worker.review_move(*game.start(), game.moves()[0], &limits, self.stop)?;
        Ok(Reply::Note(Note::new(&reviewed, self.notation).into()))
    }

    /// Reviews the moves of `game` after those that are `known`, until `time_ms` have passed.
    pub fn review(
        self,
        game: &Game,
        known: &[Verdict],
        result: Option<Outcome>,
        time_ms: u64,
    ) -> Result<Reply, BoardError> {
        let evaluator = self.engine.evaluator()?;
        let mut review = Review::new(*game.start());
        // What a damaged backup has spoilt is judged again.
        let restored = known.iter().zip(game.turns()).map_while(|(verdict, (position, square))| {
            let reviewed = verdict.restore(position, &evaluator).ok();
            reviewed.filter(|own| own.played().first_move() == square)
        });
        restored.for_each(|reviewed| review.push(reviewed));

        let rest: Vec<_> = game.turns().skip(review.moves().len()).collect();
        let limits = Limits::default().nodes(REVIEW_NODES);
        let clock = Stopwatch::start();
        for turns in rest.chunks(self.engine.pool.size()) {
            self.engine.extend_review(&mut review, turns, &limits, self.stop, |_| {})?;
            if self.stop.load(Relaxed) || clock.elapsed() >= Duration::from_millis(time_ms) {
                break;
            }
        }
        Ok(Reply::Review(ReviewReply::new(&review.with_result(result), self.notation)))
    }
}
