//! Text to and from positions and games.

mod error;
mod fen;
mod file;
pub(crate) mod foreign;
mod games;
mod lines;
mod moves;
pub(crate) mod pgn;

use std::str::FromStr;

pub use error::ParseError;
pub(crate) use error::{Problem, excerpt};
pub(crate) use file::{FileError, FileName, TextFile};
pub(crate) use games::GameReader;
pub(crate) use lines::{LineReader, MAX_LINE, TooLong};
pub(crate) use moves::{from_row_col, join, numbered, row_col};

use crate::game::{Game, Position, Rules, Square};

/// What the reader has been told, beyond the text itself.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    /// Without this the text decides: a PGN tag, or a FEN of three rows; else standard.
    pub rules: Option<Rules>,
    /// Pairs of digits are CodinGame's `row col`.
    pub row_col: bool,
}

impl From<Rules> for Dialect {
    fn from(rules: Rules) -> Self {
        Self { rules: Some(rules), row_col: false }
    }
}

/// A game that was read, with the names of X and O if its text gave them.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub game: Game,
    pub players: [Option<String>; 2],
}

impl Dialect {
    /// Reads a position or a game in any of the forms in `docs/analysis.md`.
    pub fn read(self, text: &str) -> Result<Entry, ParseError> {
        let (tags, body) = pgn::split(text)?;
        let body = tidy(&body);
        let rules = self.rules.or(tags.rules);
        let tagged_fen = tags.fen.as_deref().map(tidy).unwrap_or_default();
        let body = &foreign::unlink(&body);
        let is_filler = |word| {
            matches!(moves::strip_decoration(word), "" | "position" | "fen" | "moves")
                || pgn::is_result(word)
        };
        if !tags.any && words(body).all(is_filler) && words(&tidy(text)).next().is_some() {
            return Err(Problem::Nothing(excerpt(text)).into());
        }
        let mut words = words(&tagged_fen).chain(words(body)).peekable();
        while words.next_if(|word| matches!(*word, "position" | "fen" | "startpos")).is_some() {}

        let start = match words.next_if(|word| is_position(word)) {
            Some(word) if foreign::is_ultimattt(word) => foreign::read_ultimattt(word, rules)?,
            Some(word) if foreign::is_utttai_state(word) => foreign::read_utttai(word, rules)?,
            Some(rows) => fen::read(rows, &mut words, rules)?,
            None => Position::new(rules.unwrap_or_default()),
        };
        Ok(Entry { game: moves::read(start, words, self.row_col)?, players: tags.players })
    }

    /// Reads one move for `position`, as a person would type it, and checks that it is legal.
    pub fn read_move(self, text: &str, position: &Position) -> Result<Square, ParseError> {
        let game = moves::read(*position, words(&tidy(text)), self.row_col)?;
        match (game.moves(), game.start().side_to_move()) {
            (&[_], side) if side != position.side_to_move() => Err(Problem::WrongMark(side).into()),
            (&[square], _) => Ok(square),
            _ => Err(Problem::NotOneMove(excerpt(text)).into()),
        }
    }
}

/// Lower case, without the quotes and invisible characters that come along with a paste.
fn tidy(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => None,
        '"' | '\'' | '`' | '\u{2018}'..='\u{201f}' | '«' | '»' => Some(' '),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{2026}' => Some('.'),
        _ => Some(c.to_ascii_lowercase()),
    };
    text.chars().filter_map(plain).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',');
    // A semicolon separates words too, except inside ultimattt's notation.
    let split = |word| str::split(word, if foreign::is_ultimattt(word) { ' ' } else { ';' });
    words.map(|word| word.trim_matches(';')).flat_map(split).filter(|word| !word.is_empty())
}

/// Whether a word is meant as a whole board, rightly written or not.
fn is_position(word: &str) -> bool {
    word.contains('/') && !pgn::is_result(word) || foreign::is_utttai_state(word)
}

impl Position {
    /// Reads a position under `rules`: a FEN, a list of moves, a FEN and further moves, a PGN game,
    /// or the notation of uttt.ai or ultimattt. `str::parse` does the same under standard rules,
    /// unless the text names others.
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
        Ok(*Dialect::from(rules).read(text)?.game.position())
    }
}

impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(*Dialect::default().read(text)?.game.position())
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
        square.ok_or_else(|| Problem::NotASquare(excerpt(text)).into())
    }
}

impl FromStr for Rules {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let named = Self::ALL.into_iter().find(|rules| rules.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Problem::UnknownRules(excerpt(text)).into())
    }
}
