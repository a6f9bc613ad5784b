//! Having an engine play from a book.

use fastrand::Rng;

use super::Book;
use crate::{
    engine::{Engine, EngineError},
    game::Position,
    search::{Limits, Line, Report},
};

impl Engine {
    /// The book's move, as a search of no nodes. Only full strength plays from a book.
    pub(crate) fn consult(
        &mut self,
        book: &Book,
        position: &Position,
        limits: &Limits,
    ) -> Result<Option<Report>, EngineError> {
        let choice = book.choose(position, &mut Rng::with_seed(self.seed() ^ position.key()));
        let is_allowed = |square| limits.moves.is_empty() || limits.moves.contains(&square);
        let Some(choice) = choice.filter(|own| self.is_full_strength() && is_allowed(own.square))
        else {
            return Ok(None);
        };
        let line = Line::new(choice.score, choice.pv, &*self.evaluator()?, position);
        Ok(Some(Report { lines: vec![line], ..Report::default() }))
    }
}
