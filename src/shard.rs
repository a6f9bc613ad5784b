//! Splitting a numbered list of jobs between machines.

use std::{fmt, str::FromStr};

/// Slice `K` of `N`, counted from 1: the jobs `K - 1`, `K - 1 + N`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// How many shards there are.
    pub const fn count(self) -> u64 {
        self.count
    }

    /// How many of the jobs below `total` are this shard's.
    pub const fn len(self, total: u64) -> u64 {
        total.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    /// This shard's job number `nth`, from 0.
    pub const fn job(self, nth: u64) -> u64 {
        nth * self.count + self.number - 1
    }

    /// The reverse of [`Self::job`], if `job` is this shard's.
    pub fn place_of(self, job: u64) -> Option<u64> {
        (job % self.count == self.number - 1).then_some(job / self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
        match parts {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("a shard is K/N, with K from 1 to N"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
