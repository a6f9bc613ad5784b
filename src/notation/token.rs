//! The pieces that the lexer cuts text into.

use super::{Problem, moves::RESULT};
use crate::game::{Mark, Outcome};

/// The marks that may follow a move, each with its glyph. None begins one that comes later.
const JUDGEMENTS: [(&str, u16); 6] =
    [("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2)];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token {
    Tag {
        name: String,
        value: String,
    },
    /// `12.`, or `12...` before a move of the second player.
    Number {
        number: u32,
        is_second: bool,
    },
    /// A move, a position or a part of one, in lower case.
    Word(String),
    /// A web address, with any punctuation that touches it.
    Link(String),
    /// `None` is `*`.
    Result(Option<Outcome>),
    Comment(String),
    /// A numeric annotation glyph: `$2`, or a mark that stands for one, such as `?`.
    Glyph(u16),
    /// The start of a variation.
    Open,
    Close,
    Bad(Problem),
}

impl Token {
    /// Whether it only says something about a game.
    #[cfg(feature = "page")]
    pub const fn is_annotation(&self) -> bool {
        matches!(self, Self::Comment(_) | Self::Glyph(_))
    }

    /// What it adds to a list of moves.
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Result(_) => Some(RESULT),
            _ => None,
        }
    }
}

/// The glyph of the mark that begins `text`, and what follows it.
pub(crate) fn strip_judgement(text: &str) -> Option<(u16, &str)> {
    JUDGEMENTS.into_iter().find_map(|(mark, glyph)| Some((glyph, text.strip_prefix(mark)?)))
}

/// A result as PGN writes it, with X as White.
pub(crate) const fn result(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win(Mark::X)) => "1-0",
        Some(Outcome::Win(Mark::O)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => RESULT,
    }
}

/// The outcome that `word` states, if it is a result other than `*`.
pub(crate) fn outcome(word: &str) -> Option<Outcome> {
    match word {
        "½-½" => Some(Outcome::Draw),
        _ => Outcome::ALL.into_iter().find(|&outcome| result(Some(outcome)) == word),
    }
}
