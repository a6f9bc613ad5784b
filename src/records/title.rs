//! Telling a heading at the top of a file from a position, rightly written or not.

use crate::notation::{Notation, Token, lexer::Lexer};

/// Whether `line` has a word of prose, and nothing that could be meant as a move or a position.
pub(super) fn is_title(line: &str, notation: Notation) -> bool {
    let mut lexer = Lexer::default();
    let tokens = lexer.line(line);
    let words = || tokens.iter().filter_map(Token::word);
    let is_pgn =
        |token: &Token| matches!(token, Token::Tag { .. } | Token::Link(_) | Token::Bad(_));
    let is_prose = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let is_played = |word: &str| match word.as_bytes() {
        [b'a'..=b'i' | b'x' | b'o', b'0'..=b'9', ..] | [b'x' | b'o'] | b"startpos" => true,
        [b'x' | b'o', b'a'..=b'c', b'1'..=b'3'] => true,
        _ => word.matches('/').count() > 2,
    };
    let is_digits = notation != Notation::Names && line.starts_with(|c: char| c.is_ascii_digit());
    !lexer.is_open()
        && !is_digits
        && !tokens.iter().any(is_pgn)
        && words().any(is_prose)
        && !words().any(is_played)
}
