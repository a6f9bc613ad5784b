//! Readers that take one form each, and guess nothing.

use std::str::FromStr;

use super::{ParseError, Problem, excerpt, fen};
use crate::game::{Game, Position, Rules, Square};

impl Position {
    /// Reads the four fields of a FEN, as `to_string` writes them, and nothing else.
    ///
    /// ```
    /// use ninefold::{Position, Rules};
    ///
    /// let fen = "9/9/9/9/4x4/9/9/9/9 o 1 e5";
    /// assert_eq!(Position::from_fen(fen, Rules::Standard)?.to_string(), fen);
    /// assert!(Position::from_fen("e5", Rules::Standard).is_err());
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn from_fen(text: &str, rules: Rules) -> Result<Self, ParseError> {
        let mut fields = text.split_ascii_whitespace();
        let rows = fields.next().unwrap_or_default();
        let position = fen::read(rows, &mut fields, Some(rules))?;
        match fields.next() {
            Some(extra) => {
                Err(Problem::Malformed("FEN", format!("{} follows it", excerpt(extra))).into())
            }
            None => Ok(position),
        }
    }
}

impl Game {
    /// Plays `moves` from `start`. Each must be the name of a square, and nothing else.
    ///
    /// ```
    /// use ninefold::{Game, Position};
    ///
    /// assert!(Game::from_moves(Position::default(), ["e5", "d6"]).is_ok());
    /// let error = Game::from_moves(Position::default(), ["e5", "d6!"]).unwrap_err();
    /// assert_eq!(error.move_number(), Some(2));
    /// ```
    pub fn from_moves(
        start: Position,
        moves: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, ParseError> {
        let mut game = Self::new(start);
        for name in moves {
            let square = name.as_ref().parse::<Square>();
            let played = square.and_then(|square| Ok(game.play(square).map_err(Problem::from)?));
            played.map_err(|error| error.after(&game))?;
        }
        Ok(game)
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let square = match text.as_bytes() {
            [file, rank] => {
                Self::at(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'))
            }
            _ => None,
        };
        square.ok_or_else(|| Problem::not_a_square(text).into())
    }
}

impl FromStr for Rules {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let named = Self::ALL.into_iter().find(|rules| rules.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Problem::UnknownRules(excerpt(text)).into())
    }
}
