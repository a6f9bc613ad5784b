//! Choosing openings by what the engine thinks of them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{
    engine::{Engine, EngineError},
    game::Game,
    search::Limits,
};

/// Openings that favour either side by about `score`.
pub(crate) struct Selection {
    pub score: u32,
    /// The furthest from `score` that an opening may be.
    pub margin: u32,
    pub limits: Limits,
}

impl Selection {
    /// The first such among `candidates`, or `None` if they run out or `stop` is set.
    pub fn find(
        &self,
        candidates: impl Iterator<Item = Game>,
        engine: &mut Engine,
        stop: &AtomicBool,
    ) -> Result<Option<Game>, EngineError> {
        for game in candidates {
            let report = engine.search_with(game.position(), &self.limits, stop, |_| {})?;
            if stop.load(Relaxed) {
                break;
            }
            let lead = report.lines().first().map(|line| line.score().centipawns().unsigned_abs());
            if lead.is_some_and(|lead| lead.abs_diff(self.score) <= self.margin) {
                return Ok(Some(game));
            }
        }
        Ok(None)
    }
}
