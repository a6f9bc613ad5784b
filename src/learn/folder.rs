//! The files of a learning folder, and keeping `best.nnue` true to its history.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::History;
use crate::{
    eval::Network,
    files::{FileError, FileName, whole},
    game::Rules,
};

/// A network is trained on the games of this many generations, its own included.
const WINDOW: usize = 5;

/// The files of one generation.
pub(super) struct Files {
    pub folder: PathBuf,
    /// The best network when it began.
    pub incumbent: PathBuf,
    pub games: PathBuf,
    pub candidate: PathBuf,
    /// The match in which the candidate has to gain.
    pub test: PathBuf,
}

impl Files {
    pub fn of(root: &Path, generation: usize) -> Self {
        let folder = root.join(format!("generation-{generation}"));
        Self {
            incumbent: folder.join("incumbent.nnue"),
            games: folder.join("selfplay.games"),
            candidate: folder.join("candidate.nnue"),
            test: folder.join("test.jsonl"),
            folder,
        }
    }

    /// The match in which the candidate's head for `rules` has to hold its own.
    pub fn regression_test(&self, rules: Rules) -> PathBuf {
        self.folder.join(format!("test-{rules}.jsonl"))
    }

    /// Makes the folder of a new generation. Old work in it would be taken for that one's own.
    pub fn create(&self, incumbent: &Network) -> Result<(), FileError> {
        let name = FileName::of(&self.folder);
        if [&self.games, &self.candidate, &self.test].iter().any(|path| path.exists()) {
            return Err(name.error("it holds work that learn.json has no record of; move it away"));
        }
        whole::create_folder(&self.folder)?;
        whole::replace(&self.incumbent, &incumbent.to_bytes())
    }
}

pub(super) fn best(root: &Path) -> PathBuf {
    root.join("best.nnue")
}

/// The copy that a generation keeps of the network that `history` calls the best, if it is there.
fn recorded_best(root: &Path, history: &History) -> Result<Option<Network>, FileError> {
    let finished = history.generations.len();
    let path = match history.generations.last() {
        _ if history.under_way => Files::of(root, finished + 1).incumbent,
        Some(last) if last.promoted => Files::of(root, finished).candidate,
        Some(_) => Files::of(root, finished).incumbent,
        None => return Ok(None),
    };
    path.exists().then(|| whole::read_network(&path)).transpose()
}

/// Restores a `best.nnue` that is missing. If another network has taken its place, the gains so far
/// are not that one's, and count no more.
pub(super) fn reconcile_best(root: &Path, history: &mut History) -> Result<(), FileError> {
    let path = best(root);
    let recorded = recorded_best(root, history)?;
    if !path.exists() {
        return restore_best(&path, recorded, history);
    }
    let found = whole::read_network(&path)?;
    if recorded.is_none_or(|recorded| recorded == found) {
        return Ok(());
    }
    if !history.under_way {
        history.superseded = history.generations.len();
        return Ok(());
    }
    // A run may have been killed between promoting its candidate and recording that.
    let candidate = Files::of(root, history.generations.len() + 1).candidate;
    if whole::read_network(&candidate).is_ok_and(|candidate| candidate == found) {
        return Ok(());
    }
    let why = "it was replaced during a generation; move it away until that generation has ended";
    Err(FileName::of(&path).error(why))
}

fn restore_best(
    path: &Path,
    recorded: Option<Network>,
    history: &History,
) -> Result<(), FileError> {
    if let Some(network) = recorded {
        log::warn!("{} was missing, and is restored from the last generation", path.display());
        return whole::create(path, &network.to_bytes());
    }
    if history.generations.iter().any(|generation| generation.promoted) {
        return Err(FileName::of(path).error("it is missing, and so is the last generation's copy"));
    }
    if !history.generations.is_empty() {
        log::warn!("{} was missing, and begins again as the built-in network", path.display());
    }
    whole::create(path, &Network::embedded().to_bytes())
}

/// The games of generation `number` and the few before, and any that are in the folder itself.
pub(super) fn training_files(root: &Path, number: usize) -> Result<Vec<PathBuf>, FileError> {
    let entries = fs::read_dir(root).map_err(|error| FileName::of(root).error(error))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "games"));
    files.sort();
    let latest = (1..=number).rev().take(WINDOW).map(|number| Files::of(root, number).games);
    files.extend(latest.filter(|path| path.exists()));
    Ok(files)
}
