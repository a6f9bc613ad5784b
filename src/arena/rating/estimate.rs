//! One player's lead over another, in the figures that engine testers know.

use super::{
    Counts, ELO_PER_LOGIT, Ratings,
    crosstable::Samples,
    finite,
    results::moments,
    significance::{Z_95, normal_cdf},
};

/// From this many games or pairs on, their mean is near enough to normal for the usual formulas.
const MANY_SAMPLES: f64 = 100.0;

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

fn elo(share: f64) -> f64 {
    ELO_PER_LOGIT * (share / (1.0 - share)).ln()
}

impl Counts {
    pub fn estimate(self) -> Estimate {
        let (mean, deviation) = moments(&self.weights());
        // Results that never vary say nothing of their spread, and an interval of zero would lie.
        let deviation = if deviation > 1e-12 { deviation } else { f64::NAN };
        let error = deviation / self.samples().sqrt();
        let usual = (elo(mean + Z_95 * error) - elo(mean - Z_95 * error)) / 2.0;
        let fitted = self.fitted_error();
        let is_many = self.samples() >= MANY_SAMPLES;
        let elo_error =
            fitted.and_then(|fitted| if is_many { finite(usual) } else { Some(fitted) });
        // With few samples, the other figures are as much less sure as the Elo is.
        let error = match fitted {
            None => f64::NAN,
            Some(_) if is_many => error,
            Some(fitted) => error * (fitted / usual).max(1.0),
        };
        // The least chance of a win that gives nothing but wins one time in twenty.
        let sweep = finite(elo(0.05_f64.powf(1.0 / self.samples())));
        Estimate {
            elo_at_least: sweep.filter(|_| mean == 1.0),
            elo_at_most: sweep.filter(|_| mean == 0.0).map(|bound| -bound),
            elo: finite(elo(mean)),
            elo_error,
            nelo: finite(self.nelo_scale() * (mean - 0.5) / deviation),
            nelo_error: finite(self.nelo_scale() * Z_95 * error / deviation),
            los: finite(100.0 * normal_cdf((mean - 0.5) / error)),
        }
    }

    /// Half the interval of the lead, as the fit of many players gives it for these two.
    fn fitted_error(self) -> Option<f64> {
        let samples = match self {
            _ if self.samples() == 0.0 => return None,
            Self::Games(singles) => Samples { singles, ..Samples::default() },
            Self::Pairs(pairs) => Samples { pairs, ..Samples::default() },
        };
        Ratings::of_samples(2, vec![([0, 1], samples)], &[1]).0[0].error
    }
}
