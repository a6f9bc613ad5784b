//! Text as the tokens of the PGN standard, in one pass, with room for what people paste.
//!
//! Lines go in one at a time, and a comment, a tag or a variation may run on from one to the next.
//! Brackets and quotes that are not PGN's only separate.

use super::{MAX_GAME_BYTES, Problem, Token, foreign, token};
use crate::game::Outcome;

/// No list that a program prints has more brackets open at once.
const MAX_BRACKETS: u32 = 8;

/// How much of a tag has been read, since its `[`.
#[derive(Default)]
enum PartTag {
    #[default]
    None,
    Opened,
    Named(String),
    Valued(String, String),
}

#[derive(Default)]
pub(crate) struct Lexer {
    /// The text may have come through a shell, which eats the quotes of tags.
    is_pasted: bool,
    tokens: Vec<Token>,
    /// The text so far of a comment in braces.
    comment: Option<String>,
    tag: PartTag,
    has_tags: bool,
    /// Whether this game or an earlier one has tags, which makes the whole text PGN.
    is_pgn: bool,
    /// Without tags or move numbers, round brackets are just how some lists are printed.
    has_numbers: bool,
    variations: u32,
    in_coordinates: bool,
    brackets: u32,
}

impl Lexer {
    pub fn for_pasted_text() -> Self {
        Self { is_pasted: true, ..Self::default() }
    }

    /// Whether something has begun that a later line must end.
    #[cfg(feature = "page")]
    pub const fn is_open(&self) -> bool {
        self.comment.is_some() || self.variations > 0 || !matches!(self.tag, PartTag::None)
    }

    /// Forgets the game so far, and says what it left open.
    pub fn end_game(&mut self) -> Option<Token> {
        let fault = self.unclosed();
        *self = Self { is_pasted: self.is_pasted, is_pgn: self.is_pgn, ..Self::default() };
        fault
    }

    fn unclosed(&self) -> Option<Token> {
        let what = match self {
            Self { comment: Some(_), .. } => "comment",
            Self { tag: PartTag::Valued(..), .. } => "tag",
            Self { variations: 1.., .. } => "variation",
            Self { tag: PartTag::Opened | PartTag::Named(_), .. } => "bracket",
            Self { brackets: 1.., .. } if self.has_tags || self.has_numbers => "bracket",
            _ => return None,
        };
        Some(not_closed(what))
    }

