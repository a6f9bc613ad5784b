//! Boards and findings, drawn for people. Nothing here prints.

pub(crate) mod learning;
pub(crate) mod review;
pub(crate) mod standings;
pub(crate) mod svg;
pub(crate) mod text;
