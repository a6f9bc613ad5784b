//! Boards and findings, drawn for people. Nothing here prints.

pub(crate) mod standings;
pub(crate) mod text;
