//! Games between people and the engine, one after another.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use crate::{
    engine::{Engine, EngineError},
    game::{ByMark, Game, IllegalMove, Mark, Outcome, Position, Rules, Square},
    search::{Limits, level},
};

/// In the first plies, full strength takes any of its best few moves that is this near the best.
const VARIED_PLIES: usize = 10;
const VARIED_LINES: usize = 9;
const AS_GOOD: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    Human,
    Engine,
}

/// Who plays, the game under way, and the score.
pub(crate) struct Series {
    pub seats: ByMark<Seat>,
    pub level: usize,
    engine: Engine,
    limits: Limits,
    rng: Rng,
    game: Game,
    /// The moves that the game was given to start from, which cannot be taken back.
    given: usize,
    resigned: Option<Mark>,
    earlier: Vec<Outcome>,
}

impl Series {
    pub fn new(
        seats: ByMark<Seat>,
        level: usize,
        engine: Engine,
        limits: Limits,
        rng: Rng,
    ) -> Self {
        let game = Game::default();
        Self {
            seats,
            level,
            engine,
            limits,
            rng,
            game,
            given: 0,
            resigned: None,
            earlier: Vec::new(),
        }
    }

    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// Goes on from the end of `start`, in a new game.
    pub fn begin(&mut self, start: Game) {
        self.earlier.extend(self.outcome());
        self.given = start.moves().len();
        self.game = start;
        self.resigned = None;
        self.engine.new_game();
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.resigned.map(|loser| Outcome::Win(!loser)).or(self.game.position().outcome())
    }

    /// How many games have ended this way, the present one included.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.earlier.iter().copied().chain(self.outcome()).filter(|&own| own == outcome).count()
    }

    pub fn play(&mut self, square: Square) -> Result<(), IllegalMove> {
        self.game.play(square)
    }

    /// The side to move gives up.
    pub const fn resign(&mut self) {
        self.resigned = Some(self.game.position().side_to_move());
    }

    /// Takes back a resignation, or else goes back to before the last move that a human made.
    /// False if there is neither.
    pub fn undo(&mut self) -> bool {
        if self.resigned.take().is_some() {
            return true;
        }
        let turns = self.game.turns().enumerate().skip(self.given);
        let by_humans =
            turns.filter(|(_, (position, _))| self.seats[position.side_to_move()] == Seat::Human);
        let Some((ply, _)) = by_humans.last() else { return false };
        self.game.truncate(ply);
        true
    }

    /// The engine's move at its level. `None` if it was stopped.
    pub fn engine_move(&mut self, stop: &AtomicBool) -> Result<Option<Square>, EngineError> {
        self.choose(self.level, stop)
    }

    /// Its move at full strength.
    pub fn hint(&mut self, stop: &AtomicBool) -> Result<Option<Square>, EngineError> {
        self.choose(level::FULL, stop)
    }

    fn choose(&mut self, level: usize, stop: &AtomicBool) -> Result<Option<Square>, EngineError> {
        self.engine.varied_move(self.game.position(), level, &self.limits, &mut self.rng, stop)
    }
}

impl Engine {
    /// A move at `level` that differs from game to game. `None` if it was stopped, or there is none.
    pub(crate) fn varied_move(
        &mut self,
        position: &Position,
        level: usize,
        limits: &Limits,
        rng: &mut Rng,
        stop: &AtomicBool,
    ) -> Result<Option<Square>, EngineError> {
        // Full strength has no randomness of its own, so early on it picks among moves as good as
        // the best. In classic, those are proven equal.
        let is_early = position.rules() == Rules::Classic || position.ply() < VARIED_PLIES;
        self.set_level(level)?;
        self.set_lines(if level == level::FULL && is_early { VARIED_LINES } else { 1 })?;
        self.set_seed(Some(rng.u64(..)));
        let report = self.search_with(position, limits, stop, |_| {})?;

        let Some(best) = report.lines().first().filter(|_| !stop.load(Relaxed)) else {
            return Ok(None);
        };
        let least = best.score().centipawns() - if best.score().is_proven() { 0 } else { AS_GOOD };
        let equals = report.lines().iter().take_while(|line| line.score().centipawns() >= least);
        Ok(Some(report.lines()[rng.usize(..equals.count())].first_move()))
    }
}
