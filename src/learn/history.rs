//! What a learning folder has done so far: its `learn.json`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{
    files::{FileError, state},
    game::Rules,
};

const FORMAT: state::Format = state::Format { name: "ninefold-learn", version: 1 };

/// What decides a generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub games: u64,
    pub nodes: u64,
    pub steps: u64,
    /// Without this, half of the games are under each rule set.
    #[serde(with = "serde_with::As::<Option<serde_with::DisplayFromStr>>")]
    pub rules: Option<Rules>,
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { games: 20_000, nodes: 8000, steps: 5000, rules: None, seed: 0 }
    }
}

/// One finished turn of playing, training and testing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Generation {
    /// The positions that it was trained on.
    pub positions: u64,
    /// Its gain over the best network before it, and half the 95% interval of that.
    pub elo: f64,
    pub elo_error: Option<f64>,
    pub test_games: u64,
    pub promoted: bool,
    /// The test for that gain, and then any under the other rules. Older folders do not have them.
    #[serde(default)]
    pub tests: Vec<Test>,
}

impl Generation {
    /// It is promoted if it has passed under each rule set that `settings` learn.
    pub(super) fn new(positions: u64, tests: Vec<Test>, settings: Settings) -> Self {
        let is_learned = |test: &&Test| settings.rules.is_none_or(|rules| rules == test.rules);
        let promoted = tests.iter().filter(is_learned).all(Test::is_passed);
        let Test { elo, elo_error, games, .. } = tests[0];
        Self { positions, elo, elo_error, test_games: games, promoted, tests }
    }
}

/// A match of a candidate against the best network before it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Test {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
    pub rules: Rules,
    pub games: u64,
    pub elo: f64,
    pub elo_error: Option<f64>,
    /// The SPRT's verdict, unless the games ran out first.
    pub passed: Option<bool>,
}

impl Test {
    pub(super) fn is_passed(&self) -> bool {
        self.passed == Some(true)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub generations: Vec<Generation>,
    /// Those of the generation under way, or else of the last.
    pub settings: Settings,
    pub under_way: bool,
    /// The positions that the generation under way has been trained on.
    pub positions: u64,
    /// The first generations, if a network from elsewhere has since replaced what they learned.
    #[serde(default)]
    pub superseded: usize,
}

impl History {
    pub(super) fn read(path: &Path) -> Result<Option<Self>, FileError> {
        FORMAT.read(path)
    }

    pub(super) fn write(&self, path: &Path) -> Result<(), FileError> {
        FORMAT.write(path, self)
    }

    /// The sum of the gains of the promoted generations that led to the best network.
    pub fn gain(&self) -> f64 {
        let lineage = self.generations.iter().skip(self.superseded);
        lineage.filter(|own| own.promoted).fold(0.0, |sum, own| sum + own.elo)
    }
}
