//! Which of a player's losses stand out, beyond chance.
//!
//! Topics overlap, and some positions are hard for everyone. So a topic is measured by its excess:
//! the points lost there beyond what the opponents' rate would have cost, after allowing for how
//! much worse the player is in all its other moves.
//!
//! The moves of one game go together, so the excess's standard error comes from leaving out one
//! game at a time (a jackknife). The chance of a false alarm is shared among the topics (Bonferroni).

use serde::Serialize;

use super::{Losses, Topic, figures::Forfeited};
use crate::{arena::rating::significance::critical_value, records::Reason};

/// A review finds that even a perfect player gives up about this share of what is at stake.
const NOISE: f64 = 0.02;
/// A finding has an excess of at least this share of all that the player lost.
const LEAST_SHARE: f64 = 0.03;
/// The chance that luck alone gives any finding.
const FALSE_ALARMS: f64 = 0.05;
/// Fewer games than this do not even show how much games vary.
const LEAST_GAMES: usize = 10;
/// The games are too few if they could hide an excess of so many points a game, which is 70 Elo,
const GROSS_EXCESS: f64 = 0.1;
/// and of this share of all that the player lost.
const GROSS_SHARE: f64 = 0.25;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub text: String,
    /// The excess, over all the games. A win is one point.
    pub points_lost: f64,
}

/// The losses of the player, and then of its opponents.
type Sides = [Losses; 2];

pub(super) struct Evidence<'a> {
    /// One for each distinct game.
    games: &'a [Sides],
    sum: Sides,
}

impl<'a> Evidence<'a> {
    pub fn new(games: &'a [Sides]) -> Self {
        let sum =
            |side: usize| games.iter().fold(Losses::default(), |sum, own| sum.plus(&own[side]));
        Self { games, sum: [0, 1].map(sum) }
    }

    /// Whether even a gross weakness in one phase might not stand out.
    pub fn is_too_little(&self) -> bool {
        let gross = f64::max(
            GROSS_EXCESS * self.games.len() as f64,
            GROSS_SHARE * self.sum[0].total.points,
        );
        let mut phases =
            self.topics().filter(|&topic| matches!(Topic::ALL[topic], Topic::Phase(_)));
        self.games.len() < LEAST_GAMES || phases.any(|topic| self.luck(topic) > gross)
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let has_games = self.games.len() >= LEAST_GAMES;
        self.topics().filter(move |_| has_games).filter_map(|topic| self.finding(topic))
    }

    /// The places of the topics in which both sides have had enough at stake to be compared.
    fn topics(&self) -> impl Iterator<Item = usize> {
        (0..Topic::ALL.len()).filter(|&topic| self.rates(topic).is_some())
    }

    fn rates(&self, topic: usize) -> Option<[f64; 2]> {
        let [own, theirs] = self.sum.map(|losses| losses.topics[topic].percent_of_stake());
        Some([own?, theirs?])
    }

    /// The most excess that luck may explain.
    fn luck(&self, topic: usize) -> f64 {
        let without =
            |game: &Sides| excess(topic, &[0, 1].map(|side| self.sum[side].minus(&game[side])));
        let excesses: Vec<f64> = self.games.iter().map(without).collect();
        let count = excesses.len() as f64;
        let mean = excesses.iter().sum::<f64>() / count;
        let squares: f64 = excesses.iter().map(|excess| (excess - mean).powi(2)).sum();
        // The excess is a sum, which shrinks with the game that is left out, and not a mean.
        let error = (squares * count / (count - 1.0)).sqrt();
        error * critical_value(FALSE_ALARMS / Topic::ALL.len() as f64, count - 1.0)
    }

