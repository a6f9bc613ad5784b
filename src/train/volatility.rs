//! Fitting a finished network's volatility to how far short searches move its scores.

use std::array::from_fn;

use fastrand::Rng;

use super::TrainError;
use crate::{
    engine::Engine,
    eval::{Network, SCALE, VolatilityWeights},
    game::Position,
    search::Limits,
};

/// A fit to fewer would be mostly noise.
const MIN_POSITIONS: usize = 2000;
const MAX_POSITIONS: usize = 40_000;
/// Earlier positions repeat, and with fewer open squares a short search is a proof.
const LEAST_PLY: usize = 10;
const LEAST_OPEN_SQUARES: u8 = 9;
/// A search does not linger where the score is further from zero.
const MAX_SCORE: i32 = 500;
/// About as deep as the searches that pruning saves.
const DEPTH: u32 = 3;
/// Errors count by their logarithm, within these centipawns.
const ERROR_FLOOR: f32 = 10.0;
const MAX_ERROR: i32 = 300;
/// How many positions' worth of evidence pulls each weight towards zero.
const RIDGE: f64 = 3.0;

/// Positions like those inside a search: a game's, after a random move. It keeps a fair sample.
#[derive(Default)]
pub(super) struct Probes {
    positions: Vec<Position>,
    seen: u64,
}

/// One position, and the logarithm of the error of its score.
struct Observation {
    /// What a search knows of the error without the network: the stage and the score.
    usual: [f32; 4],
    inputs: [f32; VolatilityWeights::COUNT],
    log_error: f32,
}

impl Probes {
    pub fn add(&mut self, position: &Position) {
        let mut rng = Rng::with_seed(position.key() ^ self.seen);
        let Some(probe) = position.random_move(&mut rng).map(|square| position.after(square))
        else {
            return;
        };
        let is_middlegame = probe.ply() >= LEAST_PLY && probe.open_squares() >= LEAST_OPEN_SQUARES;
        if !is_middlegame || probe.obvious_result().is_some() {
            return;
        }
        self.seen += 1;
        if self.positions.len() < MAX_POSITIONS {
            self.positions.push(probe);
        } else if let Some(old) = self.positions.get_mut(rng.u64(..self.seen) as usize) {
            *old = probe;
        }
    }

    /// `None` if there are too few positions.
    pub fn fit(&self, network: &Network) -> Result<Option<VolatilityWeights>, TrainError> {
        if self.positions.len() < MIN_POSITIONS {
            return Ok(None);
        }
        let mut engine = Engine::new();
        engine.set_hash(1)?;
        engine.use_network(network)?;
        let evaluator = engine.evaluator()?;
        let mut observations = Vec::new();
        for position in &self.positions {
            let score = evaluator.evaluate_afresh(position);
            if score.abs() > MAX_SCORE {
                continue;
            }
            engine.new_game();
            let report = engine.search(position, &Limits::default().depth(DEPTH))?;
            let error = (report.lines()[0].score().centipawns() - score).abs().min(MAX_ERROR);
            let stage = f32::from(position.open_squares()) / VolatilityWeights::SQUARES as f32;
            observations.push(Observation {
                usual: [1.0, stage, stage * stage, score.abs() as f32 / SCALE],
                inputs: evaluator.volatility_inputs(position),
                log_error: libm::logf(error as f32 + ERROR_FLOOR),
            });
        }
        Ok(Some(fit(&observations)))
    }
}

/// The weights that best explain what the stage and the score leave unexplained.
fn fit(observations: &[Observation]) -> VolatilityWeights {
    let usual = least_squares(observations.iter().map(|own| (own.usual, own.log_error)));
    let surprise = |own: &Observation| {
        own.log_error - own.usual.iter().zip(usual).map(|(x, weight)| x * weight).sum::<f32>()
    };
    let weights = least_squares(observations.iter().map(|own| (own.inputs, surprise(own))));
    let limit = VolatilityWeights::LIMIT;
    let quantise = |weight: f32| (weight * VolatilityWeights::ONE as f32).round() as i16;
    VolatilityWeights(weights.map(|weight| quantise(weight).clamp(-limit, limit)))
}

/// Ridge regression, by Gauss-Seidel on the normal equations.
fn least_squares<const N: usize>(rows: impl Iterator<Item = ([f32; N], f32)>) -> [f32; N] {
    let mut gram: [[f64; N]; N] = from_fn(|i| from_fn(|j| if i == j { RIDGE } else { 0.0 }));
    let mut moments = [0.0; N];
    for (inputs, target) in rows {
        for ((row, moment), input) in gram.iter_mut().zip(&mut moments).zip(inputs) {
            row.iter_mut().zip(inputs).for_each(|(sum, other)| *sum += f64::from(input * other));
            *moment += f64::from(input * target);
        }
    }
    let mut weights = [0.0; N];
    for i in (0..N).cycle().take(5000 * N) {
        let explained: f64 = gram[i].iter().zip(&weights).map(|(sum, weight)| sum * weight).sum();
        weights[i] += (moments[i] - explained) / gram[i][i];
    }
    weights.map(|weight| weight as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        eval::{Evaluator, VOLATILITY_ONE},
        game::Rules,
    };

    #[test]
    fn known_weights_are_recovered_and_the_stage_is_left_out() {
        let mut rng = Rng::with_seed(1);
        let truth: [f32; VolatilityWeights::COUNT] = from_fn(|_| rng.f32() - 0.5);
        let observation = |_| {
            let inputs = from_fn(|_| 2.0 * rng.f32() - 1.0);
            let stage = rng.f32();
            let own: f32 = inputs.iter().zip(truth).map(|(input, weight)| input * weight).sum();
            let log_error = 5.0 - 2.0 * stage * stage + own + rng.f32() - 0.5;
            Observation { usual: [1.0, stage, stage * stage, rng.f32()], inputs, log_error }
        };
        let fitted = fit(&(0..20_000).map(observation).collect::<Vec<_>>());
        for (got, want) in fitted.0.into_iter().zip(truth) {
            assert!((f32::from(got) / VolatilityWeights::ONE as f32 - want).abs() < 0.02);
        }
    }

    #[test]
    fn the_evaluator_gives_the_volatility_that_the_fit_means() {
        let network = Network::embedded();
        let evaluator = Evaluator::shared(&network).unwrap();
        let mut rng = Rng::with_seed(2);
        let mut seen = std::collections::HashSet::new();
        for (head, rules) in [(0, Rules::Standard), (1, Rules::Codingame)].repeat(10) {
            let mut position = Position::new(rules);
            while let Some(square) = position.random_move(&mut rng) {
                let got = evaluator.assess(&evaluator.accumulate(&position), &position, square);
                position.make(square);
                if position.is_over() {
                    break;
                }
                let terms = evaluator.volatility_inputs(&position).into_iter();
                let sum: f32 =
                    terms.zip(network.volatility[head].0).map(|(x, w)| x * f32::from(w)).sum();
                let want = (sum / VolatilityWeights::ONE as f32).clamp(-1.0, 1.0);
                assert!((f32::from(got.volatility) - want * VOLATILITY_ONE as f32).abs() < 1.2);
                seen.insert(got.volatility);
            }
        }
        assert!(seen.len() > 30);
    }
}
