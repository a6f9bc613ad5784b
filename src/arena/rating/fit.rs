//! The Bradley-Terry fit of one group of players, with Firth's correction.
//!
//! A difference in rating is the log-odds of the expected score, with a draw as half a win. That
//! needs no model of draws: they show in the [intervals](super::intervals), as less scatter.
//!
//! Maximum likelihood exaggerates gaps that rest on few games, and makes a clean sweep infinite.
//! Firth's remedy credits each pairing with a share of a draw, by its leverage: that is 1 where it
//! alone joins two players, and near 0 where many other games do.

use super::{
    crosstable::Samples,
    expected_score, information,
    laplacian::{Covariance, Laplacian, add_multiple},
};

/// For each unit of leverage. Firth's is the dispersion: 1 with no draws, and 0 with nothing else.
const ADDED_DRAWS: f64 = 0.5;
/// Leverages and ratings depend on each other, and are worked out in turn this often.
const PASSES: usize = 2;
const MAX_NEWTON_STEPS: usize = 200;
/// In log-odds: no gap between two who met changes by more in one step,
const LONGEST_STEP: f64 = 1.0;
/// and a step this short is the last.
const SHORTEST_STEP: f64 = 1e-7;

/// The games between two players.
pub(super) struct Edge {
    pub players: [usize; 2],
    /// From the side of the first.
    pub samples: Samples,
    pub games: f64,
    pub points: f64,
    /// The share that these games have in what is known of the gap between the two.
    pub leverage: f64,
}

impl Edge {
    pub fn new(players: [usize; 2], samples: Samples) -> Self {
        let games = samples.kinds().map(|[count, games, _]| count * games).sum();
        let points = samples.kinds().map(|[count, _, points]| count * points).sum();
        Self { players, samples, games, points, leverage: 0.0 }
    }

    pub fn lead(&self, ratings: &[f64]) -> f64 {
        ratings[self.players[0]] - ratings[self.players[1]]
    }

    fn added_draws(&self) -> f64 {
        ADDED_DRAWS * self.leverage
    }

    fn weight(&self, ratings: &[f64]) -> f64 {
        (self.games + self.added_draws()) * information(self.lead(ratings))
    }

    /// The points that the first player won beyond what was expected.
    fn surplus(&self, ratings: &[f64]) -> f64 {
        let expected = (self.games + self.added_draws()) * expected_score(self.lead(ratings));
        self.points + self.added_draws() / 2.0 - expected
    }
}

pub(super) struct Fit {
    pub edges: Vec<Edge>,
    /// In log-odds. Only their differences mean anything.
    pub ratings: Vec<f64>,
    pub covariance: Covariance,
}

impl Fit {
    /// The `edges` must join all the players.
    pub fn new(players: usize, mut edges: Vec<Edge>) -> Self {
        let mut ratings = vec![0.0; players];
        let mut covariance = update_leverages(&mut edges, &ratings);
        for _ in 0..PASSES {
            maximise_likelihood(&edges, &mut ratings);
            covariance = update_leverages(&mut edges, &ratings);
        }
        Self { edges, ratings, covariance }
    }
}

fn information_matrix(edges: &[Edge], ratings: &[f64]) -> Laplacian {
    let weights = edges.iter().map(|edge| (edge.players, edge.weight(ratings)));
    Laplacian::grounded(ratings.len(), weights.collect())
}

fn update_leverages(edges: &mut [Edge], ratings: &[f64]) -> Covariance {
    let covariance = information_matrix(edges, ratings).inverse();
    for edge in edges {
        edge.leverage = (edge.weight(ratings) * covariance.of_gap(edge.players)).min(1.0);
    }
    covariance
}

/// Newton's method.
fn maximise_likelihood(edges: &[Edge], ratings: &mut [f64]) {
    for _ in 0..MAX_NEWTON_STEPS {
        let mut gradient = vec![0.0; ratings.len()];
        for edge in edges {
            let surplus = edge.surplus(ratings);
            gradient[edge.players[0]] += surplus;
            gradient[edge.players[1]] -= surplus;
        }
        let step = information_matrix(edges, ratings).solve(gradient);
        let length = edges.iter().map(|edge| edge.lead(&step).abs()).fold(0.0, f64::max);
        add_multiple(ratings, (LONGEST_STEP / length).min(1.0), &step);
        if length < SHORTEST_STEP {
            break;
        }
    }
}
