//! A game with all that is known of it, and every format of games and suites.
//!
//! A [`Record`] is what every reader gives and every writer takes. `pasted.rs` reads one from a
//! text, and a `Reader` streams them from the bytes of a file of any kind. Nothing here knows of
//! paths, so the page has it too.

mod codingame;
#[cfg(feature = "page")]
pub(crate) mod error;
#[cfg(feature = "page")]
pub(crate) mod format;
#[cfg(feature = "page")]
pub(crate) mod game_log;
pub(crate) mod link;
mod pasted;
pub(crate) mod pgn;
#[cfg(feature = "page")]
mod reader;
mod reason;
mod record;
#[cfg(feature = "page")]
pub(crate) mod suite;
#[cfg(feature = "page")]
mod text;
#[cfg(feature = "page")]
mod title;
#[cfg(feature = "cli")]
pub(crate) mod training;
mod tree;

#[cfg(feature = "page")]
pub(crate) use self::{error::ReadError, pgn::splitter::Contents, reader::Reader, text::Text};
pub(crate) use self::{reason::Reason, tree::GameTree};
pub use record::Record;

/// A record that was read, and what its reader had to assume.
pub(crate) struct Reading {
    pub record: Record,
    pub note: Option<String>,
}

impl From<Record> for Reading {
    fn from(record: Record) -> Self {
        Self { record, note: None }
    }
}
