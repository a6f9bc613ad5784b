//! The page's requests that take a search.

use std::{sync::atomic::AtomicBool, time::Duration};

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
const REVIEW_TIME: Duration = Duration::from_millis(80);
/// A screen shows no more reports than this allows.
const REPORT_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Debug)]
pub(super) struct Thinker {
    engine: Engine,
    /// The game that was last asked to be reviewed, and how far that has got.
    review: Option<(Game, Review)>,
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
        let limits = Limits::default().time(2 * REVIEW_TIME);
        let reviewed = self.engine.review_move(*game.start(), game.moves()[0], &limits, stop)?;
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
        self.review.take_if(|(earlier, _)| *earlier != game);
        let (game, review) = self.review.get_or_insert_with(|| {
            self.engine.new_game();
            (game.clone(), Review::new(*game.start()))
        });
        let limits = Limits::default().time(REVIEW_TIME);
        let clock = Stopwatch::start();
        while self.engine.review_next(review, game, &limits, stop)?.is_some()
            && clock.elapsed() < Duration::from_millis(time_ms)
        {}
        Ok(Reply::Review(ReviewReply::new(review, notation)))
    }
}
