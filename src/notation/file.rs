//! The one reader for the text files that people bring: positions, openings and games.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::LineReader;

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
    /// Whether a program may be writing it a line at a time, and waiting for each answer.
    pub is_live: bool,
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
            is_live: is_stdin || !path.is_file(),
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
