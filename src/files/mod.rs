//! Files: reading those that people bring, and the one way to write.
//!
//! Nothing here replaces or adds to a file that Ninefold did not write, leaves less than was there,
//! or cuts what it cannot read. `clippy.toml` keeps all other code from writing for itself.

#![allow(clippy::disallowed_methods)]

pub(crate) mod book;
pub(crate) mod copy;
mod durable;
mod error;
pub(crate) mod game_log;
mod games;
mod journal;
mod lock;
mod log_file;
pub(crate) mod output;
pub(crate) mod puzzles;
pub(crate) mod state;
mod text;
mod training;
pub(crate) mod whole;

pub(crate) use error::{FileError, FileName, Refusal, Remedy};
pub(crate) use games::GameFile;
pub(crate) use journal::{Journal, OpenMode};
pub(crate) use lock::Lock;
pub(crate) use log_file::LogFile;
pub(crate) use text::TextFile;
pub(crate) use training::TrainingFile;
