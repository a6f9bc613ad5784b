//! Lines of text from a stream, in bounded memory.

use std::io::{self, BufRead};

/// The longest line that is read, in bytes.
pub(crate) const MAX_LINE: usize = 1 << 20;
/// The same for a line of JSON in a file, which may be the whole of a replay with its pictures.
pub(crate) const MAX_JSON: usize = 32 << 20;

/// A line that was longer than [`MAX_LINE`], and has been passed over.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
#[error("the line is longer than 1 MB")]
pub(crate) struct TooLong {
    /// Its first few letters.
    pub start: String,
    /// Whether its last byte is zero, as no text's is.
    pub ends_in_zero: bool,
}

/// A line without its end, or the start of one that was too long.
pub(crate) type Line = Result<String, TooLong>;

/// Yields lines without their ends, which may be LF, CRLF or CR. A byte-order mark is dropped, and
/// a byte that is not UTF-8 becomes U+FFFD.
pub(crate) struct LineReader<R> {
    source: R,
    after_return: bool,
    /// The longest line that begins like JSON.
    max_json: usize,
}

impl<R: BufRead> LineReader<R> {
    #[cfg(feature = "cli")]
    pub const fn new(source: R) -> Self {
        Self { source, after_return: false, max_json: MAX_LINE }
    }

    /// One that takes lines of JSON up to [`MAX_JSON`].
    pub const fn with_long_json(source: R) -> Self {
        Self { source, after_return: false, max_json: MAX_JSON }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let mut line = Ok(Vec::new());
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) if line.as_ref().is_ok_and(Vec::is_empty) => return Ok(None),
                Ok([]) => break,
                other => other?,
            };
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let part = &buffer[..end.unwrap_or(buffer.len())];
            let limit =
                |start: &[u8]| match start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start) {
                    [b'{', b'"', ..] | [b'[', b'{', ..] => self.max_json,
                    _ => MAX_LINE,
                };
            match &mut line {
                Ok(bytes)
                    if bytes.len() + part.len()
                        <= limit(if bytes.is_empty() { part } else { bytes }) =>
                {
                    bytes.extend_from_slice(part)
                }
                Ok(bytes) => {
                    let start: Vec<u8> = bytes.iter().chain(part).copied().take(64).collect();
                    line = Err(TooLong { start: decode(&start), ends_in_zero: false });
                }
                Err(_) => {}
            }
            if let (Err(error), Some(&last)) = (&mut line, part.last()) {
                error.ends_in_zero = last == 0;
            }
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = part.len() + usize::from(end.is_some());
            self.source.consume(used);
            if end.is_some() {
                break;
            }
        }
        Ok(Some(line.map(|bytes| decode(&bytes))))
    }
}

fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').into()
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
