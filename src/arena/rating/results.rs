//! Counts of games and pairs, by how they ended.

use std::{iter::Sum, ops::AddAssign};

use super::Counts;

/// Results from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Results {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// Pairs worth 0, 1/2, 1, 3/2 and 2 points.
    pub pairs: [u64; 5],
}

impl Results {
    /// By pairs, which cancel the luck of the opening, unless there is none.
    pub fn counts(&self) -> Counts {
        if self.pairs == [0; 5] { Counts::Games(self.games) } else { Counts::Pairs(self.pairs) }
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
