//! Portable Game Notation, with X as White.

use std::fmt::Write;

use super::{ParseError, Problem, numbered};
use crate::game::{Game, Mark, Outcome, Rules};

/// The tags that matter here.
#[derive(Default)]
pub(super) struct Tags {
    /// Whether there was any tag at all.
    pub any: bool,
    pub fen: Option<String>,
    pub rules: Option<Rules>,
    pub players: [Option<String>; 2],
}

pub(super) fn is_result(word: &str) -> bool {
    matches!(word, "1-0" | "0-1" | "1/2-1/2" | "½-½" | "*")
}

/// Whether `text` opens with a tag such as `[Event "..."]`, even one whose quotes a shell ate.
pub(super) fn starts_with_tag(text: &str) -> bool {
    let name = text.strip_prefix('[').and_then(|rest| rest.split_once(' ')).map(|(name, _)| name);
    name.is_some_and(|name| {
        name.len() > 2
            && name.bytes().take(2).all(|b| b.is_ascii_alphabetic())
            && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
    })
}

/// Separates the tags from the moves, and drops comments and variations.
pub(super) fn split(text: &str) -> Result<(Tags, String), ParseError> {
    let unclosed = |what: &str| Problem::Malformed("PGN", format!("a {what} is not closed"));
    let (mut tags, mut body) = (Tags::default(), String::with_capacity(text.len()));
    let (mut rest, mut variations) = (text, 0);
    // Without move numbers or tags, round brackets are just how some lists are printed.
    let is_numbered =
        text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'.');
    while let Some(next) = rest.chars().next() {
        let length = match next {
            '[' if starts_with_tag(rest) => {
                let end = tag_end(rest).ok_or_else(|| unclosed("tag"))?;
                tags.note(&rest[1..end])?;

                end + 1
            }
            '{' => rest.find('}').ok_or_else(|| unclosed("comment"))? + 1,
            ';' if tags.any => rest.find('\n').unwrap_or(rest.len()),
            _ => next.len_utf8(),
        };
        // Brackets around bare digits are coordinates, not a variation.
        variations +=
            u32::from(next == '(' && (is_numbered || tags.any) && !is_coordinates(&rest[1..]));
        let silent = variations > 0 || length > next.len_utf8() || "[]()".contains(next);
        body.push(if silent { ' ' } else { next });
        variations = variations.saturating_sub(u32::from(next == ')'));
        rest = &rest[length..];
    }
    if variations > 0 { Err(unclosed("variation").into()) } else { Ok((tags, body)) }
}

fn is_coordinates(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',' || c == ' ').starts_with(')')
}

/// Where the bracket is that closes the tag at the start of `text`.
fn tag_end(text: &str) -> Option<usize> {
    let (mut quoted, mut escaped) = (false, false);
    text.find(|c| {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        c == ']' && !quoted
    })
}

impl Tags {
    fn note(&mut self, tag: &str) -> Result<(), ParseError> {
        let (name, value) = tag.split_once(' ').unwrap_or((tag, ""));
        let rules = || value.trim_matches(|c: char| !c.is_alphabetic()).parse();
        match name.to_ascii_lowercase().as_str() {
            "white" => self.players[0] = Some(unquote(value)),
            "black" => self.players[1] = Some(unquote(value)),
            "fen" => self.fen = Some(value.into()),
            "rules" => self.rules = Some(rules()?),
            // Other programs put the name of the game here.
            "variant" => self.rules = self.rules.or(rules().ok()),
            _ => {}
        }
        self.any = true;
        Ok(())
    }
}

fn unquote(value: &str) -> String {
    let value = value.trim();
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
    inner.split(r"\\").map(|part| part.replace(r#"\""#, "\"")).collect::<Vec<_>>().join("\\")
}

/// A whole game: `tags`, then those that the game itself implies, then the moves, each followed by
/// whatever `comment` gives for its ply.
pub(crate) fn write(
    game: &Game,
    outcome: Outcome,
    tags: &[(&str, &str)],
    comment: impl Fn(usize) -> Option<String>,
) -> String {
    let result = match outcome {
        Outcome::Win(Mark::X) => "1-0",
        Outcome::Win(Mark::O) => "0-1",
        Outcome::Draw => "1/2-1/2",
    };
    let fen = game.start().to_string();
    let implied =
        [("Result", result), ("Rules", game.start().rules().name()), ("SetUp", "1"), ("FEN", &fen)];
    let mut text = String::new();
    for (name, value) in tags.iter().chain(&implied[..if game.is_from_start() { 2 } else { 4 }]) {
        let value = value.replace('\\', r"\\").replace('"', r#"\""#).replace(char::is_control, " ");
        let _ = writeln!(text, "[{name} \"{value}\"]");
    }

    let moves = game.turns().enumerate().flat_map(|(ply, (position, square))| {
        let is_numbered = ply == 0 || position.side_to_move() == Mark::X;
        let word = if is_numbered { numbered(&position, square) } else { square.to_string() };
        [Some(word), comment(ply).map(|comment| format!("{{{comment}}}"))]
    });
    let mut column = usize::MAX;
    for word in moves.flatten().chain([result.into()]) {
        let fits = column.saturating_add(word.len()) < 79;
        column = if fits { column + 1 + word.len() } else { word.len() };
        text.extend([if fits { " " } else { "\n" }, &word]);
    }
    text + "\n"
}
