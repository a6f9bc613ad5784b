//! The one reader for the text files that people bring: positions, openings and games.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Dialect, Entry, LineReader, MAX_LINE, TooLong, excerpt, pgn, tidy, words};

/// A fault in a file, with the file's name and the line if there is one.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub(crate) struct FileError {
    place: String,
    cause: String,
}

/// A file's name, for messages about it.
#[derive(Clone)]
pub(crate) struct FileName(String);

impl FileName {
    pub fn of(path: &Path) -> Self {
        Self(path.display().to_string())
    }

    pub fn error(&self, cause: impl Display) -> FileError {
        FileError { place: self.0.clone(), cause: cause.to_string() }
    }

    pub fn error_at(&self, line: usize, cause: impl Display) -> FileError {
        FileError { place: format!("{}, line {line}", self.0), cause: cause.to_string() }
    }
}

/// The numbered lines of a UTF-8 or UTF-16 file, trimmed, without blank lines and `#` lines.
pub(crate) struct TextFile {
    pub name: FileName,
    /// `None` after a fault that nothing can follow.
    lines: Option<LineReader<Box<dyn BufRead + Send>>>,
    number: usize,
    peeked: Option<Result<(usize, String), FileError>>,
}

impl TextFile {
    /// Opens `path`, or standard input if that is `-`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { FileName("standard input".into()) } else { FileName::of(path) };
        let source: Box<dyn Read + Send> = match is_stdin {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path).map_err(|error| name.error(error))?),
        };
        let mut source = BufReader::new(source);
        match source.fill_buf().map_err(|error| name.error(error))? {
            [0x1f, 0x8b, ..] => return Err(name.error("this is a gzip file; unpack it first")),
            [b'P', b'K', 3, 4, ..] => {
                return Err(name.error("this is a zip file or a spreadsheet, not text"));
            }
            _ => {}
        }
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        Ok(Self {
            name,
            lines: Some(LineReader::new(Box::new(BufReader::new(decoded)))),
            number: 0,
            peeked: None,
        })
    }

    /// The next line, without taking it.
    pub fn peek(&mut self) -> Option<&Result<(usize, String), FileError>> {
        self.peeked = self.next();
        self.peeked.as_ref()
    }

    /// Whether the next line begins a JSON object.
    pub fn is_json(&mut self) -> bool {
        matches!(self.peek(), Some(Ok((_, line))) if line.starts_with("{\""))
    }
}

impl Iterator for TextFile {
    type Item = Result<(usize, String), FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(line) = self.peeked.take() {
            return Some(line);
        }
        loop {
            self.number += 1;
            let fatal = match self.lines.as_mut()?.next()? {
                Err(error) => error.to_string(),
                Ok(Err(error)) => return Some(Err(self.name.error_at(self.number, error))),
                Ok(Ok(line)) if line.contains(|c| matches!(c, '\0'..='\x08')) => {
                    "this is a binary file, or UTF-16 without a byte-order mark".into()
                }
                Ok(Ok(line)) => match line.trim_matches(|c: char| c.is_whitespace() || c == '\x1a')
                {
                    line if line.is_empty() || line.starts_with('#') => continue,
                    line => return Some(Ok((self.number, line.into()))),
                },
            };
            self.lines = None;
            return Some(Err(self.name.error_at(self.number, fatal)));
        }
    }
}

/// The games in a file, as a stream: one to a line in any form, or in PGN over several.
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
        let ends_game =
            |text: &str| text.split_whitespace().next_back().is_some_and(pgn::is_result);
        let mut in_tags = text.ends_with(']');
        while !ends_game(&text) {
            let Some(line) = self.line_if(|line| in_tags || !is_tag_line(line)) else {
                break;
            };
            in_tags &= is_tag_line(&line);
            text.extend(["\n", &line]);
            if text.len() > MAX_LINE {
                return Err(TooLong::default());
            }
        }
        Ok(text)
    }

    fn next_game(&mut self) -> Option<Result<Entry, FileError>> {
        loop {
            let (number, mut text) = match self.file.next()? {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            self.line = number;
            if is_tag_line(&text) {
                match self.gather_pgn(text) {
                    Ok(game) => text = game,
                    Err(error) => return Some(Err(self.file.name.error_at(number, error))),
                }
            } else {
                text.truncate(comment_start(&text));
                if words(&tidy(&text)).next().is_none() {
                    continue;
                }
            }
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

/// A comment begins at a `#` after a space. Elsewhere that letter is ultimattt's drawn board.
fn comment_start(line: &str) -> usize {
    let mut hashes = line.match_indices('#').map(|(index, _)| index);
    hashes.find(|&index| line[..index].ends_with(char::is_whitespace)).unwrap_or(line.len())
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
        ) || word.matches('/').count() >= 2
            || super::foreign::is_utttai_state(word)
            || word == "startpos"
    };
    let line = tidy(text);
    line.contains(char::is_alphabetic)
        && !is_tag_line(text)
        && !line.contains(['=', '{'])
        && !words(&line).any(looks_played)
}
