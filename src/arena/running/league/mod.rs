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
    matches::{names, plan::Plan},
    openings::RandomOpenings,
    player::{config::PlayerConfig, program},
    runner::Runner,
};
use crate::{
    arena::{MatchError, SettingError, reporting::pool::Pool},
    files::{FileError, FileName, Lock, TextFile, game_log::GameLogFile, state},
    game::Rules,
    notation::excerpt,
    records::game_log::{self, Header},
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
    #[serde(rename = "spec")]
    config: PlayerConfig,
    checksum: String,
    #[serde(default)]
    retired: bool,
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
    #[error(
        "{0}\nThat was a copy of only the files that it names. If it needs others, give their folder as dir="
    )]
    PartialCopy(MatchError),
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
            Some(terms) => Self { _lock: lock, ..Self::start(root, terms)? },
            None => Self { _lock: lock, ..Self::read(root)? },
        })
    }

    /// A league with no bots. It will change and delete what has its names, so none may be taken.
    fn start(root: &Path, terms: Terms) -> Result<Self, FileError> {
        let league =
            Self { root: root.into(), roster: Roster { terms, players: Vec::new() }, _lock: None };
        let is_taken = |path: &PathBuf| {
            path.is_file() || fs::read_dir(path).is_ok_and(|mut inside| inside.next().is_some())
        };
        match [root.join("bots"), league.games_path()].into_iter().find(is_taken) {
            Some(path) => {
                Err(FileName::of(&path)
                    .error("it is in the way of a new league; name another folder"))
            }
            None => Ok(league),
        }
    }

    pub const fn terms(&self) -> &Terms {
        &self.roster.terms
    }

    fn names(&self) -> Vec<String> {
        self.roster.players.iter().map(|member| member.config.name.clone()).collect()
    }

    /// The bots as they are run.
    pub fn players(&self) -> Vec<PlayerConfig> {
        self.roster
            .players
            .iter()
            .map(|member| copy::runnable(&member.config, &self.root))
            .collect()
    }

    /// Those of [`Self::players`] that still get games.
    pub fn active_players(&self) -> Vec<PlayerConfig> {
        let all = self.players().into_iter().zip(&self.roster.players);
        all.filter(|(_, member)| !member.retired).map(|(config, _)| config).collect()
    }

    pub fn retire(&mut self, name: &str) -> Result<(), FileError> {
        let missing =
            || FileName::of(&self.root).error(format!("it has no bot named {}", excerpt(name)));
        let member = self.roster.players.iter_mut().find(|member| member.config.name == name);
        member.ok_or_else(missing)?.retired = true;
        self.save()
    }

    fn save(&self) -> Result<(), FileError> {
        FORMAT.write(&self.root.join("league.json"), &self.roster)
    }

    /// Enters the bot that `words` describe, once its copy has shown that it runs. Returns its name.
    pub fn add(&mut self, words: &[String], runner: &Runner) -> Result<String, EntryError> {
        let mut config = PlayerConfig::read(&self.terms().each, words)?;
        config.name = self.name_for(&config, words.iter().any(|word| word.starts_with("name=")))?;
        let folder = format!("bots/{}", self.roster.players.len() + 1);
        let name = config.name.clone();
        let member = self.try_copy(config, &folder, runner).inspect_err(|_| {
            let _ = fs::remove_dir_all(self.root.join(&folder));
        })?;
        self.roster.players.push(member);
        self.save()?;
        Ok(name)
    }

    fn try_copy(
        &self,
        config: PlayerConfig,
        folder: &str,
        runner: &Runner,
    ) -> Result<Member, EntryError> {
        let is_partial = config.cmd.is_some() && config.dir.is_none();
        let config = copy::keep(config, &self.root, folder)?;
        let runnable = copy::runnable(&config, &self.root);
        let checked = runner.check_players(self.terms().rules, std::slice::from_ref(&runnable));
        checked.map_err(if is_partial { EntryError::PartialCopy } else { EntryError::Start })?;
        Ok(Member { config, checksum: program::checksum(&runnable), retired: false })
    }

    /// A name that no other bot has. One that `is_chosen` by the user is never changed.
    fn name_for(&self, config: &PlayerConfig, is_chosen: bool) -> Result<String, SettingError> {
        let mut names = self.names();
        if names.len() == Plan::MAX_PLAYERS {
            return Err(SettingError::new(format!("a league has at most {} bots", names.len())));
        }
        if is_chosen && names.contains(&config.name) {
            return Err(SettingError::new(format!("the league has a bot named {}", config.name)));
        }
        let level = config.level().filter(|_| !is_chosen);
        names.push(level.map_or_else(|| config.name.clone(), |level| format!("level-{level}")));
        Ok(names::by_number(names).pop().unwrap_or_default())
    }

    fn warn_of_changed_programs(&self) {
        for (member, config) in self.roster.players.iter().zip(self.players()) {
            if member.checksum != program::checksum(&config) {
                log::warn!("the program of {} has changed since it was entered", config.name);
            }
        }
    }

    fn games_path(&self) -> PathBuf {
        self.root.join("games.jsonl")
    }

    /// All the games so far.
    pub fn pool(&self, keeps_details: bool) -> Result<Pool, FileError> {
        let mut pool = Pool::new(self.terms().rules, self.names(), keeps_details);
        let path = self.games_path();
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            for record in GameLogFile::<Header<()>>::new(TextFile::open(&path)?, game_log::LEAGUE)?
            {
                pool.add(&record?);
            }
        }
        Ok(pool)
    }
}
