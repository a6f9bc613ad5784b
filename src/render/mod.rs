//! Boards and findings, drawn for people. Nothing here prints, or decides anything.

#[cfg(feature = "arena")]
pub(crate) mod diagnosis;
#[cfg(all(feature = "arena", feature = "train"))]
pub(crate) mod learning;
#[cfg(feature = "arena")]
pub(crate) mod page;
pub(crate) mod review;
#[cfg(feature = "arena")]
pub(crate) mod standings;
pub(crate) mod svg;
#[cfg(feature = "arena")]
mod table;
pub(crate) mod text;
#[cfg(feature = "arena")]
pub(crate) mod tuning;
pub(crate) mod view;
