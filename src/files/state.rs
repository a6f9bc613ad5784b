//! JSON that names its format and version: a folder's state, or the first line of a longer file.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{FileError, FileName, TextFile, whole};

/// One kind of such JSON.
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

    /// What `text` holds, if it is of this format.
    pub fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T, StateError> {
        let value: serde_json::Value = serde_json::from_str(text)?;
        match value["version"].as_u64() {
            _ if value["format"] != self.name => Err(StateError::Foreign(self.name)),
            Some(version) if !(1..=self.version).contains(&version) => {
                Err(StateError::Version(version))
            }
            _ => Ok(Stamped::<T>::deserialize(value)?.body),
        }
    }

    /// `body`, after the format's name and version.
    pub fn stamp(&self, body: impl Serialize) -> impl Serialize {
        Stamped { format: self.name.into(), version: self.version, body }
    }

    /// How a line of JSON in this format begins.
    pub fn start(&self) -> String {
        format!(r#"{{"format":"{}","#, self.name)
    }

    pub fn write(&self, path: &Path, body: &impl Serialize) -> Result<(), FileError> {
        let text = serde_json::to_string_pretty(&self.stamp(body))
            .map_err(|error| FileName::of(path).error(error))?;
        whole::replace(path, (text + "\n").as_bytes())
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StateError {
    #[error("this is not a {0} file")]
    Foreign(&'static str),
    #[error("it has version {0} of its format, which this Ninefold does not know")]
    Version(u64),
    #[error("it is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}
