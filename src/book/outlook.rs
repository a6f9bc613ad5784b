//! What moves are worth in practice: against an opponent with no book, who goes by its own search.
//!
//! Minimax takes every reply to be the best. Where that loses anyway, it walks into the line that is
//! easiest to answer. So the book plays the sound move that such an opponent does worst against.

use std::cmp::Reverse;

use super::{Edge, Entry};
use crate::{eval::sigmoid, search::Value};

/// Between strong players, a lead of this many centipawns makes the odds *e* times better.
const SCALE: f32 = 80.0;
/// Against the best reply, a sound move gives up no more than this share of a point.
const RISK: f32 = 0.04;
/// In play, a move that only its position's own search speaks for is marked down by this many
/// centipawns. The best of several noisy scores is partly luck, and less so with each position.
const CAUTION: f32 = 24.0;
/// Moves that are this near to the best are played as often.
const AS_GOOD: i32 = 5;

/// A move's score for its player, in a game where only one side has the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outlook {
    pub with_book: i16,
    pub without: i16,
}

/// The share of a point that `score` is worth.
pub(crate) fn points(score: i32) -> f32 {
    sigmoid(score as f32 / SCALE)
}

impl Edge {
    /// What it is worth to a player with the book.
    pub fn hope(&self) -> i32 {
        self.bounds.clamp(self.outlook.with_book)
    }
}

impl Entry {
    /// The moves that risk little against the best reply. The best by minimax is always one.
    pub fn sound(&self) -> impl Iterator<Item = &Edge> {
        let best = self.best();
        let least = points(best.estimate()) - RISK;
        let secured = self.bounds().lower;
        // A proven draw is given up only for a move that stands better, and a proven win never.
        let is_safe = move |edge: &Edge| {
            edge.bounds.upper > best.bounds.lower
                && (edge.bounds.lower == secured || edge.estimate() > 0)
                && points(edge.estimate()) >= least
        };
        self.edges.iter().filter(move |edge| edge.rank() == best.rank() || is_safe(edge))
    }

    /// The moves that are as good to play as any, the best first. There are none in a lost
    /// position, where a search finds the longer resistance.
    pub fn playable(&self) -> Vec<&Edge> {
        let worth = |edge: &Edge| match edge.bounds.value() {
            Some(_) => edge.estimate(),
            None => edge.hope() - (CAUTION / (1.0 + edge.positions as f32).sqrt()) as i32,
        };
        let mut edges: Vec<_> =
            self.sound().filter(|edge| edge.bounds.upper > Value::Loss).collect();
        let Some(best) = (0..edges.len()).min_by_key(|&index| Reverse(worth(edges[index]))) else {
            return edges;
        };
        edges.swap(0, best);
        let least = worth(edges[0]) - AS_GOOD;
        edges.retain(|edge| worth(edge) >= least);
        edges
    }
}

/// How far apart two searches put one move at this `ply`: a move that seems so much worse is *e*
/// times less likely to be played. It is fitted to the engine's games at 120,000 nodes a move.
#[cfg(feature = "cli")]
pub(crate) fn temperature(ply: usize) -> f32 {
    8.0 * libm::exp2f((ply.clamp(10, 17) - 10) as f32 / 5.0)
}

#[cfg(feature = "cli")]
impl Edge {
    /// What it is worth to a player with no book, whose opponent has one.
    pub fn fear(&self) -> i32 {
        self.bounds.clamp(self.outlook.without)
    }
}

#[cfg(feature = "cli")]
impl Entry {
    /// The chance that a player with no book makes a move, if this is `ply`. That goes by
    /// the votes, and the searched scores share one more among them.
    pub fn likelihood(&self, ply: usize) -> impl Fn(&Edge) -> f32 {
        let (best, temperature) = (f32::from(self.searched()), temperature(ply));
        let weight = move |edge: &Edge| libm::expf((f32::from(edge.searched) - best) / temperature);
        let total: f32 = self.edges.iter().map(weight).sum();
        let votes = f32::from(self.polls()) + 1.0;
        move |edge| (f32::from(edge.votes) + weight(edge) / total) / votes
    }

    /// The outlook of a move that leads here, if this is `ply`.
    pub fn outlook(&self, ply: usize) -> Outlook {
        let hope = self.sound().map(Edge::hope).fold(i32::MIN, i32::max);
        let likelihood = self.likelihood(ply);
        let (mut gained, mut lost) = (0.0, 0.0);
        for edge in &self.edges {
            let chance = likelihood(edge);
            gained += chance * points(edge.fear());
            lost += chance * points(-edge.fear());
        }
        let fear = SCALE * libm::logf(gained / lost);
        Outlook { with_book: -fear.round() as i16, without: -hope as i16 }
    }
}
