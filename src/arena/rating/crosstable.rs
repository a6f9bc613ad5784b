//! Who scored what against whom, and how much of that is evidence.
//!
//! Two games from one opening with the colours swapped are one sample, a *pair*. A game that went
//! exactly as an earlier one did is no evidence, and nor is the other game of its pair, which alone
//! would bring in the luck of the opening.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use super::{Results, groups};

/// All that ratings need to know of a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameResult {
    /// X, and then O.
    pub players: [usize; 2],
    /// What X scored.
    pub half_points: usize,
    /// A number that the two games of a pair share, unless games are to count singly.
    pub round: Option<u64>,
    /// A number that is the same for two games that went the same way.
    pub digest: u64,
}

impl GameResult {
    /// For a game that was not drawn.
    pub const fn loser(&self) -> usize {
        self.players[self.half_points / 2]
    }
}

/// Independent results, from one player's side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Samples {
    /// Losses, draws and wins that are in no pair.
    pub singles: [u64; 3],
    pub pairs: [u64; 5],
}

impl Samples {
    /// For each kind of sample: how many there are, the games in one, and the points won in one.
    pub fn kinds(&self) -> impl Iterator<Item = [f64; 3]> {
        let singles = self.singles.iter().zip(0..).map(|(&count, halves)| (count, 1.0, halves));
        let pairs = self.pairs.iter().zip(0..).map(|(&count, halves)| (count, 2.0, halves));
        let all = singles.chain(pairs);
        all.map(|(count, games, halves)| [count as f64, games, f64::from(halves) / 2.0])
    }
}

/// The games between two players, from the side of the one with the lower number.
#[derive(Clone, Copy, Debug, Default)]
struct Pairing {
    played: Results,
    rated: Results,
    /// The rated games that are in no pair.
    singles: [u64; 3],
}

/// A game whose pair is not whole yet.
#[derive(Clone, Copy)]
struct Leg {
    half_points: usize,
    is_repeat: bool,
}

#[derive(Default)]
pub(crate) struct Crosstable {
    pairings: BTreeMap<[usize; 2], Pairing>,
    /// By X and O, and round.
    first_legs: HashMap<([usize; 2], u64), Leg>,
    /// The digest of each game, mixed with its players.
    seen: HashSet<u64>,
    games: u64,
}

impl Crosstable {
    /// Counts a game between two different players, and says whether it is a repeat.
    pub fn add(&mut self, game: GameResult) -> bool {
        let [x, o] = game.players;
        let half_points = if x < o { game.half_points } else { 2 - game.half_points };
        let is_repeat = !self.seen.insert(
            BuildHasherDefault::<DefaultHasher>::new().hash_one((game.players, game.digest)),
        );
        let first_leg = game.round.and_then(|round| self.first_legs.remove(&([o, x], round)));
        let pairing = self.pairings.entry([x.min(o), x.max(o)]).or_default();
        self.games += 1;
        pairing.played.games[half_points] += 1;

        let Some(first) = first_leg else {
            if let Some(round) = game.round {
                self.first_legs.insert((game.players, round), Leg { half_points, is_repeat });
            }
            if !is_repeat {
                pairing.rated.games[half_points] += 1;
                pairing.singles[half_points] += 1;
            }
            return is_repeat;
        };
        pairing.played.pairs[first.half_points + half_points] += 1;
        if !first.is_repeat {
            pairing.singles[first.half_points] -= 1;
            if is_repeat {
                pairing.rated.games[first.half_points] -= 1;
            } else {
                pairing.rated.games[half_points] += 1;
                pairing.rated.pairs[first.half_points + half_points] += 1;
            }
        }
        is_repeat
    }

    pub const fn games(&self) -> u64 {
        self.games
    }

    /// The games that went exactly as an earlier one did.
    pub fn repeats(&self) -> u64 {
        self.games - self.seen.len() as u64
    }

    /// The games that are evidence.
    pub fn rated_games(&self) -> u64 {
        self.pairings.values().map(|pairing| pairing.rated.game_count()).sum()
    }

    /// Each player and opponent who have met, in both orders, with what the first scored.
    pub fn played(&self) -> impl Iterator<Item = ([usize; 2], Results)> {
        self.both_ways(|pairing| pairing.played)
    }

    /// The same, with only the games that are evidence.
    pub fn rated(&self) -> impl Iterator<Item = ([usize; 2], Results)> {
        self.both_ways(|pairing| pairing.rated)
    }

    /// What player 0 has scored against everyone: in all its games, and in those that are evidence.
    pub fn totals_of_first(&self) -> [Results; 2] {
        let own = || self.pairings.range(..[1, 0]).map(|(_, pairing)| pairing);
        [own().map(|pairing| pairing.played).sum(), own().map(|pairing| pairing.rated).sum()]
    }

    /// A number for each of the `players`, which two share if a chain of rated games joins them.
    pub fn groups(&self, players: usize) -> Vec<usize> {
        groups::joined(players, self.samples().map(|(pairing, _)| pairing))
    }

    fn both_ways(
        &self,
        results: fn(&Pairing) -> Results,
    ) -> impl Iterator<Item = ([usize; 2], Results)> {
        self.pairings.iter().flat_map(move |(&[a, b], pairing)| {
            [([a, b], results(pairing)), ([b, a], results(pairing).reversed())]
        })
    }

    /// The evidence between each two players that have any.
    pub(super) fn samples(&self) -> impl Iterator<Item = ([usize; 2], Samples)> {
        let rated = self.pairings.iter().filter(|(_, pairing)| pairing.rated.game_count() > 0);
        rated.map(|(&players, pairing)| {
            (players, Samples { singles: pairing.singles, pairs: pairing.rated.pairs })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_with_a_repeat_in_it_is_no_evidence() {
        let mut table = Crosstable::default();
        // Round 0 is new, 1 and 2 each repeat one of its games, and 3 is half played. X wins all.
        for (round, x, digest) in
            [(0, 0, 1), (1, 1, 2), (0, 1, 3), (1, 0, 1), (2, 1, 3), (2, 0, 4), (3, 1, 5)]
        {
            table.add(GameResult {
                players: [x, 1 - x],
                half_points: 2,
                round: Some(round),
                digest,
            });
        }
        let [played, rated] = table.totals_of_first();
        assert_eq!(played, Results { games: [4, 0, 3], pairs: [0, 0, 3, 0, 0] });
        assert_eq!(rated, Results { games: [2, 0, 1], pairs: [0, 0, 1, 0, 0] });
        assert_eq!((table.repeats(), table.samples().next().unwrap().1.singles), (2, [1, 0, 0]));
    }
}
