//! The JSON of what a book knows.

use serde::Serialize;

use super::{names, proof_name};
use crate::{
    book::{Book, BookMove, repertoire::Answer},
    game::Position,
    notation::Notation,
    search::Value,
};

#[derive(Serialize)]
pub(crate) struct BookJson {
    fen: String,
    rules: &'static str,
    proven: Option<&'static str>,
    /// In the whole book.
    positions: u64,
    moves: Vec<BookMoveJson>,
}

impl BookJson {
    pub fn new(book: &Book, position: &Position) -> Self {
        Self {
            fen: position.to_string(),
            rules: position.rules().name(),
            proven: book.value(position).map(|value| Value::name(Some(value))),
            positions: book.len(),
            moves: book.moves(position).iter().map(BookMoveJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct BookMoveJson {
    r#move: String,
    score_cp: i32,
    proven: Option<&'static str>,
    positions: u32,
    pv: Vec<String>,
}

impl BookMoveJson {
    pub fn new(own: &BookMove) -> Self {
        Self {
            r#move: own.square.to_string(),
            score_cp: own.score.centipawns(),
            proven: proof_name(own.score),
            positions: own.positions,
            pv: names(&own.pv),
        }
    }
}

/// One line of a repertoire.
#[derive(Serialize)]
pub(crate) struct AnswerJson {
    fen: String,
    r#move: String,
    rules: &'static str,
    /// One way to the position, from where the repertoire starts.
    moves: Vec<String>,
    score_cp: i32,
    proven: Option<&'static str>,
}

impl AnswerJson {
    pub fn new(Answer { game, choice }: &Answer, notation: Notation) -> Self {
        let rules = game.start().rules();
        Self {
            fen: game.position().to_string(),
            r#move: notation.write(choice.square, rules),
            rules: rules.name(),
            moves: game.moves().iter().map(|&square| notation.write(square, rules)).collect(),
            score_cp: choice.score.centipawns(),
            proven: proof_name(choice.score),
        }
    }
}
