//! Everything that decides a match's games, and their order.
//!
//! A *pair* is one opening played by two players, usually twice: once with each colour. Its games
//! are its *legs*. A *round* is one pair for each pairing of the tournament. Pairs are numbered
//! through the whole match.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::names;
use crate::{
    arena::{SettingError, rating::Sprt, running::player::config::PlayerConfig},
    game::Rules,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tournament {
    #[default]
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

/// Two files hold the same match if their plans are equal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    pub rules: Rules,
    pub tournament: Tournament,
    pub rounds: u32,
    /// Each opening is played once, and the colours change from round to round.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub single_games: bool,
    /// The figures rest on games, even where there are pairs.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub trinomial: bool,
    pub seed: u64,
    /// Where the openings come from, in words that change if they do.
    pub openings: String,
    pub sprt: Option<Sprt>,
    pub players: Vec<PlayerConfig>,
}

impl Plan {
    pub const MAX_PLAYERS: usize = 100;

    pub fn validate(&self) -> Result<(), SettingError> {
        let refuse = |why: String| Err(SettingError::new(why));
        if !(2..=Self::MAX_PLAYERS).contains(&self.players.len()) {
            return refuse(format!("a match has from 2 to {} players", Self::MAX_PLAYERS));
        }
        if self.sprt.is_some() && self.players.len() != 2 {
            return refuse("an SPRT is between two players".into());
        }
        for config in &self.players {
            let own = config.option("Rules").and_then(|rules| rules.parse::<Rules>().ok());
            if own.is_some_and(|own| own != self.rules) {
                return refuse(format!(
                    "the Rules option of {} is not the match's, {}",
                    config.name, self.rules
                ));
            }
        }
        self.sprt.map_or(Ok(()), |sprt| sprt.validate())
    }

    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name.clone()).collect()
    }

    /// The same plan, with players of one name told apart by what they differ in.
    pub fn with_distinct_names(&self) -> Self {
        self.with_names(names::by_differences(&self.players))
    }

    /// The same plan, with players of one name told apart by a number, as some match files have them.
    pub fn with_numbered_names(&self) -> Self {
        self.with_names(names::by_number(self.names()))
    }

    fn with_names(&self, names: Vec<String>) -> Self {
        let rename =
            |(config, name): (&PlayerConfig, String)| PlayerConfig { name, ..config.clone() };
        Self { players: self.players.iter().zip(names).map(rename).collect(), ..self.clone() }
    }

    /// Who meets whom in each round, by place in `players`.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let hosts = if self.tournament == Tournament::Gauntlet { 1 } else { count };
        (0..hosts).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub fn pairs(&self) -> u64 {
        u64::from(self.rounds) * self.pairings().len() as u64
    }

    /// Whether the figures rest on pairs of games, and not on single ones.
    pub const fn is_paired(&self) -> bool {
        !self.single_games && !self.trinomial
    }

    /// The legs that are played in `round`. In leg 0, the first of a pairing has X.
    pub fn legs(&self, round: u32) -> &'static [usize] {
        match (self.single_games, round % 2) {
            (false, _) => &[0, 1],
            (true, 0) => &[0],
            (true, _) => &[1],
        }
    }

    /// The names of the settings in which `other` differs.
    pub fn differences(&self, other: &Self) -> String {
        let fields = [
            ("rules", self.rules != other.rules),
            ("tournament", self.tournament != other.tournament),
            ("rounds", self.rounds != other.rounds),
            ("games in a round", self.single_games != other.single_games),
            ("report", self.trinomial != other.trinomial),
            ("seed", self.seed != other.seed),
            ("openings", self.openings != other.openings),
            ("sprt", self.sprt != other.sprt),
            ("players or their limits", self.players != other.players),
        ];
        let differing = fields.iter().filter(|(_, differs)| *differs);
        differing.map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
    }
}
