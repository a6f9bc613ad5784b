//! Fitting the chances of a win, a draw and a loss to how games really ended.

use std::collections::BTreeMap;

use crate::eval::DrawModel;

/// The wins, draws and losses that followed each score.
#[derive(Default)]
pub(super) struct Results(BTreeMap<i32, [u64; 3]>);

impl Results {
    pub fn add(&mut self, score: i32, points: f32) {
        self.0.entry(score).or_default()[(2.0 - 2.0 * points) as usize] += 1;
    }

    fn log_likelihood(&self, model: DrawModel) -> f64 {
        let terms =
            self.0.iter().flat_map(|(&score, counts)| counts.iter().zip(model.chances(score)));
        terms.map(|(&count, chance)| count as f64 * f64::from(chance.max(1e-4)).ln()).sum()
    }

    /// The most likely model, by a pattern search from `model`, which stays if there is no data.
    pub fn fit(&self, mut model: DrawModel) -> DrawModel {
        let (mut best, mut step) = (self.log_likelihood(model), 0.25);
        while step > 1e-3 {
            let neighbours =
                [(step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)].map(|(margin, slope)| {
                    DrawModel {
                        margin: (model.margin + margin).clamp(0.0, 10.0),
                        slope: (model.slope + slope).clamp(0.1, 10.0),
                    }
                });
            match neighbours
                .into_iter()
                .map(|next| (self.log_likelihood(next), next))
                .find(|next| next.0 > best)
            {
                Some(better) => (best, model) = better,
                None => step /= 2.0,
            }
        }
        model
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_model_is_recovered() {
        let truth = DrawModel { margin: 1.3, slope: 1.6 };
        let counts = |score| (score, truth.chances(score).map(|chance| (chance * 1e5) as u64));
        let fitted = Results((-400..400).step_by(10).map(counts).collect())
            .fit(DrawModel { margin: 0.5, slope: 1.0 });
        assert!(
            (fitted.margin - 1.3).abs() < 0.02 && (fitted.slope - 1.6).abs() < 0.02,
            "{fitted:?}"
        );
    }
}
