//! A league: a folder of bots and their games, which lasts.
//!
//! `league.json` lists the bots, `bots/N` holds a copy of each, and `games.jsonl` has every game.

mod copy;
mod entry;
mod recall;
mod schedule;

use std::{
    collections::HashMap,
    fs,
    ops::Not,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

pub(crate) use self::entry::EntryError;
use super::{
    matches::scoreboard::game_result, openings::RandomOpenings, player::config::PlayerConfig,
};
use crate::{
    arena::rating::{Crosstable, GameResult, Ratings},
    files::{FileError, FileName, Lock, TextFile, game_log::GameLogFile, state},
    game::Rules,
    notation::excerpt,
    records::{
        Record,
        game_log::{self, Header},
    },
};

const FORMAT: state::Format = state::Format { name: "ninefold-league", version: 1 };

/// What all the games of a league share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    #[serde(with = "serde_with::As::<serde_with::DisplayFromStr>")]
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
    /// Though retired, it plays for now, to join its group to the others.
    #[serde(default, skip_serializing_if = "Not::not")]
    recalled: bool,
}

impl Member {
    const fn new(config: PlayerConfig, checksum: String) -> Self {
        Self { config, checksum, retired: false, recalled: false }
    }
}

#[derive(Serialize, Deserialize)]
struct Roster {
    #[serde(flatten)]
    terms: Terms,
    players: Vec<Member>,
    /// The places of the bots whose mean rating is 0, once their games have settled that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    anchor: Vec<usize>,
}

impl Roster {
    fn fault(&self) -> Option<String> {
        if self.terms.plies > RandomOpenings::max_plies(self.terms.rules) {
            Some("its openings are too long".into())
        } else if self.players.len() > League::MAX_PLAYERS {
            Some(format!("it has more than {} bots", League::MAX_PLAYERS))
        } else if self.anchor.iter().any(|&place| place >= self.players.len()) {
            Some("its anchor is not one of its bots".into())
        } else {
            None
        }
    }
}

pub(crate) struct League {
    root: PathBuf,
    roster: Roster,
    _lock: Option<Lock>,
}

impl League {
    pub const MAX_PLAYERS: usize = 1000;

    /// Opens a league to look at, which may be done while it plays.
    pub fn read(root: &Path) -> Result<Self, FileError> {
        let path = root.join("league.json");
        let roster: Option<Roster> = FORMAT.read(&path)?;
        let roster = roster.ok_or_else(|| FileName::of(root).error("there is no league here"))?;
        if let Some(why) = roster.fault() {
            return Err(FileName::of(&path).error(why));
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
        let roster = Roster { terms, players: Vec::new(), anchor: Vec::new() };
        let league = Self { root: root.into(), roster, _lock: None };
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

    pub fn names(&self) -> Vec<String> {
        self.roster.players.iter().map(|member| member.config.name.clone()).collect()
    }

    fn places(&self) -> HashMap<String, usize> {
        self.names().into_iter().zip(0..).collect()
    }

    /// For each bot, the level of Ninefold that it is the mark of.
    pub fn levels(&self) -> Vec<Option<usize>> {
        self.roster.players.iter().map(|member| entry::marked_level(&member.config)).collect()
    }

    pub fn anchor(&self) -> &[usize] {
        &self.roster.anchor
    }

    /// Keeps 0 where it is now, so that the bots that are entered next cannot move it.
    pub fn fix_anchor(&mut self) -> Result<(), FileError> {
        if self.roster.anchor.is_empty() {
            let mut table = Crosstable::default();
            self.read_games(|result, _| _ = table.add(result))?;
            self.fix_anchor_by(&table);
        }
        Ok(())
    }

    fn fix_anchor_by(&mut self, table: &Crosstable) {
        if self.roster.anchor.is_empty() {
            self.roster.anchor = Ratings::fit(self.roster.players.len(), table, &[]).firm_anchor();
        }
    }

    /// The bots as they are run.
    fn players(&self) -> Vec<PlayerConfig> {
        self.roster
            .players
            .iter()
            .map(|member| copy::runnable(&member.config, &self.root))
            .collect()
    }

    /// The places of the bots that are not retired.
    fn active_places(&self) -> Vec<usize> {
        let players = &self.roster.players;
        (0..players.len()).filter(|&place| !players[place].retired).collect()
    }

    /// Those bots, as they are run.
    pub fn active_players(&self) -> Vec<PlayerConfig> {
        let players = self.players();
        self.active_places().into_iter().map(|place| players[place].clone()).collect()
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

    fn games_path(&self) -> PathBuf {
        self.root.join("games.jsonl")
    }

    /// Shows `visit` all the games so far, but those of a bot that the league does not list.
    pub fn read_games(&self, mut visit: impl FnMut(GameResult, &Record)) -> Result<(), FileError> {
        let path = self.games_path();
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(());
        }
        let places = self.places();
        for record in GameLogFile::<Header<()>>::new(TextFile::open(&path)?, game_log::LEAGUE)? {
            let record = record?;
            if let Some(result) = game_result(&record, |name| places.get(name).copied()) {
                visit(result, &record);
            }
        }
        Ok(())
    }
}
