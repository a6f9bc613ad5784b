//! Counts of games and pairs, by how they ended.

use std::{f64::consts::SQRT_2, iter::Sum, ops::AddAssign};

use super::ELO_PER_LOGIT;

/// Results from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Results {
    /// Losses, draws and wins, those in pairs included.
    pub games: [u64; 3],
    /// Pairs worth 0, 1/2, 1, 3/2 and 2 points.
    pub pairs: [u64; 5],
}

impl Results {
    pub fn game_count(&self) -> u64 {
        self.games.iter().sum()
    }

    /// By pairs, which cancel the luck of the opening, unless most games are in none.
    pub fn counts(&self) -> Counts {
        let paired = 2 * self.pairs.iter().sum::<u64>();
        if paired > 0 && 2 * paired >= self.game_count() {
            Counts::Pairs(self.pairs)
        } else {
            Counts::Games(self.games)
        }
    }

    /// The same results from the opponent's side.
    pub fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self
    }

    /// The share of the points, in percent, if there was a game.
    pub fn percent(&self) -> Option<f64> {
        let [lost, drawn, won] = self.games.map(|count| count as f64);
        super::finite(100.0 * (won + drawn / 2.0) / (lost + drawn + won))
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Self) {
        let own = self.games.iter_mut().chain(&mut self.pairs);
        own.zip(other.games.iter().chain(&other.pairs)).for_each(|(own, more)| *own += more);
    }
}

impl Sum for Results {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut sum = Self::default();
        all.for_each(|results| sum += results);
        sum
    }
}

/// How often each result came up, the worst first: a trinomial or a pentanomial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counts {
    Games([u64; 3]),
    Pairs([u64; 5]),
}

impl Counts {
    pub(super) fn weights(self) -> Vec<f64> {
        let counts = match &self {
            Self::Games(counts) => &counts[..],
            Self::Pairs(counts) => &counts[..],
        };
        counts.iter().map(|&count| count as f64).collect()
    }

    /// The number of games, or of pairs.
    pub(super) fn samples(self) -> f64 {
        self.weights().iter().sum()
    }

    /// Normalised Elo in one standard deviation of a sample.
    pub(super) fn nelo_scale(self) -> f64 {
        2.0 * ELO_PER_LOGIT / if matches!(self, Self::Pairs(_)) { SQRT_2 } else { 1.0 }
    }
}

/// The share of the points that result `index` of `results` is worth.
pub(super) fn worth(index: usize, results: usize) -> f64 {
    index as f64 / (results - 1) as f64
}

/// The mean and standard deviation of one sample's worth.
pub(super) fn moments(weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        let terms = weights.iter().enumerate();
        terms.map(|(index, weight)| weight * of(worth(index, weights.len()))).sum::<f64>() / total
    };
    let mean = average(&|worth| worth);
    (mean, average(&|worth| (worth - mean).powi(2)).sqrt())
}
