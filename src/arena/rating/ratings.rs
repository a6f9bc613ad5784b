//! Ratings for any number of players, fitted to all their games at once.
//!
//! Players that no chain of games joins are in different *groups*, which are fitted apart. In each,
//! 0 is the mean of some players, the *anchor*. The distance to a player is *bounded* only if
//! points have gone both ways along such a chain: after nothing but wins it could be any size.

use super::{
    Crosstable, ELO_PER_LOGIT,
    crosstable::Samples,
    fit::{Edge, Fit},
    groups, intervals,
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    /// Half the 95% interval, unless the games are too few or the rating is not bounded.
    pub error: Option<f64>,
    /// From 0, in the order of the groups' first players.
    pub group: usize,
    pub is_anchor: bool,
    pub is_bounded: bool,
}

/// By player.
pub(crate) struct Ratings(pub Vec<Rating>);

impl Ratings {
    /// A group that has none of the `anchor` gets its own: the most players whose distances from
    /// each other are bounded.
    pub fn fit(players: usize, table: &Crosstable, anchor: &[usize]) -> Self {
        Self::of_samples(players, table.samples().collect(), anchor)
    }

    pub(super) fn of_samples(
        players: usize,
        samples: Vec<([usize; 2], Samples)>,
        anchor: &[usize],
    ) -> Self {
        let group_of = groups::joined(players, samples.iter().map(|&(pairing, _)| pairing));
        let members = groups::members(&group_of);
        let place = |player: usize| members[group_of[player]].partition_point(|&own| own < player);
        let mut edges: Vec<Vec<Edge>> = members.iter().map(|_| Vec::new()).collect();
        for (pairing, samples) in samples {
            edges[group_of[pairing[0]]].push(Edge::new(pairing.map(place), samples));
        }

        let mut ratings = vec![Rating::default(); players];
        for (group, (members, edges)) in members.iter().zip(edges).enumerate() {
            let own_anchor = anchor.iter().copied().filter(|&player| group_of[player] == group);
            let rated = rate_group(Fit::new(members.len(), edges), own_anchor.map(place).collect());
            for (&player, rating) in members.iter().zip(rated) {
                ratings[player] = Rating { group, ..rating };
            }
        }
        Self(ratings)
    }

    /// The anchor of the first group that has bounded ratings, which is fit to be kept.
    pub fn firm_anchor(&self) -> Vec<usize> {
        let group = self.0.iter().filter(|own| own.is_bounded).map(|own| own.group).min();
        let is_firm = |own: Rating| own.is_anchor && Some(own.group) == group;
        (0..self.0.len()).filter(|&player| is_firm(self.0[player])).collect()
    }
}

fn rate_group(fit: Fit, mut anchor: Vec<usize>) -> Vec<Rating> {
    let players = fit.ratings.len();
    let scored_against = fit.edges.iter().flat_map(|edge| {
        let [a, b] = edge.players;
        [(edge.points > 0.0).then_some([a, b]), (edge.points < edge.games).then_some([b, a])]
    });
    let tier_of = groups::components(players, scored_against.flatten());
    let tiers = groups::members(&tier_of);
    if anchor.is_empty() {
        let largest =
            tiers.iter().rev().max_by_key(|tier| tier.len()).filter(|tier| tier.len() > 1);
        anchor = largest.cloned().unwrap_or_else(|| (0..players).collect());
    }
    let tier = tier_of[anchor[0]];
    let is_firm = tiers[tier].len() > 1 && anchor.iter().all(|&player| tier_of[player] == tier);

    let zero = intervals::mean_of(&fit.ratings, &anchor);
    let rating = |(player, half_width): (usize, Option<f64>)| {
        let is_bounded = is_firm && tier_of[player] == tier;
        Rating {
            elo: ELO_PER_LOGIT * (fit.ratings[player] - zero),
            error: half_width.filter(|_| is_bounded).map(|width| ELO_PER_LOGIT * width),
            group: 0,
            is_anchor: anchor.contains(&player),
            is_bounded,
        }
    };
    intervals::half_widths(&fit, &anchor).into_iter().enumerate().map(rating).collect()
}
