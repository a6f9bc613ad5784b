//! Telling a heading at the top of a file from a position, rightly written or not.

use super::{foreign, lexer};

/// Whether `line` has words, and none that could be meant as a move, a position or a part of PGN.
pub(super) fn is_title(line: &str) -> bool {
    let line = line.split(" #").next().unwrap_or(line);
    let may_be_tag =
        line.starts_with('[') && (line.contains(['"', '\u{201c}']) || !line.contains(']'));
    let is_pgn = may_be_tag || line.starts_with([';', '%', '#']) || line.contains('{');
    let line: String = line.chars().filter_map(lexer::plain).collect();
    line.contains(|c: char| c.is_alphabetic())
        && !is_pgn
        && !line.split(lexer::is_separator).any(looks_played)
}

fn looks_played(word: &str) -> bool {
    if foreign::is_link(word) {
        return true;
    }
    let word = word.trim_matches(|c: char| c.is_ascii_punctuation());
    let word = word.rsplit('.').next().unwrap_or(word);
    let is_move = matches!(
        word.as_bytes(),
        [b'a'..=b'i' | b'x' | b'o', b'0'..=b'9', ..]
            | [b'x' | b'o']
            | [b'x' | b'o', b'a'..=b'c', b'1'..=b'3']
    );
    let is_board = word.matches('/').count() >= 2 && !is_date(word);
    is_move
        || is_board
        || looks_like_square(word)
        || foreign::is_utttai_state(word)
        || word == "startpos"
}

/// Whether `word` is a letter and a digit, of which one is from another alphabet.
fn looks_like_square(word: &str) -> bool {
    let chars: Vec<char> = word.chars().take(3).collect();
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    !word.is_ascii() && matches!(chars[..], [file, rank] if has_case(file) && rank.is_numeric())
}

fn is_date(word: &str) -> bool {
    word.split('/').all(|part| part.parse::<u16>().is_ok())
        && word.split('/').any(|part| part.len() > 1)
}
