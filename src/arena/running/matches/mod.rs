//! A match: a [`plan`] fixes every game, a [`contest`] plays them, and a [`scoreboard`] adds them up.

pub(crate) mod archive;
pub(crate) mod contest;
pub(crate) mod kept_games;
pub(crate) mod match_file;
pub(crate) mod merge;
pub(crate) mod names;
mod pgn_file;
pub(crate) mod plan;
pub(crate) mod scoreboard;
