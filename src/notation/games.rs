//! Telling where each game in a file begins and ends.

use std::fmt::Display;

use super::{
    Dialect, Entry, FileError, MAX_LINE, TextFile, TooLong, excerpt, is_position, pgn, tidy, words,
};

/// The games in a file, as a stream: one to a line in any form, or over several if it has tags or
/// move numbers.
pub(crate) struct GameReader {
    file: TextFile,
    dialect: Dialect,
    may_have_title: bool,
    is_empty: bool,
    /// Where the latest game began.
    line: usize,
}

impl GameReader {
    pub fn new(file: TextFile, dialect: Dialect) -> Self {
        Self { file, dialect, may_have_title: true, is_empty: true, line: 0 }
    }

    /// A fault of the latest game that was read.
    pub fn blame(&self, cause: impl Display) -> FileError {
        self.file.name.error_at(self.line, cause)
    }

    /// The next line, if it is sound and `wanted`.
    fn line_if(&mut self, wanted: impl Fn(&str) -> bool) -> Option<String> {
        matches!(self.file.peek(), Some(Ok((_, line))) if wanted(line))
            .then(|| self.file.next())??
            .ok()
            .map(|(_, line)| line)
    }

    /// Adds to a first tag the rest of its game: up to the result, or the next game's tags.
    fn gather_pgn(&mut self, mut text: String) -> Result<String, TooLong> {
        let mut in_tags = text.ends_with(']');
        let mut in_comment = !in_tags && leaves_comment_open(&text, false);
        while in_comment || !ends_with_result(&text) {
            let Some(line) = self.line_if(|line| in_tags || !is_tag_line(line)) else {
                break;
            };
            in_tags &= is_tag_line(&line);
            in_comment = !in_tags && leaves_comment_open(&line, in_comment);
            append(&mut text, &line)?;
        }
        Ok(text)
    }

    /// Adds to a line of numbered moves the lines that count on from it, as on a score sheet.
    fn gather_numbered(&mut self, line: &str) -> Result<String, TooLong> {
        let mut text = without_comment(line).to_owned();
        let may_go_on = !self.file.is_live && first_move_number(&text).is_some();
        while may_go_on && !ends_with_result(&text) {
            let Some(line) = self.line_if(counts_on) else { break };
            append(&mut text, without_comment(&line))?;
        }
        Ok(text)
    }

    fn next_game(&mut self) -> Option<Result<Entry, FileError>> {
        loop {
            let (number, line) = match self.file.next()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            self.line = number;
            let game = match is_tag_line(&line) {
                true => self.gather_pgn(line),
                false => self.gather_numbered(&line),
            };
            let text = match game {
                Ok(text) if words(&tidy(&text)).next().is_none() => continue,
                Ok(text) => text,
                Err(error) => return Some(Err(self.file.name.error_at(number, error))),
            };
            let is_heading = self.may_have_title && is_title(&text);
            self.may_have_title = false;
            if is_heading {
                log::warn!(
                    "{}",
                    self.file
                        .name
                        .error_at(number, format!("skipped the title {}", excerpt(&text)))
                );
                continue;
            }
            if self.file.is_live && !is_tag_line(&text) && counts_on(&text) {
                return Some(Err(self.blame(
                    "these moves go on from an earlier line; in a pipe, put a game on one line",
                )));
            }
            return Some(
                self.dialect.read(&text).map_err(|error| self.file.name.error_at(number, error)),
            );
        }
    }
}

impl Iterator for GameReader {
    type Item = Result<Entry, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.next_game();
        let was_empty = std::mem::take(&mut self.is_empty);
        game.or_else(|| {
            was_empty.then(|| Err(self.file.name.error("there are no positions in it")))
        })
    }
}

/// In a file, no shell has eaten a tag's quotes, so brackets without any are something else.
fn is_tag_line(line: &str) -> bool {
    pgn::starts_with_tag(line) && line.contains(['"', '\u{201c}'])
}

fn append(text: &mut String, line: &str) -> Result<(), TooLong> {
    text.extend(["\n", line]);
    if text.len() > MAX_LINE { Err(TooLong::default()) } else { Ok(()) }
}

fn ends_with_result(text: &str) -> bool {
    text.split_whitespace().next_back().is_some_and(pgn::is_result)
}

/// Whether `line` ends inside PGN's braces, given whether it began inside them.
fn leaves_comment_open(line: &str, was_open: bool) -> bool {
    line.rmatches(['{', '}']).next().map_or(was_open, |brace| brace == "{")
}

/// Whether `line` has move numbers that begin beyond 1, and no position for them to begin from.
fn counts_on(line: &str) -> bool {
    let line = without_comment(line);
    first_move_number(line).is_some_and(|number| number > 1) && !words(&tidy(line)).any(is_position)
}

fn first_move_number(line: &str) -> Option<u32> {
    line.split_whitespace().find_map(|word| word.split_once('.')?.0.parse().ok())
}

/// A comment begins at a `#` after a space. Elsewhere that letter is ultimattt's drawn board.
fn without_comment(line: &str) -> &str {
    let mut before_hashes = line.match_indices('#').map(|(index, _)| &line[..index]);
    before_hashes.find(|before| before.ends_with(char::is_whitespace)).unwrap_or(line)
}

/// Whether `text` has words, and none that could be meant as a move or a position.
fn is_title(text: &str) -> bool {
    let looks_played = |word: &str| {
        let word = word
            .trim_matches(|c: char| c.is_ascii_punctuation())
            .rsplit('.')
            .next()
            .unwrap_or(word);
        matches!(
            word.as_bytes(),
            [b'a'..=b'i' | b'x' | b'o', b'0'..=b'9', ..]
                | [b'x' | b'o']
                | [b'x' | b'o', b'a'..=b'c', b'1'..=b'3']
        ) || word.matches('/').count() >= 2 && !is_date(word)
            || super::foreign::is_utttai_state(word)
            || word == "startpos"
    };
    let line = tidy(text);
    line.contains(char::is_alphabetic)
        && !is_tag_line(text)
        && !["state=", "actions=", "{"].iter().any(|sign| line.contains(sign))
        && !words(&line).any(looks_played)
}

fn is_date(word: &str) -> bool {
    word.split('/').all(|part| part.parse::<u16>().is_ok())
        && word.split('/').any(|part| part.len() > 1)
}
