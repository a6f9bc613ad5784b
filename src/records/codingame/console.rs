//! The console of CodinGame's editor, as it is pasted: each turn's output follows a heading.

use super::{forfeit, record, tells_of_timeout};
use crate::{
    game::Rules,
    notation::{ParseError, Problem},
    records::{Reason, Record},
};

/// In each of the site's two languages: the heading of a bot's output,
const OUTPUT: [&str; 2] = ["Standard Output Stream:", "Sortie standard :"];
/// of what it writes to debug,
const ERRORS: [&str; 2] = ["Standard Error Stream:", "Sortie d'erreur :"];
/// and those of the referee's words.
const REFEREE: [&str; 5] = [
    "Game information:",
    "Game Information:",
    "Game Summary:",
    "Informations :",
    "Résumé du jeu :",
];

/// French puts one of these before a colon.
const FIXED_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

/// Whether `text` has a line that begins with one of the console's headings, and is not PGN.
pub(in crate::records) fn is_console(text: &str) -> bool {
    let is_heading = |line: &str| {
        let line = line.trim_start_matches(|c: char| !c.is_alphabetic()).replace(FIXED_SPACES, " ");
        OUTPUT.iter().chain(&ERRORS).any(|heading| line.starts_with(heading))
    };
    !text.trim_start().starts_with("[Event") && text.lines().any(is_heading)
}

/// The text that follows each of `headings` in `text`, up to the next heading of any kind.
fn sections<'a>(text: &'a str, headings: &[&str]) -> Vec<&'a str> {
    let all = OUTPUT.iter().chain(&ERRORS).chain(&REFEREE);
    let mut found: Vec<(usize, &str)> =
        all.flat_map(|heading| text.match_indices(heading)).collect();
    found.sort_unstable();
    let ends = found.iter().skip(1).map(|&(start, _)| start).chain([text.len()]);
    let wanted = found.iter().zip(ends).filter(|((_, heading), _)| headings.contains(heading));
    wanted.map(|((start, heading), end)| &text[start + heading.len()..end]).collect()
}

pub(in crate::records) fn read(text: &str, rules: Option<Rules>) -> Result<Record, ParseError> {
    let text = &text.replace(FIXED_SPACES, " ");
    let is_margin = |c: char| c.is_whitespace() || c == '>';
    let sections = |headings| sections(text, headings);
    let mut outputs: Vec<&str> =
        sections(&OUTPUT).iter().map(|output| output.trim_start_matches(is_margin)).collect();
    outputs.pop_if(|last| last.is_empty());
    if outputs.is_empty() {
        return Err(
            Problem::Malformed("CodinGame console", "no bot prints a move in it".into()).into()
        );
    }
    let mut record = record(&outputs, rules)?;
    if sections(&REFEREE).into_iter().rev().take(2).any(tells_of_timeout) {
        forfeit(&mut record, Reason::Time);
    }
    Ok(record)
}
