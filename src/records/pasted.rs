//! One game or position from a text that was typed or pasted, in any of its forms.

use std::str::FromStr;

use super::{Reading, Record, codingame::console, pgn};
use crate::{
    game::{Game, Position, Rules},
    notation::{self, Dialect, ParseError, Problem, excerpt, lexer},
};

impl Reading {
    /// Reads any of the forms in `docs/games.md` that are text.
    pub fn of(text: &str, dialect: Dialect) -> Result<Self, ParseError> {
        if console::is_console(text) {
            return Ok(console::read(text, dialect.rules)?.into());
        }
        if let Some(reading) = pgn::read(dialect, &notation::tokens(text))? {
            return Ok(reading);
        }
        if !text.chars().filter_map(lexer::plain).all(lexer::is_separator) {
            return Err(Problem::Nothing(excerpt(text)).into());
        }
        let start = Position::new(dialect.rules.unwrap_or(dialect.usual_rules));
        Ok(Record::from(Game::new(start)).into())
    }
}

impl Record {
    /// Reads `text`, and logs what had to be assumed.
    pub(crate) fn read(text: &str, dialect: Dialect) -> Result<Self, ParseError> {
        let Reading { record, note } = Reading::of(text, dialect)?;
        note.inspect(|note| log::warn!("{note}"));
        Ok(record)
    }
}

impl FromStr for Record {
    type Err = ParseError;

    /// Reads any of the forms that [`Position::parse`] takes, under the rules that the text names.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text, Dialect { keeps_variations: true, ..Dialect::default() })
    }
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
        let dialect = Dialect { rules: Some(rules), ..Dialect::default() };
        Ok(Record::read(text, dialect)?.game().clone())
    }
}

impl FromStr for Game {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(Record::read(text, Dialect::default())?.game().clone())
    }
}

impl Position {
    /// Reads a position under `rules`: a FEN, a list of moves, a FEN and further moves, a PGN game,
    /// a link, or the notation of uttt.ai or ultimattt. `str::parse` does the same under standard
    /// rules, unless the text names others. For text that a program wrote, see [`Self::from_fen`].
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
        let dialect = Dialect { rules: Some(rules), ..Dialect::default() };
        Ok(Record::read(text, dialect)?.position())
    }
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(Record::read(text, Dialect::default())?.position())
    }
}
