//! Portable Game Notation, with X as White. A bare list of moves is read as PGN without tags.

mod movetext;
mod read;
pub(super) mod remark;
#[cfg(feature = "page")]
pub(super) mod splitter;
mod tags;
mod write;

pub(super) use read::read;
#[cfg(feature = "page")]
pub(super) use write::brief;
