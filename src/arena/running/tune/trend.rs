//! Whether a value has moved for a reason.
//!
//! A parameter that makes no difference still wanders. But its nudges are then unrelated to the
//! results, so the sum of each round's result times the sign of its nudge is a fair random walk.
//! The sum is watched all along, as a value stops drifting once it has arrived.

use std::collections::HashMap;

use crate::arena::rating::significance::Drift;

/// The chance that luck alone seems to move any of a run's parameters.
const FALSE_ALARMS: f64 = 0.05;

#[derive(Clone, Copy, Default)]
struct Trend {
    drift: Drift,
    /// The way that the drift last went beyond chance: up (1), down (-1), or neither (0).
    direction: f64,
}

pub(super) struct Trends {
    by_parameter: Vec<Trend>,
    /// The results of rounds that have had one game.
    first_games: HashMap<u32, Option<f64>>,
}

impl Trends {
    pub fn new(parameters: usize) -> Self {
        Self { by_parameter: vec![Trend::default(); parameters], first_games: HashMap::new() }
    }

    /// Adds a game that the nudged bot won (1), drew (0) or lost (-1). A repeat has no `result`,
    /// and its round is then no evidence.
    pub fn add(&mut self, round: u32, nudges: &[f64], result: Option<f64>) {
        let Some(first) = self.first_games.remove(&round) else {
            self.first_games.insert(round, result);
            return;
        };
        let (Some(first), Some(second)) = (first, result) else { return };
        let chance = FALSE_ALARMS / nudges.len() as f64;
        for (trend, nudge) in self.by_parameter.iter_mut().zip(nudges) {
            trend.drift.add(nudge.signum() * (first + second));
            trend.direction = trend.drift.direction(chance).unwrap_or(trend.direction);
        }
    }

    /// Whether the games support a `change` of the parameter at `index`.
    pub fn support(&self, index: usize, change: f64) -> bool {
        self.by_parameter[index].direction * change > 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::{Settings, spsa::Spsa},
        *,
    };

    /// Whether a run supports the change of each of two values, of which only the first matters.
    fn simulate(seed: u64, elo: fn(f64) -> f64) -> [bool; 2] {
        let params = ["a=25,0,100", "b=25,0,100"].map(|text| text.parse().unwrap()).into();
        let rate = Settings::usual_rate(2000);
        let settings = Settings { params, games: 2000, rate, seed, ..Settings::default() };
        let mut spsa = Spsa::new(&settings);
        let mut trends = Trends::new(2);
        let mut rng = fastrand::Rng::with_seed(seed);
        for round in (0..settings.games).map(|game| game / 2) {
            let nudges = spsa.nudges(round).1;
            let lead = elo(spsa.values[0] + nudges[0]) - elo(spsa.values[0] - nudges[0]);
            let wins = rng.f64() < 1.0 / (1.0 + 10_f64.powf(-lead / 400.0));
            let result = if wins { 1.0 } else { -1.0 };
            spsa.learn(round, result);
            trends.add(round, &nudges, Some(result));
        }
        [0, 1].map(|index| trends.support(index, spsa.values[index] - 25.0))
    }

    #[test]
    fn a_climb_is_told_from_a_wander() {
        let count = |elo, index: usize| (0..100).filter(|&seed| simulate(seed, elo)[index]).count();
        let hill = |value: f64| -(value - 75.0).powi(2) / 10.0;
        let counts = [count(|_| 0.0, 0), count(hill, 1), count(hill, 0)];
        assert!(counts[0] <= 6 && counts[1] <= 6 && counts[2] >= 70, "{counts:?}");
    }
}
