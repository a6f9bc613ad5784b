//! Everything that decides a match's games, and their order.
//!
//! A *pair* is one opening played with both colours by two players. A *round* is one pair for each
//! pairing of the tournament. Pairs are numbered through the whole match, and so are games.

use serde::{Deserialize, Serialize};

use super::{spec::Spec, stats::Sprt};
use crate::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tournament {
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

/// Two files hold the same match if their plans are equal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    #[serde(with = "super::record::as_text")]
    pub rules: Rules,
    pub tournament: Tournament,
    pub rounds: u32,
    pub seed: u64,
    /// Where the openings come from, in words that change if they do.
    pub openings: String,
    pub sprt: Option<Sprt>,
    pub players: Vec<Spec>,
}

impl Plan {
    pub const MAX_PLAYERS: usize = 100;

    /// Who meets whom in each round, by place in `players`.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let hosts = if self.tournament == Tournament::Gauntlet { 1 } else { count };
        (0..hosts).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub fn pairs(&self) -> u64 {
        u64::from(self.rounds) * self.pairings().len() as u64
    }

    /// The names of the settings in which `other` differs.
    pub fn differences(&self, other: &Self) -> String {
        let fields = [
            ("rules", self.rules != other.rules),
            ("tournament", self.tournament != other.tournament),
            ("rounds", self.rounds != other.rounds),
            ("seed", self.seed != other.seed),
            ("openings", self.openings != other.openings),
            ("sprt", self.sprt != other.sprt),
            ("players or their limits", self.players != other.players),
        ];
        fields
            .iter()
            .filter(|(_, differs)| *differs)
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// Tells players of one name apart by a number.
pub(crate) fn make_names_unique(players: &mut [Spec]) {
    for index in 1..players.len() {
        let base = players[index].name.clone();
        for number in 2.. {
            if players[..index].iter().all(|earlier| earlier.name != players[index].name) {
                break;
            }
            players[index].name = format!("{base}-{number}");
        }
    }
}