    /// The tokens that end in `line`.
    pub fn line(&mut self, line: &str) -> Vec<Token> {
        match &mut self.comment {
            Some(comment) if comment.len() < MAX_GAME_BYTES => comment.push('\n'),
            None if line.starts_with('%') => return Vec::new(),
            _ => {}
        }
        let is_number_end = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1] == b'.';
        self.has_numbers |= line.as_bytes().windows(2).any(is_number_end);
        let mut rest = line;
        while !rest.is_empty() {
            let before = line[..line.len() - rest.len()].chars().next_back();
            rest = self.step(rest, before);
            if self.comment.is_none() {
                rest = rest.strip_prefix(' ').unwrap_or(rest);
            }
        }
        std::mem::take(&mut self.tokens)
    }

    /// Reads something from the front of `text`, which follows the character `before`.
    fn step<'a>(&mut self, text: &'a str, before: Option<char>) -> &'a str {
        if let Some(comment) = self.comment.take() {
            return self.step_in_comment(comment, text);
        }
        let mut chars = text.chars();
        let (Some(first), rest) = (chars.next(), chars.as_str()) else { return "" };
        let follows_space = before.is_none_or(char::is_whitespace);
        match first {
            '{' => self.comment = Some(String::new()),
            '#' if rest.starts_with("v=") => return self.word(text),
            // In one position, it would cut off the moves after it unseen.
            '#' if follows_space && self.is_pasted && before.is_some() => {
                self.tokens.push(Token::Bad(Problem::Comment));
            }
            '#' if follows_space => return "",
            ';' if self.semicolon_is_comment(rest, before) => {
                self.push_comment(rest.into());
                return "";
            }
            _ if first.is_whitespace() || is_invisible(first) => {}
            _ if !matches!(self.tag, PartTag::None) => return self.step_in_tag(text),
            '[' => self.tag = PartTag::Opened,
            ']' => self.brackets = self.brackets.saturating_sub(1),
            '(' => self.open_round_bracket(rest),
            ')' => self.close_round_bracket(),
            '*' => self.tokens.push(Token::Result(None)),
            // `½-½`, in an encoding that is not UTF-8.
            '\u{fffd}' if rest.starts_with("-\u{fffd}") => {
                self.tokens.push(Token::Result(Some(Outcome::Draw)));
                return &rest[1..];
            }
            _ if ends_word(first) => {}
            _ => return self.word(text),
        }
        rest
    }

    fn step_in_comment<'a>(&mut self, mut comment: String, text: &'a str) -> &'a str {
        let end = text.split_once('}');
        if comment.len() < MAX_GAME_BYTES {
            comment.push_str(end.map_or(text, |(last, _)| last));
        }
        match end {
            Some(_) => self.push_comment(comment),
            None => self.comment = Some(comment),
        }
        end.map_or("", |(_, rest)| rest)
    }

    fn push_comment(&mut self, comment: String) {
        match comment.trim() {
            "" => {}
            text if text.len() == comment.len() => self.tokens.push(Token::Comment(comment)),
            text => self.tokens.push(Token::Comment(text.into())),
        }
    }

    /// In PGN it always is. Elsewhere it may separate moves, as in a spreadsheet's export.
    fn semicolon_is_comment(&self, rest: &str, before: Option<char>) -> bool {
        if self.is_pgn || !matches!(self.tag, PartTag::None) {
            return true;
        }
        let may_be = before.is_none_or(|before| self.has_numbers && before.is_whitespace());
        // The first few words tell, and looking no further keeps this linear.
        let start: String = rest.chars().take(40).filter_map(plain).collect();
        let mut words = start.split(ends_word).filter(|word| !word.is_empty()).take(3);
        may_be
            && words.any(|word| word.len() > 1 && !word.contains(|c: char| c.is_ascii_digit()))
            && !start.contains(['/', '@'])
            && !start.contains("startpos")
    }

    fn open_round_bracket(&mut self, rest: &str) {
        let is_digit_or_gap = |c: char| c.is_ascii_digit() || c == ',' || c == ' ';
        self.in_coordinates = rest.trim_start_matches(is_digit_or_gap).starts_with(')');
        if !self.in_coordinates && (self.has_tags || self.has_numbers) {
            self.variations += 1;
            self.tokens.push(Token::Open);
        }
    }

    fn close_round_bracket(&mut self) {
        if !std::mem::take(&mut self.in_coordinates) && self.variations > 0 {
            self.variations -= 1;
            self.tokens.push(Token::Close);
        }
    }

    /// Reads the next part of a tag, or finds that its bracket began something else.
    fn step_in_tag<'a>(&mut self, text: &'a str) -> &'a str {
        let is_symbol = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (symbol, after_symbol) =
            text.split_at(text.find(|c| !is_symbol(c)).unwrap_or(text.len()));
        match std::mem::take(&mut self.tag) {
            PartTag::Opened if is_tag_name(symbol) => {
                self.tag = PartTag::Named(symbol.into());
                return after_symbol;
            }
            PartTag::Named(name) if text.starts_with(['"', '\u{201c}', '\u{201e}']) => {
                let Some((value, rest)) = string(text) else { return self.fail_line("tag") };
                self.tag = PartTag::Valued(name, value);
                return rest;
            }
            PartTag::Named(name)
                if self.is_pasted && name.len() > 2 && !text.starts_with([']', ',']) =>
            {
                let Some((value, rest)) = text.split_once(']') else {
                    return self.fail_line("tag");
                };
                self.push_tag(name, value.trim().into());
                return rest;
            }
            PartTag::Named(name) => self.push_pieces(&name.to_ascii_lowercase()),
            PartTag::Valued(name, value) => {
                let Some(rest) = text.strip_prefix(']') else { return self.fail_line("tag") };
                self.push_tag(name, value);
                return rest;
            }
            PartTag::Opened | PartTag::None => {}
        }
        self.brackets += 1;
        if self.brackets > MAX_BRACKETS { self.fail_line("bracket") } else { text }
    }

    /// Gives up on the rest of a line in which `what` is not closed.
    fn fail_line(&mut self, what: &str) -> &'static str {
        self.tokens.push(not_closed(what));
        ""
    }

    fn push_tag(&mut self, name: String, value: String) {
        if self.variations > 0 {
            self.variations = 0;
            self.tokens.push(not_closed("variation"));
        }
        self.has_tags = true;
        self.is_pgn = true;
        self.tokens.push(Token::Tag { name, value });
    }

    fn word<'a>(&mut self, text: &'a str) -> &'a str {
        if let Some((word, rest)) = split_usual_word(text) {
            if word.starts_with(|c: char| c.is_ascii_lowercase()) {
                self.tokens.push(Token::Word(word.into()));
            } else {
                self.push_pieces(word);
            }
            return rest;
        }
        let has_semicolons = foreign::begins_ultimattt(text);
        let is_end = |c: char| ends_word(c) && !(has_semicolons && c == ';');
        let (word, rest) = text.split_at(text.find(is_end).unwrap_or(text.len()));
        if is_link(word) {
            let (link, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
            self.tokens.push(Token::Link(link.into()));
            if link.matches(')').count() > link.matches('(').count() {
                self.close_round_bracket();
            }
            return rest;
        }
        let word: String = word.trim_end_matches(';').chars().filter_map(plain).collect();
        let is_board = word.matches('/').count() >= 2 && !word.ends_with("1/2-1/2");
        if is_board || word.contains('=') {
            self.tokens.push(Token::Word(word));
        } else {
            self.push_pieces(&word);
        }
        rest
    }

    /// Takes apart a run without spaces, such as `12...e5?!$2`.
    fn push_pieces(&mut self, mut text: &str) {
        const JUDGEMENTS: [char; 4] = ['!', '?', '+', '#'];
        loop {
            text = text.trim_start_matches(['.', '+', '#']);
            let Some(first) = text.chars().next() else { return };
            let after_glyph = text.strip_prefix('$').map(without_digits);
            let after_digits = without_digits(text);
            let is_decimal = matches!(text.as_bytes(), [_, b'.', b'0'..=b'9']);
            if let Some((glyph, rest)) = token::strip_judgement(text) {
                self.tokens.push(Token::Glyph(glyph));
                text = rest;
            } else if let Some(rest) = after_glyph.filter(|rest| rest.len() + 1 < text.len()) {
                self.tokens.extend(text[1..text.len() - rest.len()].parse().map(Token::Glyph));
                text = rest;
            } else if after_digits.starts_with('.') && !is_decimal {
                let number = text[..text.len() - after_digits.len()].parse().unwrap_or(u32::MAX);
                self.tokens
                    .push(Token::Number { number, is_second: after_digits.starts_with("..") });
                text = after_digits;
            } else {
                let tail = &text[first.len_utf8()..];
                let rest = tail.trim_start_matches(|c| c != '$' && !JUDGEMENTS.contains(&c));
                let word = text[..text.len() - rest.len()].trim_end_matches('.');
                self.tokens.push(match token::outcome(word) {
                    None => Token::Word(word.into()),
                    outcome => Token::Result(outcome),
                });
                text = rest;
            }
        }
    }
}

