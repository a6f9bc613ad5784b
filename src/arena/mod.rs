//! Matches between bots, in three layers. See `docs/matches.md`.
//!
//! [`rating`] is statistics alone. [`running`] plays games, and asks it when to stop and whom to
//! pair. [`reporting`] works out what the games have shown.

mod error;
pub(crate) mod rating;
pub(crate) mod reporting;
pub(crate) mod running;

pub(crate) use error::{MatchError, SettingError};
