//! The generalised sequential probability ratio test, after Michel Van den Bergh.
//!
//! Each hypothesis stands for the most likely distribution of results that has its Elo, and the
//! test compares the likelihoods of those two.

use serde::{Deserialize, Serialize};

use super::{
    Counts, ELO_PER_LOGIT, expected_score, finite,
    results::{moments, worth},
};
use crate::{arena::SettingError, notation::excerpt};

/// With fewer samples than this there is no verdict, however far apart the hypotheses are.
const MIN_SAMPLES: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EloScale {
    Normalized,
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    alpha: f64,
    beta: f64,
    pub model: EloScale,
}

/// The hypothesis that was accepted: the strength is `elo0`, or it is `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
}

impl Sprt {
    /// The usual test between two bounds in normalised Elo.
    pub const fn between(elo0: f64, elo1: f64) -> Self {
        Self { elo0, elo1, alpha: 0.05, beta: 0.05, model: EloScale::Normalized }
    }

    /// Reads `elo0=0 elo1=5`, with `alpha=`, `beta=` and `model=` if they are wanted.
    pub fn read(words: &[String]) -> Result<Self, SettingError> {
        let mut sprt = Self::between(f64::NAN, f64::NAN);
        for word in words {
            let (key, value) = word.split_once('=').unwrap_or_default();
            let number = || {
                let why =
                    || SettingError::new(format!("{key} needs a number, not {}", excerpt(value)));
                value.parse().ok().and_then(finite).ok_or_else(why)
            };
            match (key, value) {
                ("elo0", _) => sprt.elo0 = number()?,
                ("elo1", _) => sprt.elo1 = number()?,
                ("alpha", _) => sprt.alpha = number()?,
                ("beta", _) => sprt.beta = number()?,
                ("model", "normalized" | "normalised") => sprt.model = EloScale::Normalized,
                ("model", "logistic") => sprt.model = EloScale::Logistic,
                _ => {
                    let known = "elo0=, elo1=, alpha=, beta= or model=normalized|logistic";
                    return Err(SettingError::new(format!("{} is not {known}", excerpt(word))));
                }
            }
        }
        sprt.validate().map(|()| sprt)
    }

    pub fn validate(&self) -> Result<(), SettingError> {
        let Self { elo0, elo1, alpha, beta, model } = *self;
        let widest = if model == EloScale::Normalized { 200.0 } else { 1000.0 };
        let why = if elo0.is_nan() || elo1.is_nan() {
            "an SPRT needs elo0= and elo1=".into()
        } else if elo0 >= elo1 {
            "elo0 must be less than elo1".into()
        } else if elo0 < -widest || elo1 > widest {
            format!("in this model, elo0 and elo1 must be within ±{widest}")
        } else if alpha <= 0.0 || beta <= 0.0 || alpha + beta >= 1.0 {
            "alpha and beta must be above 0, and sum to less than 1".into()
        } else {
            return Ok(());
        };
        Err(SettingError::new(why))
    }

    /// The log-likelihood ratios at which the test accepts H0 and H1.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub fn llr(&self, counts: Counts) -> Option<f64> {
        // A result that has not come up yet is not impossible.
        let seen: Vec<f64> = counts.weights().into_iter().map(|count| count.max(1e-3)).collect();
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloScale::Logistic => {
                closest(&seen, |worth| worth - expected_score(elo / ELO_PER_LOGIT))
            }
            EloScale::Normalized => closest_with_t_value(&seen, elo / counts.nelo_scale()),
        });
        let terms =
            seen.iter().zip(null).zip(alternative).map(|((count, p0), p1)| count * (p1 / p0).ln());
        finite(terms.sum()).filter(|_| counts.samples() > 0.0)
    }

    pub fn verdict(&self, counts: Counts) -> Option<Verdict> {
        let llr = self.llr(counts).filter(|_| counts.samples() >= MIN_SAMPLES)?;
        let (lower, upper) = self.bounds();
        (llr <= lower).then_some(Verdict::H0).or((llr >= upper).then_some(Verdict::H1))
    }
}

/// The most likely distribution, given `seen`, under which `constraint` averages to zero.
fn closest(seen: &[f64], constraint: impl Fn(f64) -> f64) -> Vec<f64> {
    let total: f64 = seen.iter().sum();
    let terms: Vec<f64> =
        (0..seen.len()).map(|index| constraint(worth(index, seen.len()))).collect();
    let tilted = |theta: f64| {
        seen.iter().zip(&terms).map(move |(count, term)| count / total / (1.0 + theta * term))
    };

    // The average falls as the Lagrange multiplier rises between its two poles.
    let mut low = -1.0 / terms.iter().copied().fold(0.0, f64::max);
    let mut high = -1.0 / terms.iter().copied().fold(0.0, f64::min);
    for _ in 0..80 {
        let middle = f64::midpoint(low, high);
        let average: f64 = tilted(middle).zip(&terms).map(|(chance, term)| chance * term).sum();
        if average > 0.0 { low = middle } else { high = middle }
    }
    tilted(f64::midpoint(low, high)).collect()
}

/// The most likely distribution whose mean is `t` standard deviations above a half. That is not a
/// linear constraint, so it is made linear around the last answer until the answer settles.
fn closest_with_t_value(seen: &[f64], t: f64) -> Vec<f64> {
    (0..10).fold(vec![1.0; seen.len()], |chances, _| {
        let (mean, deviation) = moments(&chances);
        closest(seen, |worth| {
            worth - 0.5 - t * deviation * (1.0 + ((worth - mean) / deviation).powi(2)) / 2.0
        })
    })
}
