//! Matches between bots. See `docs/matches.md`.
//!
//! A [`plan::Plan`] fixes every game, and [`contest::Match`] plays them: the [`runner`] deals them
//! out to threads, where the referee plays each between two players and makes a
//! [`record::Record`]. A [`tally::Tally`] adds those up into [`standings::Standings`].
//! A [`league`] and a [`tune`] deal their own games to the same runner, and a [`diagnosis`] says
//! why a player loses.

pub(crate) mod archive;
pub(crate) mod chronicle;
pub(crate) mod contest;
pub(crate) mod diagnosis;
mod error;
mod game_log;
pub(crate) mod league;
mod log_file;
pub(crate) mod match_file;
pub(crate) mod merge;
mod names;
pub(crate) mod openings;
mod pgn_file;
pub(crate) mod plan;
mod player;
pub(crate) mod pool;
mod program;
pub(crate) mod record;
mod record_writer;
mod referee;
pub(crate) mod runner;
pub(crate) mod spec;
pub(crate) mod standings;
pub(crate) mod stats;
pub(crate) mod stored;
pub(crate) mod suite;
pub(crate) mod tally;
pub(crate) mod tune;

pub(crate) use error::{MatchError, SettingError};
