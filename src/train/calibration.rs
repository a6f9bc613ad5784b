//! Fitting the chances of a win, a draw and a loss to how games really ended.

use std::collections::BTreeMap;

use super::targets::Target;
use crate::{
    eval::{Logistic, WdlModel},
    search::Score,
};

/// Scores are rounded to a multiple of this, which keeps the fit quick.
const SCORE_STEP: i32 = 4;
/// What a difference of 1 between neighbouring stages costs, in units of log-likelihood. It gives
/// a stage with few positions the model of its neighbours.
const SMOOTHNESS: f64 = 10.0;

/// The wins, draws and losses that followed each number of open squares and each score.
#[derive(Default)]
pub(super) struct Observations(BTreeMap<(u8, i32), [u64; 3]>);

impl Observations {
    pub fn add(&mut self, target: &Target) {
        if let (Score::Centipawns(score), Some(points)) = (target.score, target.result) {
            let rounded = (score + score.signum() * SCORE_STEP / 2) / SCORE_STEP * SCORE_STEP;
            let counts = self.0.entry((target.position.open_squares(), rounded)).or_default();
            counts[(2.0 - 2.0 * points) as usize] += 1;
        }
    }

    /// How well `model` fits, less a penalty for roughness and leaving out what does not depend on its `stage`.
    fn log_likelihood(&self, model: &WdlModel, stage: usize) -> f64 {
        let centre = stage as u8 * WdlModel::SPACING;
        let nearby = (centre.saturating_sub(WdlModel::SPACING), i32::MIN)
            ..(centre + WdlModel::SPACING, i32::MIN);
        let mut log_likelihood = 0.0;
        for (&(open_squares, score), counts) in self.0.range(nearby) {
            for (&count, chance) in counts.iter().zip(model.at(open_squares).chances(score)) {
                log_likelihood += count as f64 * f64::from(libm::logf(chance.max(1e-4)));
            }
        }
        for pair in model.0.windows(2) {
            for (low, high) in pair[0].to_array().into_iter().zip(pair[1].to_array()) {
                log_likelihood -= SMOOTHNESS * f64::from((high - low).powi(2));
            }
        }
        log_likelihood
    }

    /// The most likely model, by a pattern search from `model`, which stays if there is no data.
    pub fn fit(&self, mut model: WdlModel) -> WdlModel {
        let mut step = if self.0.is_empty() { 0.0 } else { 0.5 };
        while step > 0.005 {
            let mut has_moved = false;
            for stage in 0..WdlModel::STAGES {
                has_moved |= self.improve(&mut model, stage, step);
            }
            if !has_moved {
                step /= 2.0;
            }
        }
        model
    }

    /// Moves one stage by `step` in the first direction that fits better, if any does.
    fn improve(&self, model: &mut WdlModel, stage: usize, step: f32) -> bool {
        const AXES: [[f32; 3]; 4] = [[1., 0., 0.], [0., 1., 0.], [1., 1., 0.], [0., 0., 1.]];
        let before = self.log_likelihood(model, stage);
        let origin = model.0[stage];
        let moves = AXES.into_iter().flat_map(|axis| [step, -step].map(|by| axis.map(|x| x * by)));
        for [margin, slope, optimism] in moves {
            model.0[stage] = Logistic {
                margin: (origin.margin + margin).clamp(0.0, 20.0),
                slope: (origin.slope + slope).clamp(0.1, 20.0),
                optimism: (origin.optimism + optimism).clamp(0.0, 20.0),
            };
            if self.log_likelihood(model, stage) > before + 1e-3 {
                return true;
            }
        }
        model.0[stage] = origin;
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_model_is_recovered() {
        let truth = WdlModel(std::array::from_fn(|stage| Logistic {
            margin: 3.0 - 0.2 * stage as f32,
            slope: 1.0 + 0.1 * stage as f32,
            optimism: 0.9 - 0.1 * stage as f32,
        }));
        let mut observations = Observations::default();
        for open_squares in (0..=81).step_by(3) {
            for score in (-600..600).step_by(40) {
                let chances = truth.at(open_squares).chances(score);
                observations
                    .0
                    .insert((open_squares, score), chances.map(|chance| (chance * 1e4) as u64));
            }
        }
        let fitted = observations.fit(WdlModel::UNTRAINED);
        for (got, want) in fitted.0.iter().zip(truth.0) {
            assert!((got.margin - want.margin).abs() < 0.03, "{fitted:?}");
            assert!((got.slope - want.slope).abs() < 0.03, "{fitted:?}");
            assert!((got.optimism - want.optimism).abs() < 0.03, "{fitted:?}");
        }
    }
}
