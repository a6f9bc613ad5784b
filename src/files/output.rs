//! The pictures, pages, suites and annotated games that a command writes in one piece.

use std::{fs, path::Path};

use super::{FileError, FileName, Refusal, durable, whole};
use crate::records::suite;

/// How much of a file is read to tell whether it is ours.
const MAX_BYTES: u64 = 64 << 20;
/// The tag that holds a checksum of the rest of a PGN file.
const SEAL: &str = "[NinefoldChecksum \"";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Svg,
    Html,
    Suite,
    /// People go on to annotate these, so one is ours only for as long as it is unchanged.
    Pgn,
}

impl Kind {
    /// Whether Ninefold wrote `text` as a file of this kind, in this release or an earlier one.
    fn is_ours(self, text: &str) -> bool {
        let line = |number: usize| text.lines().nth(number).unwrap_or_default();
        match self {
            Self::Svg => {
                text.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 "#)
                    && line(0).contains(r#" role="img" fill="none" stroke-linecap="round" font-f"#)
            }
            Self::Html => {
                let titles = [": Ninefold</title>", ": Ninefold review</title>"];
                text.starts_with(
                    "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n",
                ) && (2..8).any(|number| titles.iter().any(|end| line(number).ends_with(end)))
            }
            Self::Suite => text.starts_with(&suite::FORMAT.start()),
            Self::Pgn => sealed(text) == text,
        }
    }
}

/// `pgn` with its checksum as the last tag of its first game, in place of any others.
fn sealed(pgn: &str) -> String {
    let bare: String = pgn.split_inclusive('\n').filter(|line| !line.starts_with(SEAL)).collect();
    let seal = format!("\n{SEAL}{:08x}\"]\n\n", crc32fast::hash(bare.as_bytes()));
    if bare.contains("\n\n") { bare.replacen("\n\n", &seal, 1) } else { bare + &seal }
}

/// A file that may be wanted. It may replace one that Ninefold wrote of its kind, and no other.
pub(crate) struct Output<'a> {
    path: Option<&'a Path>,
    kind: Kind,
}

impl<'a> Output<'a> {
    /// Fails now, before a long run, if it is plain that the file could not be written after it.
    pub fn new(path: Option<&'a Path>, kind: Kind) -> Result<Self, FileError> {
        let output = Self { path, kind };
        output.check().map(|()| output)
    }

    fn check(&self) -> Result<(), FileError> {
        let Some(path) = self.path else { return Ok(()) };
        let name = FileName::of(path);
        if !durable::folder_of(path).is_dir() {
            return Err(name.error("cannot write: there is no such folder"));
        }
        let limit = if self.kind == Kind::Pgn { MAX_BYTES } else { 1 << 16 };
        let found = if path.is_file() { whole::read(path, limit)? } else { Vec::new() };
        if path.is_dir()
            || !found.is_empty() && !self.kind.is_ours(&String::from_utf8_lossy(&found))
        {
            return Err(name.error(Refusal::Foreign));
        }
        Ok(())
    }

    pub const fn is_wanted(&self) -> bool {
        self.path.is_some()
    }

    pub fn write(&self, contents: impl FnOnce() -> String) -> Result<(), FileError> {
        let Some(path) = self.path else { return Ok(()) };
        self.check()?;
        let text = if self.kind == Kind::Pgn { sealed(&contents()) } else { contents() };
        if path.exists() && !path.is_file() {
            // A device or a pipe, such as `/dev/stdout`, holds nothing that could be lost.
            return fs::write(path, text)
                .map_err(|error| FileName::of(path).error(Refusal::Write(error)));
        }
        whole::replace(path, text.as_bytes())
    }
}
