//! How far from nothing a figure must be to be beyond chance.

use std::f64::consts::SQRT_2;

/// Half of a 95% interval, in standard errors.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// The chance that a standard normal variable is below `z`.
pub(super) fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

/// The number of standard errors that is exceeded with `chance`, when the standard error itself
/// rests on so many degrees of `freedom`: the quantile of Student's t, by Fisher's expansion.
pub(crate) fn critical_value(chance: f64, freedom: f64) -> f64 {
    let [mut low, mut high] = [0.0, 10.0];
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        if normal_cdf(-middle) > chance { low = middle } else { high = middle }
    }
    let z: f64 = low;
    let first = (z.powi(3) + z) / 4.0;
    let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
    z + first / freedom + second / freedom.powi(2)
}

/// Watches a sum whose terms are, if nothing is going on, as likely to have either sign.
///
/// It may be asked after every term and still errs only with the chance that it was given. The
/// bound is Robbins's normal mixture, with the terms' own squares for their variance.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drift {
    sum: f64,
    squares: f64,
}

impl Drift {
    /// The bound is tightest at about eight times this sum of squares.
    const SCALE: f64 = 25.0;

    pub fn add(&mut self, term: f64) {
        self.sum += term;
        self.squares += term * term;
    }

    /// The sign of the sum, if luck would ever take it so far with less than this `chance`.
    pub fn direction(&self, chance: f64) -> Option<f64> {
        let spread = self.squares + Self::SCALE;
        let bound = spread * (spread / Self::SCALE / chance.powi(2)).ln();
        (self.sum.powi(2) > bound).then(|| self.sum.signum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_printed_tables() {
        for (chance, freedom, printed) in
            [(0.025, 1e9, 1.960), (0.025, 9.0, 2.262), (0.005, 19.0, 2.861), (0.025, 4.0, 2.776)]
        {
            assert!((critical_value(chance, freedom) / printed - 1.0).abs() < 0.02);
        }
    }
}
