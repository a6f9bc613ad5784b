//! Which of a player's losses stand out.
//!
//! Topics overlap, and some positions are hard for everyone. So a topic is measured by its excess:
//! the points lost there beyond what the opponents' rate would have cost, after allowing for how
//! much worse the player is in all its other moves.

use serde::Serialize;

use super::{Figures, Loss, Topic};
use crate::records::Reason;

/// A review finds that even a perfect player gives up about this share of what is at stake.
const NOISE: f64 = 0.02;
/// A finding has an excess of at least this share of all that the player lost,
const LEAST_SHARE: f64 = 0.03;
/// and of at least this many points.
const LEAST_POINTS: f64 = 0.1;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub text: String,
    /// The excess, over all the games. A win is one point.
    pub points_lost: f64,
}

pub(super) fn of(own: &Figures, opponents: &Figures) -> Vec<Finding> {
    let topics = (0..Topic::ALL.len()).filter_map(|index| of_topic(index, own, opponents));
    let forfeits = own.forfeits.iter().map(|(&reason, &loss)| of_forfeits(reason, loss));
    let mut findings: Vec<Finding> = topics.chain(forfeits).collect();
    findings.sort_by(|a, b| b.points_lost.total_cmp(&a.points_lost));
    findings
}

fn of_topic(index: usize, own: &Figures, opponents: &Figures) -> Option<Finding> {
    let elsewhere = |figures: &Figures| {
        let loss = figures.topics[index];
        // The occasions for a kind of move stay among the rest, as other faults were made in them.
        let counted = if Topic::ALL[index].is_kind_of_move() { 0.0 } else { loss.stake };
        NOISE + (figures.total.points - loss.points) / (figures.total.stake - counted).max(1.0)
    };
    let here = own.topics[index];
    let rate = here.percent_of_stake()?;
    let their_rate = opponents.topics[index].percent_of_stake();
    let usual = their_rate.map_or(elsewhere(opponents), |rate| NOISE + rate / 100.0);
    let handicap = (elsewhere(own) / elsewhere(opponents)).max(1.0);
    let excess = here.points - (usual * handicap - NOISE) * here.stake;

    let comparison = their_rate.map_or("its opponents had no such choice".into(), |rate| {
        format!("its opponents lose {rate:.0}%")
    });
    let text = format!(
        "It loses points {}: {rate:.0}% of what random moves would, where {comparison}. That has \
         cost {excess:.1} points more than its other play would explain.",
        Topic::ALL[index].words()
    );
    let stands_out = excess >= LEAST_POINTS.max(LEAST_SHARE * own.total.points);
    stands_out.then(|| Finding { text, points_lost: hundredths(excess) })
}

fn of_forfeits(reason: Reason, Loss { points, moves: games, .. }: Loss) -> Finding {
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
