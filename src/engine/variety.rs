//! Playing so that one game differs from the next.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use super::{Engine, EngineError};
use crate::{
    game::{Position, Rules, Square},
    search::{Limits, level},
};

/// In the first plies, full strength takes any of its best few moves that is this near the best.
const VARIED_PLIES: usize = 10;
const VARIED_LINES: usize = 9;
const AS_GOOD: i32 = 5;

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
