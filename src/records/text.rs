//! The numbered lines of a text.

use std::{collections::VecDeque, io::BufRead};

use super::ReadError;
use crate::lines::{LineReader, TooLong};

/// A line, trimmed, after its number.
pub(super) type Line = (usize, String);

/// The lines of UTF-8 bytes, with room to look ahead.
pub(crate) struct Text<'a> {
    /// `None` after a fault that nothing can follow.
    lines: Option<LineReader<Box<dyn BufRead + Send + 'a>>>,
    number: usize,
    peeked: VecDeque<Result<Line, ReadError>>,
}

fn is_content(line: &Result<Line, ReadError>) -> bool {
    // A `#` begins a comment, unless it begins the end of one of our links.
    !matches!(line, Ok((_, text)) if text.is_empty() || text.starts_with('#') && !text.starts_with("#v="))
}

impl<'a> Text<'a> {
    pub fn new(bytes: impl BufRead + Send + 'a) -> Self {
        let lines = LineReader::with_long_json(Box::new(bytes) as _);
        Self { lines: Some(lines), number: 0, peeked: VecDeque::new() }
    }

    /// The line that is `skipped` lines on from the next, without taking any.
    pub fn peek(&mut self, skipped: usize) -> Option<&Result<Line, ReadError>> {
        while self.peeked.len() <= skipped {
            let line = self.read()?;
            self.peeked.push_back(line);
        }
        self.peeked.get(skipped)
    }

    /// The next line that is neither blank nor a `#` comment, without taking it.
    pub fn peek_content(&mut self) -> Option<&Result<Line, ReadError>> {
        let line = self.next_content()?;
        self.peeked.push_front(line);
        self.peeked.front()
    }

    /// The next line that is neither blank nor a `#` comment.
    pub fn next_content(&mut self) -> Option<Result<Line, ReadError>> {
        self.find(is_content)
    }

    /// All the lines that are left, up to `limit` bytes of them.
    pub fn rest(&mut self, limit: usize) -> Result<String, ReadError> {
        let mut text = String::new();
        for line in self {
            text.extend([&line?.1, "\n"]);
            if text.len() > limit {
                return Err(ReadError::new(format!("it is longer than {} MB", limit >> 20)));
            }
        }
        Ok(text)
    }

    fn read(&mut self) -> Option<Result<Line, ReadError>> {
        self.number += 1;
        let line = match self.lines.as_mut()?.next()? {
            Ok(Ok(line)) => line,
            // A power cut can leave any number of zeroes at the end of a file.
            Ok(Err(TooLong { ends_in_zero: true, start })) if self.number > 1 => start,
            Ok(Err(error)) => return Some(Err(ReadError::at(self.number, error))),
            Err(error) => {
                self.lines = None;
                return Some(Err(ReadError::new(error)));
            }
        };
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a');
        let line = line.trim_end_matches(is_padding).trim_start();
        if !line.bytes().any(|byte| byte <= 8) {
            return Some(Ok((self.number, line.into())));
        }
        self.lines = None;
        Some(Err(match kind_of_binary(line) {
            Some(kind) => ReadError::new(kind),
            None => ReadError::at(self.number, BINARY),
        }))
    }
}

impl Iterator for Text<'_> {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peeked.pop_front().or_else(|| self.read())
    }
}

const BINARY: &str = "this is a binary file, or UTF-16 without a byte-order mark";

/// What a file that is not text is, if its first bytes say so.
fn kind_of_binary(start: &str) -> Option<&'static str> {
    const KINDS: [(&str, &str); 6] = [
        ("\x1f\u{fffd}", "this is a gzip file; unpack it first"),
        ("PK\x03\x04", "this is a zip file or a spreadsheet, not text"),
        (
            "NINEFOLDGAME",
            "this is a training file; show it as PGN first, or give positions or a match file",
        ),
        ("NINEFOLDNNUE", "this is a network; give positions, PGN or a match file"),
        ("NINEFOLDBOOK", "this is a book; give positions, PGN or a match file"),
        ("NINEFOLDCKPT", "this is a training checkpoint; give positions, PGN or a match file"),
    ];
    KINDS.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, kind)| kind)
}
