//! JSON that names its format and version: a folder's state, or the first line of a longer file.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// One kind of such JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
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

#[derive(Debug, thiserror::Error)]
pub(crate) enum HeaderError {
    #[error("this is not a {} file", .0.trim_start_matches("ninefold-").replace('-', " "))]
    Foreign(&'static str),
    #[error("it has version {0} of its format, which this Ninefold does not know")]
    Version(u64),
    #[error("it is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
}

impl Format {
    /// What `value` holds, if it is of this format.
    pub fn parse<T: DeserializeOwned>(&self, value: &Value) -> Result<T, HeaderError> {
        match value["version"].as_u64() {
            _ if value["format"] != self.name => Err(HeaderError::Foreign(self.name)),
            Some(version) if !(1..=self.version).contains(&version) => {
                Err(HeaderError::Version(version))
            }
            _ => Ok(Stamped::<T>::deserialize(value)?.body),
        }
    }

    /// `body`, after the format's name and version.
    #[cfg(feature = "cli")]
    pub fn stamp(&self, body: impl Serialize) -> impl Serialize {
        Stamped { format: self.name.into(), version: self.version, body }
    }

    /// How a line of JSON in this format begins.
    pub fn start(&self) -> String {
        format!(r#"{{"format":"{}","#, self.name)
    }
}

/// Whether `line` is the start of some JSON, and no more.
pub(crate) fn is_torn(line: &str) -> bool {
    serde_json::from_str::<Value>(line).is_err_and(|error| error.is_eof())
}

/// Whether `line` and `start` agree for as long as both last.
pub(crate) fn may_begin_with(line: &str, start: &str) -> bool {
    line.bytes().zip(start.bytes()).all(|(a, b)| a == b)
}
