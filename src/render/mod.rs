//! Boards and findings, drawn for people. Nothing here prints, or decides anything.

#[cfg(feature = "cli")]
pub(crate) mod annotation;
#[cfg(feature = "cli")]
pub(crate) mod book;
#[cfg(feature = "cli")]
pub(crate) mod diagnosis;
#[cfg(feature = "cli")]
pub(crate) mod learning;
#[cfg(feature = "cli")]
pub(crate) mod page;
pub(crate) mod reason;
pub(crate) mod review;
#[cfg(feature = "cli")]
pub(crate) mod standings;
pub(crate) mod svg;
#[cfg(feature = "cli")]
mod table;
pub(crate) mod text;
#[cfg(feature = "cli")]
pub(crate) mod tuning;
pub(crate) mod view;
