//! The text of a file, in UTF-8 or in the encoding that its byte-order mark names.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{FileError, FileName};
use crate::records::Text;

pub(crate) struct TextFile {
    pub name: FileName,
    /// Whether a program may be writing it a line at a time, and waiting for each answer.
    pub is_live: bool,
    pub text: Text<'static>,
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
        Self { name, is_live: false, text: Text::new(BufReader::new(decoded)) }
    }
}
