//! Entering a bot in a league, under a name that always means one program.

use super::{League, Member, copy};
use crate::{
    arena::{
        MatchError, SettingError,
        running::{
            matches::names,
            player::{
                config::PlayerConfig,
                program::{self, Likeness},
            },
            runner::Runner,
        },
    },
    files::{self, FileError, FileName},
};

/// A bot cannot be entered.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EntryError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Start(#[from] MatchError),
    #[error(
        "{0}\nThat was the league's copy, which has its dir= and what its words name, but nothing \
         hidden. If it needs other files, give their folder as dir="
    )]
    Copy(MatchError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// The *mark* of one of Ninefold's levels: a player that is the same in every league.
fn mark(level: usize) -> PlayerConfig {
    let options = [("Hash", 2), ("Level", level)];
    PlayerConfig {
        name: format!("level-{level}"),
        builtin: Some("alphabeta".into()),
        nodes: Some(60_000),
        options: options.map(|(name, value)| (name.into(), value.to_string())).into(),
        ..PlayerConfig::default()
    }
}

/// The level whose mark `config` is. One with other limits or options plays at another strength.
pub(super) fn marked_level(config: &PlayerConfig) -> Option<usize> {
    let level = config.level()?;
    let strength = |config: PlayerConfig| {
        let PlayerConfig { builtin, options, clock_ms, move_time_ms, nodes, depth, .. } = config;
        (builtin, options, clock_ms, move_time_ms, nodes, depth)
    };
    (strength(config.clone()) == strength(mark(level))).then_some(level)
}

impl League {
    /// Enters the bot that `words` describe, once its copy has shown that it runs. Returns its name.
    pub fn add(&mut self, words: &[String], runner: &Runner) -> Result<String, EntryError> {
        let config = PlayerConfig::read(&self.terms().each, words)?;
        let is_name_chosen = words.iter().any(|word| word.starts_with("name="));
        if is_name_chosen && self.names().contains(&config.name) {
            let why = format!("the league has a bot named {}", config.name);
            return Err(SettingError::new(why).into());
        }
        self.enter(config, runner)
    }

    /// Enters the mark of a level, and returns its name.
    pub fn add_level(&mut self, level: usize, runner: &Runner) -> Result<String, EntryError> {
        self.enter(mark(level), runner)
    }

    fn enter(&mut self, config: PlayerConfig, runner: &Runner) -> Result<String, EntryError> {
        let name = self.name_for(&config.name)?;
        let folder = format!("bots/{}", self.roster.players.len() + 1);
        let config = PlayerConfig { name: name.clone(), ..config };
        let member = self.try_copy(config, &folder, runner).inspect_err(|_| {
            files::copy::discard(&self.root.join(&folder));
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
        let mut config = copy::keep(config, &self.root, folder)?;
        let tried = copy::try_out(&mut config, &self.root, self.terms(), runner);
        tried.map_err(|error| match error {
            MatchError::CannotStart { .. } if config.cmd.is_some() => EntryError::Copy(error),
            _ => EntryError::Start(error),
        })?;
        let runnable = copy::runnable(&config, &self.root);
        Ok(Member::new(config, program::checksum(&runnable)))
    }

    /// A name for one more bot.
    fn name_for(&self, wanted: &str) -> Result<String, FileError> {
        if self.roster.players.len() >= Self::MAX_PLAYERS {
            let why = format!("a league has at most {} bots", Self::MAX_PLAYERS);
            return Err(FileName::of(&self.root).error(why));
        }
        Ok(names::unused(wanted, &self.names()))
    }

    /// The checksum that a bot's program has now.
    pub(super) fn checksum_of(&self, member: &Member) -> String {
        program::checksum(&copy::runnable(&member.config, &self.root))
    }

    /// A bot that an earlier release entered has had no trial, so its checksum may cover a file that
    /// it writes. If a trial now shows one, that checksum says nothing, and is dropped.
    fn excuse_own_writes(&mut self, place: usize, runner: &Runner) {
        let member = &self.roster.players[place];
        let likeness = program::compare(&member.checksum, &self.checksum_of(member));
        let mut config = member.config.clone();
        if likeness == Likeness::Changed
            && config.writes.is_empty()
            && copy::try_out(&mut config, &self.root, self.terms(), runner).is_ok()
            && !config.writes.is_empty()
        {
            let member = &mut self.roster.players[place];
            member.config = config;
            member.checksum.clear();
        }
    }

    /// Retires each bot whose program is no longer the one that was entered, and enters that
    /// program as another bot.
    pub(super) fn replace_changed_programs(&mut self, runner: &Runner) -> Result<(), FileError> {
        for place in self.active_places() {
            self.excuse_own_writes(place, runner);
            let member = &self.roster.players[place];
            let checksum = self.checksum_of(member);
            let old = &member.config.name;
            let likeness = program::compare(&member.checksum, &checksum);
            if likeness == Likeness::Unknown {
                log::warn!("{old} was entered by another release, and is taken to play the same");
            }
            if likeness != Likeness::Changed {
                self.roster.players[place].checksum = checksum;
                continue;
            }
            let name = self.name_for(old)?;
            log::warn!("the program of {old} has changed, so it plays on as another bot, {name}");
            let config = PlayerConfig { name, ..member.config.clone() };
            self.roster.players[place].retired = true;
            self.roster.players.push(Member::new(config, checksum));
        }
        Ok(())
    }
}
