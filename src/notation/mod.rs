//! Text to and from positions and games.
//!
//! There are two ways in. `strict.rs` takes exactly what Ninefold writes. [`Dialect::read`] takes
//! what people paste: `lexer.rs` makes tokens of it, and `reader.rs` works out which form it has.

pub(crate) mod diagram;
mod error;
mod fen;
pub(crate) mod foreign;
mod form;
mod lexer;
mod moves;
pub(crate) mod pgn;
mod reader;
mod splitter;
mod squares;
mod strict;
mod title;
mod tree;
mod variations;

use std::str::FromStr;

pub use error::{ParseError, ParseErrorKind};
pub(crate) use error::{Problem, excerpt, printable};
pub(crate) use form::Form;
use lexer::{Lexer, Token};
pub(crate) use splitter::{Contents, Item, Splitter};
pub(crate) use squares::{Notation, from_row_col, join, move_number, row_col};
pub(crate) use tree::MoveTree;

use crate::game::{ByMark, Game, Position, Rules, Square};

/// The most text that one game in a file may have.
const MAX_GAME_BYTES: usize = 1 << 20;

/// What the reader has been told, beyond the text itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    /// Without this the text decides: a PGN tag, or a FEN of three rows.
    pub rules: Option<Rules>,
    /// The rules where nothing decides.
    pub usual_rules: Rules,
    pub notation: Notation,
    /// Variations are read too, and must be legal.
    pub keeps_variations: bool,
}

/// A game that was read, with the names of its players if its text gave them.
#[derive(Clone, Debug)]
pub(crate) struct NamedGame {
    pub game: Game,
    pub players: ByMark<Option<String>>,
    /// Each variation as a whole game, after any that it branches from, if they were asked for.
    pub variations: Vec<Game>,
}

impl Dialect {
    /// Reads a position or a game in any of the forms in `docs/analysis.md`.
    pub fn read(self, text: &str) -> Result<NamedGame, ParseError> {
        if let Some(game) = reader::read(self, &tokens(text))? {
            return Ok(game);
        }
        if !text.chars().filter_map(lexer::plain).all(lexer::is_separator) {
            return Err(Problem::Nothing(excerpt(text)).into());
        }
        let start = Position::new(self.rules.unwrap_or(self.usual_rules));
        Ok(NamedGame { game: Game::new(start), players: ByMark::default(), variations: Vec::new() })
    }
}

impl Notation {
    /// Reads one move for `position`, as a person would type it, and checks that it is legal.
    pub fn read_move(self, text: &str, position: &Position) -> Result<Square, ParseError> {
        let tokens = tokens(text);
        let game = moves::read(*position, &reader::words(tokens.iter())?, self)?;
        match (game.moves(), game.start().side_to_move()) {
            (&[_], side) if side != position.side_to_move() => Err(Problem::WrongMark(side).into()),
            (&[square], _) => Ok(square),
            _ => Err(Problem::NotOneMove(excerpt(text)).into()),
        }
    }
}

fn tokens(text: &str) -> Vec<Token> {
    let mut lexer = Lexer::for_pasted_text();
    let mut tokens: Vec<Token> =
        text.split(['\r', '\n']).flat_map(|line| lexer.line(line)).collect();
    tokens.extend(lexer.end_game());
    tokens
}

impl Game {
    /// Reads a game under `rules`, in any of the forms that [`Position::parse`] takes.
    ///
    /// ```
    /// use ninefold::{Game, Rules};
    ///
    /// let game = Game::parse("1. e5 {the centre} d6 (1... e4) 2. b8 *", Rules::Standard)?;
    /// assert_eq!(game.moves().len(), 3);
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn parse(text: &str, rules: Rules) -> Result<Self, ParseError> {
        Ok(Dialect { rules: Some(rules), ..Dialect::default() }.read(text)?.game)
    }
}

impl FromStr for Game {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(Dialect::default().read(text)?.game)
    }
}

impl Position {
    /// Reads a position under `rules`: a FEN, a list of moves, a FEN and further moves, a PGN game,
    /// or the notation of uttt.ai or ultimattt. `str::parse` does the same under standard rules,
    /// unless the text names others. For text that a program wrote, see [`Self::from_fen`].
    ///
    /// ```
    /// use ninefold::{Position, Rules};
    ///
    /// let position = Position::parse("1. e5 d6", Rules::Codingame)?;
    /// assert_eq!(position.to_string(), "9/9/9/3o5/4x4/9/9/9/9 x 2 d6");
    /// assert!(Position::parse("e5 a1", Rules::Codingame).is_err());
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn parse(text: &str, rules: Rules) -> Result<Self, ParseError> {
        Ok(*Game::parse(text, rules)?.position())
    }
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(*text.parse::<Game>()?.position())
    }
}
