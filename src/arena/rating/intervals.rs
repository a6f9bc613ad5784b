//! The 95% intervals of a fit, from how much the results have really scattered.
//!
//! This is a sandwich estimate. Draws and paired openings make results scatter less than tosses of
//! a coin would, by a factor called the dispersion. A pairing with many games shows its own. One
//! with few leans on that of its two players, and they lean on the whole group's.
//!
//! The limits below are where simulated intervals begin to hold 95% of truths.

use std::ops::AddAssign;

use super::{
    expected_score,
    fit::{Edge, Fit},
    information,
    significance::critical_value,
};

/// A group gets no intervals with fewer games for each player than this, on average,
const LEAST_GAMES_EACH: f64 = 18.0;
/// with fewer [surprises](Scatter::surprises) than this,
const LEAST_SURPRISES: f64 = 3.5;
/// or with fewer decisive games or pairs than this.
const LEAST_DECISIVE: f64 = 5.0;
/// A player gets none with fewer games or pairs than this,
const LEAST_SAMPLES: f64 = 5.0;
/// or if its points have less variance than this, which is that of two decisive games.
const LEAST_VARIANCE: f64 = 0.5;
/// The dispersion that a player or a pairing leans on weighs as much as this variance of its own.
const LEANING: f64 = 2.0;

/// How results differed from what the ratings expect, in points.
#[derive(Clone, Copy, Default)]
struct Scatter {
    samples: f64,
    /// Those that did not end level.
    decisive: f64,
    squares: f64,
    fourth_powers: f64,
    /// What `squares` would be with no draws and no pairs.
    of_coins: f64,
}

impl Scatter {
    fn of(edge: &Edge, ratings: &[f64]) -> Self {
        let lead = edge.lead(ratings);
        let mut scatter = Self::default();
        for [count, games, points] in edge.samples.kinds() {
            let residual = points - games * expected_score(lead);
            scatter.samples += count;
            scatter.decisive += if 2.0 * points == games { 0.0 } else { count };
            scatter.squares += count * residual.powi(2);
            scatter.fourth_powers += count * residual.powi(4);
        }
        // The ratings have bent towards these games, which hides a part of their scatter.
        let shown = 1.0 - edge.leverage / scatter.samples;
        scatter.of_coins = shown * edge.games * information(lead);
        scatter
    }

    /// The dispersion, drawn towards the `usual` one while there are few games.
    fn dispersion(&self, usual: f64, weight: f64) -> f64 {
        (self.squares + weight * usual) / (self.of_coins + weight)
    }

    /// Whether there is enough of it to be measured.
    fn is_ample(&self) -> bool {
        let has_decisive = self.decisive >= LEAST_DECISIVE;
        has_decisive && self.squares > 1e-9 && self.surprises() >= LEAST_SURPRISES
    }

    /// About how many samples make up the scatter: among wins, the few losses.
    fn surprises(&self) -> f64 {
        self.squares.powi(2) / self.fourth_powers
    }
}

impl AddAssign for Scatter {
    fn add_assign(&mut self, other: Self) {
        self.samples += other.samples;
        self.decisive += other.decisive;
        self.squares += other.squares;
        self.fourth_powers += other.fourth_powers;
        self.of_coins += other.of_coins;
    }
}

/// For each player, half the interval of its lead over the mean of the `anchor`, in log-odds.
pub(super) fn half_widths(fit: &Fit, anchor: &[usize]) -> Vec<Option<f64>> {
    let players = fit.ratings.len();
    let by_edge: Vec<_> = fit.edges.iter().map(|edge| Scatter::of(edge, &fit.ratings)).collect();
    let mut by_player = vec![Scatter::default(); players];
    let mut overall = Scatter::default();
    for (edge, &scatter) in fit.edges.iter().zip(&by_edge) {
        edge.players.into_iter().for_each(|player| by_player[player] += scatter);
        overall += scatter;
    }
    let games: f64 = fit.edges.iter().map(|edge| edge.games).sum();
    if 2.0 * games < LEAST_GAMES_EACH * players as f64 || !overall.is_ample() {
        return vec![None; players];
    }

    let usual = overall.squares / overall.of_coins;
    let weight = LEANING / usual;
    let mut variances = vec![0.0; players];
    for (edge, scatter) in fit.edges.iter().zip(&by_edge) {
        let [first, second] = edge.players.map(|own| by_player[own].dispersion(usual, weight));
        let dispersion = scatter.dispersion(f64::midpoint(first, second), weight);
        let of_points = dispersion * edge.games * information(edge.lead(&fit.ratings));
        let influence = fit.covariance.influence(edge.players);
        let on_anchor = mean_of(&influence, anchor);
        for (variance, own) in variances.iter_mut().zip(&influence) {
            *variance += of_points * (own - on_anchor).powi(2);
        }
    }
    let multiple = critical_value(0.025, overall.samples - (players - 1) as f64);
    let half_width = |(variance, own): (f64, &Scatter)| {
        let has_enough = own.samples >= LEAST_SAMPLES && usual * own.of_coins >= LEAST_VARIANCE;
        has_enough.then(|| multiple * variance.sqrt())
    };
    variances.into_iter().zip(&by_player).map(half_width).collect()
}

pub(super) fn mean_of(values: &[f64], players: &[usize]) -> f64 {
    players.iter().map(|&player| values[player]).sum::<f64>() / players.len() as f64
}
