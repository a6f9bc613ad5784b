//! What results say about strength. A figure that has no finite value is `None`.

mod ratings;
mod results;
mod sprt;
mod uncertainty;

use std::f64::consts::{LN_10, SQRT_2};

pub(crate) use ratings::fit_ratings;
pub(crate) use results::Results;
pub(crate) use sprt::{EloScale, Sprt, Verdict};
pub(crate) use uncertainty::Uncertainty;

/// Half of a 95% interval, in standard errors.
const Z_95: f64 = 1.959_963_984_540_054;
/// Elo in one unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// How often each result came up, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counts {
    Games([u64; 3]),
    Pairs([u64; 5]),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Estimate {
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, in percent.
    pub los: Option<f64>,
    /// After nothing but wins, the Elo is at least this, with 95% confidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo_at_least: Option<f64>,
    /// After nothing but losses, it is at most this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo_at_most: Option<f64>,
}

/// The share of the points that result `index` of `results` is worth.
fn worth(index: usize, results: usize) -> f64 {
    index as f64 / (results - 1) as f64
}

/// The mean and standard deviation of one sample's worth.
fn moments(weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        let terms = weights.iter().enumerate();
        terms.map(|(index, weight)| weight * of(worth(index, weights.len()))).sum::<f64>() / total
    };
    let mean = average(&|worth| worth);
    (mean, average(&|worth| (worth - mean).powi(2)).sqrt())
}

fn finite(number: f64) -> Option<f64> {
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}

impl Counts {
    fn weights(self) -> Vec<f64> {
        let counts = match &self {
            Self::Games(counts) => &counts[..],
            Self::Pairs(counts) => &counts[..],
        };
        counts.iter().map(|&count| count as f64).collect()
    }

    /// The number of games, or of pairs.
    fn samples(self) -> f64 {
        self.weights().iter().sum()
    }

    /// Normalised Elo in one standard deviation of a sample.
    fn nelo_scale(self) -> f64 {
        2.0 * ELO_PER_LOGIT / if matches!(self, Self::Pairs(_)) { SQRT_2 } else { 1.0 }
    }

    pub fn estimate(self) -> Estimate {
        let (mean, deviation) = moments(&self.weights());
        // Results that never vary say nothing of their spread, and an interval of zero would lie.
        let deviation = if deviation > 1e-12 { deviation } else { f64::NAN };
        let error = deviation / self.samples().sqrt();
        let elo = |share: f64| ELO_PER_LOGIT * (share / (1.0 - share)).ln();
        // The least chance of a win that gives nothing but wins one time in twenty.
        let sweep = finite(elo(0.05_f64.powf(1.0 / self.samples())));
        Estimate {
            elo_at_least: sweep.filter(|_| mean == 1.0),
            elo_at_most: sweep.filter(|_| mean == 0.0).map(|bound| -bound),
            elo: finite(elo(mean)),
            elo_error: finite((elo(mean + Z_95 * error) - elo(mean - Z_95 * error)) / 2.0),
            nelo: finite(self.nelo_scale() * (mean - 0.5) / deviation),
            nelo_error: finite(self.nelo_scale() * Z_95 * error / deviation),
            los: finite(50.0 * (1.0 + libm::erf((mean - 0.5) / error / SQRT_2))),
        }
    }
}
