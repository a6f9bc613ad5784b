//! Books and hints, as a binding can hand them on.

use std::{io, path::Path, sync::atomic::AtomicBool};

use fastrand::Rng;

use super::stored::{invalid, to_io};
use crate::{
    book::Book,
    engine::{Engine, EngineError},
    files,
    game::{Position, Rules, Square},
    notation::Notation,
    search::{Limits, Score},
};

/// One book from a file, or by default the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Books(Option<Book>);

impl Books {
    /// Reads a file that `ninefold book` wrote. A fault in what it holds is `InvalidData`.
    pub fn read(path: &Path) -> io::Result<Self> {
        files::book::read(path).map(|book| Self(Some(book))).map_err(to_io)
    }

    /// The rules of a book from a file.
    pub fn rules(&self) -> Option<Rules> {
        self.0.as_ref().map(Book::rules)
    }

    fn book_for(&self, position: &Position) -> io::Result<Book> {
        let book = self.0.clone().unwrap_or_else(|| Book::builtin(position.rules()));
        book.check_rules(position.rules()).map_err(|error| invalid(&error))?;
        Ok(book)
    }

    /// The line, the score and the searched positions of each move, best first.
    pub fn moves(&self, position: &Position) -> io::Result<Vec<(Vec<Square>, Score, u32)>> {
        let moves = self.book_for(position)?.moves(position);
        Ok(moves.into_iter().map(|own| (own.pv, own.score, own.positions)).collect())
    }

    /// A move to play, picked by `seed` among those that are as good as any.
    pub fn choose(&self, position: &Position, seed: u64) -> io::Result<Option<Square>> {
        let choice = self.book_for(position)?.choose(position, &mut Rng::with_seed(seed));
        Ok(choice.map(|own| own.square))
    }
}

/// The best move and the reasons for it, unless the game is over or the search was stopped.
pub fn hint(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    stop: &AtomicBool,
) -> Result<Option<(Square, Vec<String>)>, EngineError> {
    let hint = engine.hint(position, limits, Notation::Names, stop)?;
    Ok(hint.map(|hint| (hint.square, hint.reasons.into_iter().map(|own| own.text).collect())))
}