fn not_closed(what: &str) -> Token {
    Token::Bad(Problem::Malformed("PGN", format!("a {what} is not closed")))
}

/// Most words are a square or a move number and no more, and need no cleaning.
fn split_usual_word(text: &str) -> Option<(&str, &str)> {
    let end = text.bytes().take(6).position(|byte| byte == b' ').unwrap_or(text.len());
    let (word, rest) = text.split_at(end);
    let is_number =
        |word: &[u8]| word.len() < 6 && word.iter().all(|byte| b"0123456789.".contains(byte));
    let is_square = matches!(word.as_bytes(), [b'a'..=b'i', b'1'..=b'9']);
    (is_square || is_number(word.as_bytes())).then_some((word, rest))
}

fn is_link(word: &str) -> bool {
    let has_fields = word.split_once(['?', '#']).is_some_and(|(_, fields)| fields.contains('='));
    has_fields || word.contains("://") || word.starts_with("www.")
}

fn without_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}

/// Whether a symbol could name a tag. A square, or uttt.ai's actions, cannot.
fn is_tag_name(symbol: &str) -> bool {
    let is_move = matches!(
        symbol.to_ascii_lowercase().as_bytes(),
        [b'a'..=b'i' | b'x' | b'o', b'0'..=b'9', ..]
    );
    symbol.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_move && symbol != "startpos"
}

/// The string at the start of `text`, and what follows it. Some programs do not escape quotes, so
/// one ends the string only if nothing more of a value comes after it.
fn string(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let is_curly = chars.next() != Some('"');
    let mut value = String::new();
    loop {
        let next = chars.next()?;
        let rest = chars.as_str();
        let is_quote = next == '"' || is_curly && matches!(next, '\u{201c}' | '\u{201d}');
        if is_quote && rest.trim_start().chars().next().is_none_or(|c| "]{;".contains(c)) {
            return Some((value, rest));
        }
        let is_escape = next == '\\' && rest.starts_with(['\\', '"']);
        value.push(if is_escape { chars.next()? } else { next });
    }
}

const fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

/// Whether `c` only stands between words: a space, a quote, or a byte that did not decode.
pub(crate) fn is_separator(c: char) -> bool {
    let is_quote = matches!(c, '"' | '\'' | '`' | '\u{2018}'..='\u{201f}' | '«' | '»');
    c.is_whitespace() || is_quote || matches!(c, ',' | ';' | '\u{fffd}')
}

pub(crate) fn ends_word(c: char) -> bool {
    is_separator(c) || matches!(c, '[' | ']' | '(' | ')' | '{' | '*')
}

/// A character of a word in lower case, without what a word processor has done to it.
pub(crate) fn plain(c: char) -> Option<char> {
    match c {
        _ if is_invisible(c) => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{2026}' => Some('.'),
        _ => Some(c.to_ascii_lowercase()),
    }
}
