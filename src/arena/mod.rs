//! Matches between bots. See `docs/matches.md`.
//!
//! A [`plan::Plan`] fixes every game, and [`contest::Match`] plays them: the [`runner`] deals them
//! out to threads, where the referee plays each between two players and makes a
//! [`record::Record`]. A [`tally::Tally`] adds those up into [`standings::Standings`].

pub(crate) mod archive;
pub(crate) mod contest;
mod error;
mod log_file;
pub(crate) mod match_file;
pub(crate) mod merge;
mod names;
pub(crate) mod openings;
mod pgn_file;
pub(crate) mod plan;
mod player;
mod program;
pub(crate) mod record;
mod referee;
pub(crate) mod runner;
pub(crate) mod spec;
pub(crate) mod standings;
pub(crate) mod stats;
pub(crate) mod stored;
pub(crate) mod tally;

pub(crate) use error::{MatchError, SettingError};
