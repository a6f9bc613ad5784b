//! The page's requests that take a search.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use fastrand::Rng;

use super::reply::{Analysis, Reply, ReviewReply};
use crate::{
    engine::{Engine, EngineError},
    game::{Game, Position},
    notation::Notation,
    platform::Stopwatch,
    render::view::MoveNote,
    review::Review,
    search::{Limits, Report},
};

const MOVE_TIME: Duration = Duration::from_secs(1);
/// A count of nodes, unlike a time, gives a move the same verdict on every device.
const REVIEW_NODES: u64 = 100_000;
/// A screen shows no more reports than this allows.
const REPORT_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Debug)]
pub(super) struct Thinker {
    engine: Engine,
    /// The verdicts so far on the game that was last asked about.
    review: Option<Review>,
}

impl Thinker {
    pub const fn new(engine: Engine) -> Self {
        Self { engine, review: None }
    }

    pub fn prepare(&mut self) -> Result<(), EngineError> {
        self.engine.prepare()
    }

    pub fn analyse(
        &mut self,
        position: &Position,
        time_ms: u64,
        stop: &AtomicBool,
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
        let report = self.engine.find_lines(position, &limits, usize::MAX, stop, &mut follow)?;
        Ok(Reply::Analysis(Analysis::new(&report)))
    }

    pub fn choose(
        &mut self,
        position: &Position,
        level: usize,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Reply, EngineError> {
        // What an analysis has left in the table would make a weak level see further.
        self.engine.new_game();
        let limits = Limits::default().time(MOVE_TIME);
        let square =
            self.engine.varied_move(position, level, &limits, &mut Rng::with_seed(seed), stop)?;
        Ok(Reply::Move { square: square.map(|square| square.index()) })
    }

    /// Judges the one move of `game`.
    pub fn judge(
        &mut self,
        game: &Game,
        notation: Notation,
        stop: &AtomicBool,
    ) -> Result<Reply, EngineError> {
        let limits = Limits::default().nodes(REVIEW_NODES);
        self.engine.evaluator()?;
        let mut worker = self.engine.worker(self.engine.megabytes_for(&limits));
        let reviewed = worker.review_move(*game.start(), game.moves()[0], &limits, stop)?;
        Ok(Reply::Note(MoveNote::new(&reviewed, notation)))
    }

    /// Reviews more of `game`, until `time_ms` have passed.
    pub fn review(
        &mut self,
        game: Game,
        time_ms: u64,
        notation: Notation,
        stop: &AtomicBool,
    ) -> Result<Reply, EngineError> {
        let review = self.review.get_or_insert_with(|| Review::new(*game.start()));
        review.keep_shared_with(&game);
        let rest: Vec<_> = game.turns().skip(review.moves().len()).collect();
        let limits = Limits::default().nodes(REVIEW_NODES);
        let clock = Stopwatch::start();
        for turns in rest.chunks(self.engine.pool.size()) {
            self.engine.extend_review(review, turns, &limits, stop, |_| {})?;
            if stop.load(Relaxed) || clock.elapsed() >= Duration::from_millis(time_ms) {
                break;
            }
        }
        Ok(Reply::Review(ReviewReply::new(review, notation)))
    }
}
