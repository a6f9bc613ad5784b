//! Tuning a bot's numbers by games against itself.
//!
//! The file holds only the settings and the games. The values follow from those, in their order.

mod learner;
mod parameter;
mod spsa;
mod trend;

use std::{ops::ControlFlow, path::PathBuf};

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use self::learner::Learner;
pub(crate) use self::{
    learner::{Tuned, TunedValue},
    parameter::Parameter,
};
use super::{
    openings::Openings,
    player::{
        config::PlayerConfig,
        program::{self, Likeness},
    },
    runner::{Fixture, Fixtures, Runner},
};
use crate::{
    arena::MatchError,
    files::{
        FileName, Journal, OpenMode, TextFile,
        game_log::{GameLogFile, GameLogWriter, OpenGameLog},
    },
    game::Rules,
    records::{
        Record,
        game_log::{self, Header},
    },
    search::Tuning,
};

/// What decides a run, beside the rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub engine: PlayerConfig,
    pub params: Vec<Parameter>,
    pub games: u32,
    /// The steps by which a won game moves a value, at the end of the run.
    pub rate: f64,
    pub seed: u64,
    pub openings: String,
}

impl Settings {
    /// A rate at which so many games can cross a range, and still settle.
    pub fn usual_rate(games: u32) -> f64 {
        (120.0 / f64::from(games)).clamp(0.002, 0.2)
    }

    /// Fails unless the bot takes both ends of every range. Tuning what it ignores would be waste.
    fn check_ranges(&self, rules: Rules, runner: &Runner) -> Result<(), MatchError> {
        let name = &self.engine.name;
        let ends: [fn(&Parameter) -> f64; 2] = [|param| param.min, |param| param.max];
        for end in ends {
            let config = self.player(name, self.params.iter().map(end), &mut Rng::with_seed(0));
            for (option, why) in runner.objections(rules, &config)? {
                if self.params.iter().any(|param| param.name == option) {
                    let why = format!("{why}{}", Tuning::advice(&option));
                    return Err(MatchError::CannotStart { player: name.clone(), why });
                }
            }
        }
        Ok(())
    }

    /// The bot with these values.
    fn player(&self, name: &str, values: impl Iterator<Item = f64>, rng: &mut Rng) -> PlayerConfig {
        let mut config = PlayerConfig { name: name.into(), ..self.engine.clone() };
        self.params
            .iter()
            .zip(values)
            .for_each(|(param, value)| param.apply(value, &mut config, rng));
        config
    }
}

pub(crate) struct Tune {
    pub settings: Settings,
    pub rules: Rules,
    pub openings: Openings,
    pub out: PathBuf,
    pub mode: OpenMode,
    pub keeps_games: bool,
}

/// The first line of a run's file, beside the rules.
#[derive(PartialEq, Serialize, Deserialize)]
struct Origin {
    #[serde(flatten)]
    settings: Settings,
    /// A checksum of the bot's program, as it was at the start.
    program: Option<String>,
}

impl Tune {
    /// The header for the file, and whether the program is known to have changed since it began.
    fn header(&self) -> (Header<Origin>, bool) {
        let now = program::checksum(&self.settings.engine);
        let file =
            (self.mode == OpenMode::Resume).then(|| TextFile::open(&self.out).ok()).flatten();
        let earlier =
            file.and_then(|file| GameLogFile::<Header<Origin>>::new(file, game_log::TUNING).ok());
        let program = earlier.map_or(Some(now.clone()), |file| file.header.settings.program);
        let likeness = program.as_ref().map(|then| program::compare(then, &now));
        let origin = Origin { settings: self.settings.clone(), program };
        (Header { rules: self.rules, settings: origin }, likeness == Some(Likeness::Changed))
    }

    /// Plays the games that the file lacks. `progress` is called at the start, and after each.
    pub fn run(
        self,
        runner: &Runner,
        progress: &mut dyn FnMut(&Tuned, Option<&Record>),
    ) -> Result<Tuned, MatchError> {
        let settings = &self.settings;
        if settings.engine.is_codingame() && !self.openings.are_move_lists() {
            return Err(MatchError::FenForCodingame);
        }
        settings.check_ranges(self.rules, runner)?;

        let mut learner = Learner::new(settings, self.keeps_games);
        let (header, has_changed) = self.header();
        let log = OpenGameLog::new(Journal::open(&self.out, self.mode)?, game_log::TUNING)?;
        let writer = log.resume(&header, |record| learner.learn(&record))?;
        if has_changed {
            let why = format!("the program of {} has changed since it began", settings.engine.name);
            let error = FileName::of(&self.out).error(why + "; a new program needs a new run");
            if learner.tuned.games < settings.games {
                return Err(error.into());
            }
            log::warn!("{error}");
        }
        progress(&learner.tuned, None);

        let mut rounds = Rounds {
            learner,
            openings: self.openings,
            next_round: 0,
            due: Vec::new(),
            writer,
            progress,
        };
        runner.run(self.rules, &mut rounds)?;
        rounds.writer.journal.sync()?;
        Ok(rounds.learner.tuned)
    }
}

struct Rounds<'a> {
    learner: Learner<'a>,
    openings: Openings,
    next_round: u32,
    due: Vec<Fixture>,
    writer: GameLogWriter,
    progress: &'a mut dyn FnMut(&Tuned, Option<&Record>),
}

impl Fixtures for Rounds<'_> {
    fn next(&mut self) -> Option<Fixture> {
        while self.due.is_empty() && self.next_round < self.learner.settings.games.div_ceil(2) {
            self.due = self.learner.fixtures(self.next_round, &self.openings.next()?);
            self.next_round += 1;
        }
        self.due.pop()
    }

    fn finished(&mut self, record: Record) -> Result<ControlFlow<()>, MatchError> {
        self.writer.write(&record)?;
        self.learner.learn(&record);
        (self.progress)(&self.learner.tuned, Some(&record));
        Ok(ControlFlow::Continue(()))
    }
}
