//! Text to and from squares, moves and positions. Whole games are in `records`.
//!
//! There are two ways in. `strict.rs` takes exactly what Ninefold writes. For what people paste,
//! `lexer.rs` makes tokens, and `start.rs` and `moves.rs` work out which form those have.

#[cfg(feature = "page")]
pub(crate) mod diagram;
mod error;
mod fen;
pub(crate) mod foreign;
#[cfg(feature = "page")]
mod form;
pub(crate) mod lexer;
pub(crate) mod moves;
mod squares;
pub(crate) mod start;
mod strict;
pub(crate) mod token;

pub use error::{ParseError, ParseErrorKind};
pub(crate) use error::{Problem, excerpt, printable};
#[cfg(feature = "page")]
pub(crate) use form::Form;
use lexer::Lexer;
pub(crate) use squares::{Notation, from_row_col, move_number};
#[cfg(feature = "page")]
pub(crate) use squares::{join, row_col};
pub(crate) use token::{Token, result};

use crate::game::Rules;
#[cfg(feature = "page")]
use crate::game::{Position, Square};

/// The most text that one game in a file may have.
pub(crate) const MAX_GAME_BYTES: usize = 1 << 20;

/// What a reader has been told, beyond the text itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    /// Without this the text decides: by naming its rules, or by a FEN of three rows.
    pub rules: Option<Rules>,
    /// The rules where nothing decides.
    pub usual_rules: Rules,
    pub notation: Notation,
    /// Variations are read too, and must be legal.
    pub keeps_variations: bool,
}

impl Dialect {
    /// Whatever is written in CodinGame's notation is under its rules, unless it says otherwise.
    #[cfg(feature = "page")]
    pub fn new(rules: Option<Rules>, notation: Notation) -> Self {
        let usual_rules =
            if notation == Notation::Codingame { Rules::Codingame } else { Rules::default() };
        Self { rules, usual_rules, notation, keeps_variations: false }
    }
}

impl Notation {
    /// Reads one move for `position`, as a person would type it, and checks that it is legal.
    #[cfg(feature = "page")]
    pub fn read_move(self, text: &str, position: &Position) -> Result<Square, ParseError> {
        let tokens = tokens(text);
        let words: Vec<&str> = tokens.iter().filter_map(Token::word).collect();
        let game = moves::read(*position, &words, self, drop)?;
        match (game.moves(), game.start().side_to_move()) {
            (&[_], side) if side != position.side_to_move() => Err(Problem::WrongMark(side).into()),
            (&[square], _) => Ok(square),
            _ => Err(Problem::NotOneMove(excerpt(text)).into()),
        }
    }
}

/// The tokens of a text that was typed or pasted.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut lexer = Lexer::for_pasted_text();
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut tokens: Vec<Token> = lines.flat_map(|line| lexer.line(line.trim())).collect();
    tokens.extend(lexer.end_game());
    tokens
}
