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
    #[serde(with = "crate::json::as_optional_text")]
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
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub generations: Vec<Generation>,
    /// Those of the generation under way, or else of the last.
    pub settings: Settings,
    pub under_way: bool,
    /// The positions that the generation under way has been trained on.
    pub positions: u64,
}

impl History {
    pub(super) fn read(path: &Path) -> Result<Option<Self>, FileError> {
        FORMAT.read(path)
    }

    pub(super) fn write(&self, path: &Path) -> Result<(), FileError> {
        FORMAT.write(path, self)
    }

    /// The sum of the promoted generations' gains.
    pub fn gain(&self) -> f64 {
        self.generations.iter().filter(|own| own.promoted).fold(0.0, |sum, own| sum + own.elo)
    }
}
