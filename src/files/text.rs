//! The one reader for the text files that people bring: positions, openings, games and matches.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{FileError, FileName};
use crate::lines::{LineReader, TooLong};

/// A line, trimmed, and its number.
type Line = (usize, String);

/// The lines of a file in UTF-8, or in the encoding that its byte-order mark names.
pub(crate) struct TextFile {
    pub name: FileName,
    /// Whether a program may be writing it a line at a time, and waiting for each answer.
    pub is_live: bool,
    /// `None` after a fault that nothing can follow.
    lines: Option<LineReader<Box<dyn BufRead + Send>>>,
    number: usize,
    peeked: Option<Result<Line, FileError>>,
}

impl TextFile {
    /// Opens `path`, or standard input if that is `-`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        if path == Path::new("-") {
            let name = FileName("standard input".into());
            return Ok(Self { is_live: true, ..Self::new(name, io::stdin()) });
        }
        let name = FileName::of(path);
        let file = File::open(path).map_err(|error| name.error(error))?;
        Ok(Self { is_live: !path.is_file(), ..Self::new(name, file) })
    }

    pub fn new(name: FileName, source: impl Read + Send + 'static) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        let lines = LineReader::new(Box::new(BufReader::new(decoded)) as _);
        Self { name, is_live: false, lines: Some(lines), number: 0, peeked: None }
    }

    /// The next line that is neither blank nor a `#` comment, without taking it.
    pub fn peek_content(&mut self) -> Option<&Result<Line, FileError>> {
        self.peeked = self.next_content();
        self.peeked.as_ref()
    }

    /// The next line that is neither blank nor a `#` comment.
    pub fn next_content(&mut self) -> Option<Result<Line, FileError>> {
        self.find(|line| !matches!(line, Ok((_, text)) if text.is_empty() || text.starts_with('#')))
    }

    /// Whether the next line begins a JSON object.
    pub fn is_json(&mut self) -> bool {
        let is_object = |line: &str| {
            let key = line.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
            key.is_some_and(|key| {
                key.split_once('"').is_none_or(|(_, rest)| rest.trim_start().starts_with(':'))
            })
        };
        matches!(self.peek_content(), Some(Ok((_, line))) if is_object(line))
    }
}

impl Iterator for TextFile {
    type Item = Result<Line, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(line) = self.peeked.take() {
            return Some(line);
        }
        self.number += 1;
        let line = match self.lines.as_mut()?.next()? {
            Ok(Ok(line)) => line,
            // A power cut can leave any number of zeroes at the end of a file.
            Ok(Err(TooLong { ends_in_zero: true, start })) if self.number > 1 => start,
            Ok(Err(error)) => return Some(Err(self.name.error_at(self.number, error))),
            Err(error) => {
                self.lines = None;
                return Some(Err(self.name.error(error)));
            }
        };
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a');
        let line = line.trim_end_matches(is_padding).trim_start();
        if !line.contains(|c| matches!(c, '\0'..='\x08')) {
            return Some(Ok((self.number, line.into())));
        }
        self.lines = None;
        Some(Err(match kind_of_binary(line) {
            Some(kind) => self.name.error(kind),
            None => self.name.error_at(self.number, BINARY),
        }))
    }
}

const BINARY: &str = "this is a binary file, or UTF-16 without a byte-order mark";

/// What a file that is not text is, if its first bytes say so.
fn kind_of_binary(start: &str) -> Option<&'static str> {
    const KINDS: [(&str, &str); 5] = [
        ("\x1f\u{fffd}", "this is a gzip file; unpack it first"),
        ("PK\x03\x04", "this is a zip file or a spreadsheet, not text"),
        (
            "NINEFOLDGAME",
            "this is a training file, which only training reads; give positions, PGN or a match file",
        ),
        ("NINEFOLDNNUE", "this is a network; give positions, PGN or a match file"),
        ("NINEFOLDCKPT", "this is a training checkpoint; give positions, PGN or a match file"),
    ];
    KINDS.iter().find(|(magic, _)| start.starts_with(magic)).map(|&(_, kind)| kind)
}
