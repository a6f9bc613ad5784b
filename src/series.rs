//! Games between people and the engine, one after another.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;

use crate::{
    book::Book,
    engine::{Engine, EngineError},
    game::{ByMark, Game, IllegalMove, Mark, Outcome, Square},
    notation::Notation,
    review::reasons::Hint,
    search::{Limits, level},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    Human,
    Engine,
}

/// Who plays, the game under way, and the score.
pub(crate) struct Series {
    pub seats: ByMark<Seat>,
    pub level: usize,
    /// What full strength plays from.
    pub book: Option<Book>,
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
            book: None,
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
        let position = self.game.position();
        let book = self.book.as_ref().filter(|_| self.level == level::FULL);
        match book.and_then(|book| book.choose(position, &mut self.rng)) {
            Some(choice) => Ok(Some(choice.square)),
            None => {
                self.engine.varied_move(position, self.level, &self.limits, &mut self.rng, stop)
            }
        }
    }

    /// Its move at full strength, and why.
    pub fn hint(
        &mut self,
        notation: Notation,
        stop: &AtomicBool,
    ) -> Result<Option<Hint>, EngineError> {
        self.engine.hint(self.game.position(), &self.limits, notation, stop)
    }
}
