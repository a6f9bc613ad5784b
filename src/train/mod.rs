//! Making a network: self-play, its files, and training on them.

pub(crate) mod games;
pub(crate) mod selfplay;
