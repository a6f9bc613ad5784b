//! What results say about strength. A figure that the games do not support is `None`.
//!
//! Games go into a [`Crosstable`], which pairs them by opening and sets repeats aside. [`Ratings`]
//! are fitted to what is left, for a match, a pool and a league alike, and a [`Matchmaker`] says
//! which game would tell most. Between two players there are also an [`Estimate`] and an [`Sprt`].

mod crosstable;
mod estimate;
mod fit;
mod groups;
mod intervals;
mod laplacian;
mod matchmaker;
mod ratings;
mod results;
pub(crate) mod significance;
#[cfg(test)]
mod simulations;
mod sprt;

use std::f64::consts::LN_10;

pub(crate) use self::{
    crosstable::{Crosstable, GameResult},
    estimate::Estimate,
    matchmaker::Matchmaker,
    ratings::{Rating, Ratings},
    results::{Counts, Results},
    sprt::{EloScale, Sprt, Verdict},
};

/// Elo in one unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// The share of the points that goes with a lead in log-odds.
fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + f64::exp(-lead))
}

/// The Fisher information in one game at that lead, which is greatest between equals.
fn information(lead: f64) -> f64 {
    expected_score(lead) * expected_score(-lead)
}

fn finite(number: f64) -> Option<f64> {
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}
