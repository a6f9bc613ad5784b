//! What a set of games has shown: its [`standings`], and a [`diagnosis`] of why a player loses.

pub(crate) mod details;
pub(crate) mod diagnosis;
pub(crate) mod merge;
pub(crate) mod pool;
pub(crate) mod standings;