    fn finding(&self, topic: usize) -> Option<Finding> {
        let [rate, their_rate] = self.rates(topic)?;
        let excess = excess(topic, &self.sum);
        let text = format!(
            "It loses points {}: {rate:.0}% of what random moves would, where its opponents lose \
             {their_rate:.0}%. That has cost {excess:.1} points more than its other play would \
             explain.",
            Topic::ALL[topic].words()
        );
        let stands_out = excess > self.luck(topic).max(LEAST_SHARE * self.sum[0].total.points);
        stands_out.then(|| Finding { text, points_lost: hundredths(excess) })
    }
}

fn excess(topic: usize, [own, opponents]: &Sides) -> f64 {
    let rate = |points: f64, stake: f64| NOISE + points / stake.max(1.0);
    let elsewhere = |losses: &Losses| {
        let here = losses.topics[topic];
        // The occasions for a kind of move stay among the rest, as other faults were made in them.
        let counted = if Topic::ALL[topic].is_kind_of_move() { 0.0 } else { here.stake };
        rate(losses.total.points - here.points, losses.total.stake - counted)
    };
    let usual = rate(opponents.topics[topic].points, opponents.topics[topic].stake);
    let handicap = (elsewhere(own) / elsewhere(opponents)).max(1.0);
    let here = own.topics[topic];
    here.points - (usual * handicap - NOISE) * here.stake
}

/// A forfeit is a fact, and needs no test.
pub(super) fn of_forfeits(reason: Reason, Forfeited { games, points }: Forfeited) -> Finding {
    let how = match reason {
        Reason::Time => "on time",
        Reason::Illegal => "by an illegal move",
        Reason::Hang => "by a hang",
        Reason::Crash => "by a crash",
        _ => "by abandoning them",
    };
    let text = format!(
        "It forfeited {games} of its games {how}, in which it stood to score {points:.1} points."
    );
    Finding { text, points_lost: hundredths(points) }
}

fn hundredths(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::{super::losses::Loss, *};

    /// One side's part in a game: mostly small losses, and now and then a blunder. `weakness`
    /// multiplies the chance of that in the middlegame.
    fn play(side: usize, weakness: f64, rng: &mut Rng) -> Losses {
        let sharpness = rng.f64();
        let mut losses = Losses::default();
        for phase in [0, 1, 2].repeat(6) {
            let stake = 0.4 * sharpness * rng.f64();
            let blunders = rng.f64() < 0.1 * if phase == 1 { weakness } else { 1.0 };
            let points = stake * rng.f64() * if blunders { 3.0 } else { 0.1 };
            let mut one = Losses { total: Loss { points, stake }, ..Losses::default() };
            let others = (5..Topic::ALL.len()).filter(|_| rng.f64() < 0.3);
            for topic in [phase, 3 + side].into_iter().chain(others) {
                one.topics[topic] = one.total;
            }
            losses = losses.plus(&one);
        }
        losses
    }

    /// Of 200 matches: how many have any finding, have the middlegame among them, and are too short.
    fn simulate(games: usize, weakness: f64) -> [usize; 3] {
        let mut rng = Rng::with_seed(5);
        let mut counts = [0; 3];
        for _ in 0..200 {
            let game = |number: usize| {
                [play(number % 2, weakness, &mut rng), play(1 - number % 2, 1.0, &mut rng)]
            };
            let games: Vec<Sides> = (0..games).map(game).collect();
            let evidence = Evidence::new(&games);
            counts[0] += usize::from(evidence.findings().count() > 0);
            counts[1] +=
                usize::from(evidence.findings().any(|own| own.text.contains("middlegame")));
            counts[2] += usize::from(evidence.is_too_little());
        }
        counts
    }

    #[test]
    fn equals_seldom_get_a_finding_and_a_planted_weakness_does() {
        let [few, many, weak] = [simulate(20, 1.0), simulate(200, 1.0), simulate(200, 2.5)];
        assert!(few[0] <= 12 && many[0] <= 12 && weak[1] >= 190, "{few:?} {many:?} {weak:?}");
        assert!(few[2] >= 190 && many[2] <= 20, "{few:?} {many:?}");
        assert_eq!(simulate(1, 10.0), [0, 0, 200]);
    }
}
