//! The points that moves gave up, by topic.

use super::Topic;
use crate::review::ReviewedMove;

/// With fewer points than this at stake, one move would make the rate.
const LEAST_STAKE: f64 = 1.0;

/// Expected points, where a win is 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loss {
    pub points: f64,
    /// The points that random moves would have given up on the same occasions.
    pub stake: f64,
}

impl Loss {
    /// The points as a percentage of the stake. Unlike points for each move, this does not flatter
    /// a player for positions in which nothing was left to lose.
    pub fn percent_of_stake(self) -> Option<f64> {
        (self.stake >= LEAST_STAKE).then(|| 100.0 * self.points / self.stake)
    }

    fn add(&mut self, other: Self, times: f64) {
        self.points += times * other.points;
        self.stake += times * other.stake;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    pub total: Loss,
    /// In the order of [`Topic::ALL`].
    pub topics: [Loss; Topic::ALL.len()],
}

impl Losses {
    pub(super) fn add_move(&mut self, reviewed: &ReviewedMove) {
        let points = reviewed.loss() / 100.0;
        let stake = reviewed.stake() / 100.0;
        self.total.add(Loss { points, stake }, 1.0);
        for (topic, loss) in Topic::ALL.into_iter().zip(&mut self.topics) {
            if let Some(happened) = topic.judge(reviewed) {
                loss.add(Loss { points: if happened { points } else { 0.0 }, stake }, 1.0);
            }
        }
    }

    pub(super) fn plus(self, other: &Self) -> Self {
        self.with(other, 1.0)
    }

    pub(super) fn minus(self, other: &Self) -> Self {
        self.with(other, -1.0)
    }

    fn with(mut self, other: &Self, times: f64) -> Self {
        self.total.add(other.total, times);
        self.topics.iter_mut().zip(other.topics).for_each(|(own, more)| own.add(more, times));
        self
    }
}
