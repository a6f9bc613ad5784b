//! What a set of games has shown: the [`standings`] of a match, a [`pool`] of matches or a
//! [`league`], and a [`diagnosis`] of why a player loses.

pub(crate) mod diagnosis;
pub(crate) mod league;
pub(crate) mod pool;
pub(crate) mod standings;
