//! Simultaneous perturbation stochastic approximation, after Spall.
//!
//! In each round every parameter is nudged up or down at random. The bot with those nudges plays
//! the bot with the opposite ones, and each game moves all the values towards its winner's.

use fastrand::Rng;

use super::Settings;

/// Spall's exponents for how the gain and the nudges shrink.
const GAIN_DECAY: f64 = 0.602;
const NUDGE_DECAY: f64 = 0.101;
/// The gain shrinks as if this share of the rounds had come before the first.
const HEAD_START: f64 = 0.1;

pub(super) struct Spsa<'a> {
    settings: &'a Settings,
    pub values: Vec<f64>,
}

impl<'a> Spsa<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, values: settings.params.iter().map(|param| param.start).collect() }
    }

    /// How far through the run `round` is: above 0, and up to 1.
    fn share(&self, round: u32) -> f64 {
        f64::from(round + 1) / f64::from(self.settings.games.div_ceil(2))
    }

    /// The seed for all else that is random in `round`, and each parameter's nudge.
    pub fn nudges(&self, round: u32) -> (u64, Vec<f64>) {
        let mut rng =
            Rng::with_seed(Rng::with_seed(self.settings.seed).u64(..) ^ u64::from(round)).fork();
        let size = self.share(round).powf(-NUDGE_DECAY);
        let params = self.settings.params.iter();
        let nudges =
            params.map(|param| param.step * if rng.bool() { size } else { -size }).collect();
        (rng.u64(..), nudges)
    }

    /// Learns from a game of `round`, which the nudged bot won (1), drew (0) or lost (-1).
    pub fn learn(&mut self, round: u32, result: f64) {
        let share = self.share(round);
        let gain = ((1.0 + HEAD_START) / (share + HEAD_START)).powf(GAIN_DECAY);
        let rate = self.settings.rate * gain * share.powf(2.0 * NUDGE_DECAY);
        let changes = self.nudges(round).1.into_iter().zip(&self.settings.params);
        for (value, (nudge, param)) in self.values.iter_mut().zip(changes) {
            *value = (*value + rate * nudge * result).clamp(param.min, param.max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_of_a_known_hill_is_found_through_the_noise_of_games() {
        let params = ["a=10,0,100", "b=0.9,0.0,1.0"].map(|text| text.parse().unwrap()).into();
        let settings = Settings {
            params,
            games: 4000,
            rate: Settings::usual_rate(4000),
            ..Settings::default()
        };
        let elo = |a: f64, b: f64| -(a - 60.0).powi(2) / 20.0 - 400.0 * (b - 0.4).powi(2);
        let mut spsa = Spsa::new(&settings);
        let mut rng = Rng::with_seed(3);
        for game in 0..settings.games {
            let nudges = spsa.nudges(game / 2).1;
            let [plus, minus] = [1.0, -1.0].map(|sign| {
                elo(spsa.values[0] + sign * nudges[0], spsa.values[1] + sign * nudges[1])
            });
            let wins = rng.f64() < 1.0 / (1.0 + 10_f64.powf((minus - plus) / 400.0));
            spsa.learn(game / 2, if wins { 1.0 } else { -1.0 });
        }
        // It began 225 Elo below the top.
        assert!(elo(spsa.values[0], spsa.values[1]) > -10.0, "{:?}", spsa.values);
    }
}
