//! Matches between bots. See `docs/matches.md`.
//!
//! A [`plan::Plan`] fixes every game. [`runner`] deals them out to threads, where the referee plays
//! each between two players and makes a [`record::Record`]. A [`tally::Tally`] adds those up.

pub(crate) mod archive;
pub(crate) mod openings;
pub(crate) mod plan;
pub(crate) mod player;
pub(crate) mod record;
mod referee;
pub(crate) mod runner;
pub(crate) mod spec;
pub(crate) mod stats;
pub(crate) mod tally;
