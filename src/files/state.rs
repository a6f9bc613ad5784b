//! A folder's state: one JSON file that names its format and version.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::{FileError, FileName, TextFile, whole};
pub(crate) use crate::records::format::Format;
use crate::{lines::MAX_JSON, records::format::HeaderError};

impl Format {
    /// What the file holds, or `None` if there is no such file.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>, FileError> {
        if !path.exists() {
            return Ok(None);
        }
        let TextFile { name, mut text, .. } = TextFile::open(path)?;
        let text = text.rest(MAX_JSON).map_err(|error| name.blame(error))?;
        let value = serde_json::from_str(&text).map_err(HeaderError::from);
        value.and_then(|value| self.parse(&value)).map(Some).map_err(|why| name.error(why))
    }

    /// Replaces the file. Whoever does so has read it first, and so knows it to be ours.
    pub fn write(&self, path: &Path, body: &impl Serialize) -> Result<(), FileError> {
        let text = serde_json::to_string_pretty(&self.stamp(body))
            .map_err(|error| FileName::of(path).error(error))?;
        whole::replace(path, (text + "\n").as_bytes())
    }
}
