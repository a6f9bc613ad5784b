//! Which two players should meet next.
//!
//! First those that join two groups. Then those whose game adds most to the determinant of the
//! information matrix (a D-optimal design): players of like strength whose gap is ill known.

use super::{
    ELO_PER_LOGIT, Rating, Ratings, groups, information,
    laplacian::{Covariance, Laplacian},
};

/// What is known of a rating before any game, as the games between equals that would tell as much.
const PRIOR_GAMES: f64 = 0.1;
/// Only the part of a gap beyond so many standard errors is believed. To pair the lucky with the
/// lucky, as a Swiss tournament does, would spread the ratings further than the truth.
const CAUTION: f64 = 4.5;

pub(crate) struct Matchmaker {
    strengths: Vec<Strength>,
    group_of: Vec<usize>,
    covariance: Covariance,
}

/// A rating in log-odds, and the least variance that its number of games could leave it.
#[derive(Clone, Copy)]
struct Strength {
    rating: f64,
    variance: f64,
}

impl Strength {
    /// The information to be hoped for in a game against `other`.
    fn information_against(self, other: Self) -> f64 {
        let error = (self.variance + other.variance).sqrt();
        let sure_gap = (self.rating - other.rating).abs() - CAUTION * error;
        information(sure_gap.max(0.0))
    }
}

impl Matchmaker {
    /// `games` has the number that are played or under way between each two players.
    pub fn new(Ratings(ratings): &Ratings, games: &[([usize; 2], u64)]) -> Self {
        let mut totals = vec![PRIOR_GAMES; ratings.len()];
        for &(pairing, count) in games {
            pairing.into_iter().for_each(|player| totals[player] += count as f64);
        }
        let strength = |(own, games): (&Rating, f64)| Strength {
            rating: own.elo / ELO_PER_LOGIT,
            variance: 1.0 / (games * information(0.0)),
        };
        let strengths: Vec<Strength> = ratings.iter().zip(totals).map(strength).collect();
        let edge = |&([a, b], count): &([usize; 2], u64)| {
            ([a, b], count as f64 * strengths[a].information_against(strengths[b]))
        };
        let matrix = Laplacian {
            diagonal: vec![PRIOR_GAMES * information(0.0); ratings.len()],
            edges: games.iter().map(edge).collect(),
        };
        let group_of = groups::joined(ratings.len(), games.iter().map(|&(pairing, _)| pairing));
        Self { strengths, group_of, covariance: matrix.inverse() }
    }

    /// Whether a chain of games joins two players, or will.
    pub fn are_joined(&self, [a, b]: [usize; 2]) -> bool {
        self.group_of[a] == self.group_of[b]
    }

    /// The two of those that `may_meet` whose games would tell most.
    pub fn most_telling(&self, may_meet: impl Fn([usize; 2]) -> bool) -> Option<[usize; 2]> {
        let mut best = None;
        let mut most = (false, 0.0);
        for pairing in (0..self.strengths.len()).flat_map(|b| (0..b).map(move |a| [a, b])) {
            let joins = !self.are_joined(pairing);
            let doubt = self.covariance.of_gap(pairing);
            let could_be_best = (joins, doubt * information(0.0)) > most;
            if could_be_best && may_meet(pairing) {
                let merit = (joins, doubt * self.information_in(pairing));
                if merit > most {
                    best = Some(pairing);
                    most = merit;
                }
            }
        }
        best
    }

    /// Allows for a pair of games between two players, whatever their results will be.
    pub fn book(&mut self, pairing: [usize; 2]) {
        self.covariance.add_edge(pairing, 2.0 * self.information_in(pairing));
        let [from, to] = pairing.map(|player| self.group_of[player]);
        self.group_of.iter_mut().filter(|group| **group == from).for_each(|group| *group = to);
    }

    fn information_in(&self, [a, b]: [usize; 2]) -> f64 {
        self.strengths[a].information_against(self.strengths[b])
    }
}
