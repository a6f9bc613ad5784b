//! The header of a match file, which says what match its games are of.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{names, plan::Plan};
use crate::{
    arena::running::player::program::{self, Likeness},
    files::{FileError, TextFile, game_log::GameLogFile},
    records::game_log::MATCH,
    shard::Shard,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    pub shard: Shard,
    #[serde(flatten)]
    pub plan: Plan,
    /// A checksum of each player's program, as it was at the start.
    #[serde(default)]
    pub programs: Vec<String>,
}

impl Header {
    pub const fn new(plan: Plan, shard: Shard, programs: Vec<String>) -> Self {
        Self { shard, plan, programs }
    }

    /// The players whose programs are known to differ from those of `other`.
    pub fn changed_programs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let checksums = self.programs.iter().zip(&other.programs);
        let changed = self
            .plan
            .players
            .iter()
            .zip(checksums)
            .filter(|(_, (a, b))| program::compare(a, b) == Likeness::Changed);
        changed.map(|(player, _)| player.name.as_str())
    }

    /// What keeps `other` from being another shard of the same match.
    pub fn conflict(&self, other: &Self) -> Option<String> {
        if self.plan != other.plan {
            return Some(format!("other {}", self.plan.differences(&other.plan)));
        }
        self.changed_programs(other).next().map(|player| format!("another program for {player}"))
    }
}

pub(crate) type MatchFile = GameLogFile<Header>;

impl MatchFile {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(TextFile::open(path)?, MATCH)?.checked()
    }

    /// Refuses a header that no match could have had.
    pub fn checked(self) -> Result<Self, FileError> {
        let plan = &self.header.plan;
        let damaged =
            |why: &dyn std::fmt::Display| self.blame(format!("the header is damaged: {why}"));
        plan.validate().map_err(|why| damaged(&why))?;
        if names::by_number(plan.names()) != plan.names() {
            return Err(damaged(&"two players have one name"));
        }
        Ok(self.with_conflicts(Header::conflict))
    }
}
