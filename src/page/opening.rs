//! The explorer's two sources: a book, and the user's own games.

use serde::Serialize;

use super::reply::LineReply;
use crate::{
    book::{Book, BookMove},
    eval::Evaluator,
    game::{Position, Square, Symmetry},
    search::Line,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Opening {
    /// The size of the book, or 0 if there is none for these rules.
    positions: u64,
    /// The rules of the user's own book, if there is one.
    own_rules: Option<&'static str>,
    /// Best first.
    moves: Vec<OpeningMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct OpeningMove {
    line: LineReply,
    /// How many have been searched under it.
    positions: u32,
    /// Whether it is an image of an earlier one.
    is_mirror: bool,
}

impl Opening {
    pub fn new(
        book: Option<&Book>,
        own_book: Option<&Book>,
        position: &Position,
        evaluator: &Evaluator,
    ) -> Self {
        let book = own_book.filter(|own| own.rules() == position.rules()).or(book);
        let mut seen = Vec::new();
        let describe = |BookMove { square, score, positions, pv }| {
            let first = first_image(position, square);
            let is_mirror = seen.contains(&first);
            seen.push(first);
            let line = LineReply::new(&Line::new(score, pv, evaluator, position));
            OpeningMove { line, positions, is_mirror }
        };
        Self {
            positions: book.map_or(0, Book::len),
            own_rules: own_book.map(|own| own.rules().name()),
            moves: book.iter().flat_map(|book| book.moves(position)).map(describe).collect(),
        }
    }
}

/// The one that stands for all the moves that are the same as `square` by symmetry.
fn first_image(position: &Position, square: Square) -> Square {
    let images = position.own_symmetries().map(|own| own.square(square, position.rules()));
    images.min().unwrap_or(square)
}

/// For each of `lines`, its last move as a move in `position`, if it is played in an image of that.
pub(super) fn follow(position: &Position, lines: &[String]) -> Vec<Option<usize>> {
    let rules = position.rules();
    let images = Symmetry::ALL.map(|symmetry| (position.transformed(symmetry), symmetry.inverse()));
    // The image that stands for a move is the one that was first played, as the user knows it.
    let mut spellings = [None; 81];
    let mut last_move = |line: &str| {
        let squares = line.bytes().map(|letter| Square::new(letter.checked_sub(b'(')?));
        let squares: Vec<Square> = squares.collect::<Option<_>>()?;
        let (&last, before) = squares.split_last()?;
        let reached = before.iter().try_fold(Position::new(rules), |own, &square| own.play(square));
        let reached = reached.ok().filter(|own| own.is_legal(last))?;
        let (_, back) = images.iter().find(|(image, _)| *image == reached)?;
        let square = back.square(last, rules);
        Some(spellings[first_image(position, square).index()].get_or_insert(square).index())
    };
    lines.iter().map(|line| last_move(line)).collect()
}
