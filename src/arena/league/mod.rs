//! A league: a folder of bots and their games, which lasts.
//!
//! `league.json` lists the bots, `bots/N` holds a copy of each, and `games.jsonl` has every game.

mod copy;
mod schedule;
mod table;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

pub(crate) use self::table::LeagueTable;
use super::{
    MatchError, SettingError,
    game_log::{self, GameLog},
    names,
    openings::RandomOpenings,
    plan::Plan,
    pool::Pool,
    program,
    runner::Runner,
    spec::Spec,
};
use crate::{
    files::{FileError, FileName, Lock, TextFile, state},
    game::Rules,
};

const FORMAT: state::Format = state::Format { name: "ninefold-league", version: 1 };

/// What all the games of a league share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    #[serde(with = "crate::json::as_text")]
    pub rules: Rules,
    /// The words that every bot's own are added to.
    pub each: Vec<String>,
    /// The length of the random openings.
    pub plies: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Member {
    /// Its `dir` is relative to the league's folder.
    spec: Spec,
    checksum: String,
}

#[derive(Serialize, Deserialize)]
struct Roster {
    #[serde(flatten)]
    terms: Terms,
    players: Vec<Member>,
}

pub(crate) struct League {
    root: PathBuf,
    roster: Roster,
    _lock: Option<Lock>,
}

/// A bot cannot be entered.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EntryError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Start(#[from] MatchError),
    #[error(transparent)]
    File(#[from] FileError),
}

impl League {
    /// Opens a league to look at, which may be done while it plays.
    pub fn read(root: &Path) -> Result<Self, FileError> {
        let path = root.join("league.json");
        let roster: Option<Roster> = FORMAT.read(&path)?;
        let roster = roster.ok_or_else(|| FileName::of(root).error("there is no league here"))?;
        if roster.terms.plies > RandomOpenings::max_plies(roster.terms.rules) {
            return Err(FileName::of(&path).error("its openings are too long"));
        }
        Ok(Self { root: root.into(), roster, _lock: None })
    }

    /// Opens a league to change. With `terms`, it is started if it is new.
    pub fn claim(root: &Path, terms: Option<Terms>) -> Result<Self, FileError> {
        if terms.is_none() {
            Self::read(root)?;
        }
        let lock = Some(Lock::folder(root)?);
        Ok(match terms.filter(|_| !root.join("league.json").exists()) {
            Some(terms) => Self {
                root: root.into(),
                roster: Roster { terms, players: Vec::new() },
                _lock: lock,
            },
            None => Self { _lock: lock, ..Self::read(root)? },
        })
    }

    pub const fn terms(&self) -> &Terms {
        &self.roster.terms
    }

    fn names(&self) -> Vec<String> {
        self.roster.players.iter().map(|member| member.spec.name.clone()).collect()
    }

    /// The bots as they are run.
    pub fn players(&self) -> Vec<Spec> {
        self.roster.players.iter().map(|member| copy::runnable(&member.spec, &self.root)).collect()
    }

    /// Enters the bot that `words` describe, once its copy has shown that it runs. Returns its name.
    pub fn add(&mut self, words: &[String], runner: &Runner) -> Result<String, EntryError> {
        let mut spec = Spec::read(&self.terms().each, words)?;
        spec.name = self.name_for(&spec, words.iter().any(|word| word.starts_with("name=")))?;
        let folder = format!("bots/{}", self.roster.players.len() + 1);
        let spec = copy::keep(spec, &self.root, &folder)?;
        let runnable = copy::runnable(&spec, &self.root);
        if let Err(error) =
            runner.check_players(self.terms().rules, std::slice::from_ref(&runnable))
        {
            let _ = fs::remove_dir_all(self.root.join(folder));
            return Err(error.into());
        }
        self.roster.players.push(Member { spec, checksum: program::checksum(&runnable) });
        FORMAT.write(&self.root.join("league.json"), &self.roster)?;
        Ok(runnable.name)
    }

    /// A name that no other bot has. One that `is_chosen` by the user is never changed.
    fn name_for(&self, spec: &Spec, is_chosen: bool) -> Result<String, SettingError> {
        let mut names = self.names();
        if names.len() == Plan::MAX_PLAYERS {
            return Err(SettingError::new(format!("a league has at most {} bots", names.len())));
        }
        if is_chosen && names.contains(&spec.name) {
            return Err(SettingError::new(format!("the league has a bot named {}", spec.name)));
        }
        let level = spec.level().filter(|_| !is_chosen);
        names.push(level.map_or_else(|| spec.name.clone(), |level| format!("level-{level}")));
        Ok(names::by_number(names).pop().unwrap_or_default())
    }

    fn warn_of_changed_programs(&self) {
        for (member, spec) in self.roster.players.iter().zip(self.players()) {
            if member.checksum != program::checksum(&spec) {
                log::warn!("the program of {} has changed since it was entered", spec.name);
            }
        }
    }

    fn games_path(&self) -> PathBuf {
        self.root.join("games.jsonl")
    }

    /// All the games so far.
    pub fn pool(&self, keeps_chronicle: bool) -> Result<Pool, FileError> {
        let mut pool = Pool::new(self.terms().rules, self.names(), keeps_chronicle);
        let path = self.games_path();
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            for game in GameLog::new::<()>(TextFile::open(&path)?, &game_log::LEAGUE)?.1 {
                let (record, game) = game?;
                pool.add(&record, game);
            }
        }
        Ok(pool)
    }
}
