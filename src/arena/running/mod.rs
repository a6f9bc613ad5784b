//! Playing games between bots.
//!
//! The [`runner`] deals games out to threads, where the referee plays each between two
//! [`player`]s. [`matches`], a [`league`] and a [`tune`] each decide which games those are.

pub(crate) mod league;
pub(crate) mod matches;
pub(crate) mod openings;
pub(crate) mod player;
mod referee;
pub(crate) mod runner;
pub(crate) mod suite;
pub(crate) mod tune;
