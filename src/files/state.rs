//! A small JSON file that says what a folder's work has come to.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{FileError, FileName, TextFile, whole};

/// One kind of such file.
pub(crate) struct Format {
    pub name: &'static str,
    pub version: u64,
}

#[derive(Serialize, Deserialize)]
struct Stamped<T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    body: T,
}

impl Format {
    /// What the file holds, or `None` if there is no such file.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>, FileError> {
        if !path.exists() {
            return Ok(None);
        }
        let lines = TextFile::open(path)?.map(|line| line.map(|(_, text)| text + "\n"));
        let text: String = lines.collect::<Result<_, _>>()?;
        self.parse(&text).map(Some).map_err(|why| FileName::of(path).error(why))
    }

    fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T, StateError> {
        let value: serde_json::Value = serde_json::from_str(text)?;
        match value["version"].as_u64() {
            _ if value["format"] != self.name => Err(StateError::Foreign(self.name)),
            Some(version) if !(1..=self.version).contains(&version) => {
                Err(StateError::Version(version))
            }
            _ => Ok(Stamped::<T>::deserialize(value)?.body),
        }
    }

    pub fn write(&self, path: &Path, body: &impl Serialize) -> Result<(), FileError> {
        let stamped = Stamped { format: self.name.into(), version: self.version, body };
        let text = serde_json::to_string_pretty(&stamped)
            .map_err(|error| FileName::of(path).error(error))?;
        whole::replace(path, (text + "\n").as_bytes())
    }
}

#[derive(Debug, thiserror::Error)]
enum StateError {
    #[error("this is not a {0} file")]
    Foreign(&'static str),
    #[error("it has version {0} of its format, which this Ninefold does not know")]
    Version(u64),
    #[error("it is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}
