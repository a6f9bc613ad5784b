//! Files: reading those that people bring, and keeping our own safe.

pub(crate) mod copy;
mod error;
mod games;
mod journal;
mod lock;
pub(crate) mod state;
mod text;
pub(crate) mod whole;

pub(crate) use error::{FileError, FileName, Refusal};
pub(crate) use games::GameFile;
pub(crate) use journal::{Journal, OpenMode};
pub(crate) use lock::Lock;
pub(crate) use text::TextFile;
