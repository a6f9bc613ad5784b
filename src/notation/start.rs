//! The position that a list of moves begins with, in whichever notation.

use super::{Dialect, Notation, ParseError, fen, foreign};
use crate::game::Position;

/// Whether a word is meant as a whole board, rightly written or not.
pub(crate) fn is_position(word: &str) -> bool {
    word.contains('/') || foreign::is_utttai_state(word)
}

/// The position at the start of the lower-case `words`, if there is one, and the words after it.
/// The name of a rule set may follow it.
pub(crate) fn read<'a, 'b>(
    words: &'a [&'b str],
    dialect: Dialect,
) -> Result<(Option<Position>, &'a [&'b str]), ParseError> {
    let Some((&first, rest)) = words.split_first().filter(|(first, _)| is_position(first)) else {
        return Ok((None, words));
    };
    let rules = dialect.rules;
    let (position, rest) = if foreign::begins_ultimattt(first) {
        (foreign::read_ultimattt(first, rules)?, rest)
    } else if foreign::is_utttai_state(first) {
        (foreign::read_utttai(first, rules)?, rest)
    } else if first.contains('.') && dialect.notation == Notation::BoardCell {
        let (fields, rest) = words.split_at(words.len().min(3));
        (foreign::read_uttt_org(fields, rules)?, rest)
    } else {
        let (fields, rest) = rest.split_at(rest.len().min(3));
        (fen::read(first, &mut fields.iter().copied(), rules)?, rest)
    };
    let named = rest.first().and_then(|word| word.parse().ok());
    let rules = rules.or(named).unwrap_or(dialect.usual_rules);
    let position = position.with_rules(rules).unwrap_or(position);
    Ok((Some(position), &rest[usize::from(named.is_some())..]))
}
