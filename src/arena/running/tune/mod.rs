//! Tuning a bot's numbers by games against itself.
//!
//! The file holds only the settings and the games. The values follow from those, in their order.

mod parameter;
mod spsa;

use std::{collections::HashSet, ops::ControlFlow, path::PathBuf, sync::Arc};

use fastrand::Rng;
use serde::{Deserialize, Serialize, Serializer};

pub(crate) use self::parameter::Parameter;
use self::spsa::Spsa;
use super::{
    openings::Openings,
    player::{config::PlayerConfig, program},
    runner::{Fixture, Fixtures, Runner},
};
use crate::{
    arena::{MatchError, running::matches::kept_games::KeptGames},
    files::{
        Journal, OpenMode, TextFile,
        game_log::{GameLogFile, GameLogWriter, OpenGameLog},
    },
    game::{ByMark, Game, Mark, Rules},
    records::{
        Record,
        game_log::{self, Header},
    },
    search::Tuning,
};

/// The two players: the one that is nudged, and the one that is nudged the other way.
const NAMES: [&str; 2] = ["plus", "minus"];
/// About how many times the values are noted, for a plot.
const POINTS: u32 = 400;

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

/// How far a run has got. It is also the JSON.
#[derive(Serialize)]
pub(crate) struct Tuned {
    pub games: u32,
    pub forfeits: u32,
    #[serde(serialize_with = "by_name")]
    pub params: Vec<(Parameter, f64)>,
    /// The values after some numbers of games.
    #[serde(skip)]
    pub course: Vec<(u32, Vec<f64>)>,
    #[serde(skip)]
    pub kept: Option<KeptGames>,
}

fn by_name<S: Serializer>(params: &[(Parameter, f64)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(params.iter().map(|(param, value)| {
        let number: serde_json::Value =
            if param.is_whole { (*value as i64).into() } else { (*value).into() };
        (&param.name, number)
    }))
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
    /// The header for the file. A program that has changed earns a warning, and no refusal.
    fn header(&self) -> Header<Origin> {
        let now = program::checksum(&self.settings.engine);
        let file =
            (self.mode == OpenMode::Resume).then(|| TextFile::open(&self.out).ok()).flatten();
        let earlier =
            file.and_then(|file| GameLogFile::<Header<Origin>>::new(file, game_log::TUNING).ok());
        let program = earlier.map_or(Some(now.clone()), |file| file.header.settings.program);
        if program.as_ref().is_some_and(|program| *program != now) {
            log::warn!(
                "the program of {} has changed since the run began",
                self.settings.engine.name
            );
        }
        Header { rules: self.rules, settings: Origin { settings: self.settings.clone(), program } }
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
        let header = self.header();
        let learn = |record: Record| learner.learn(&record);
        let writer = OpenGameLog::new(Journal::open(&self.out, self.mode)?, game_log::TUNING)?
            .resume(&header, learn)?;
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

/// What the games so far have taught.
struct Learner<'a> {
    settings: &'a Settings,
    spsa: Spsa<'a>,
    /// The games by number: twice the round, plus one where the nudged bot is O.
    played: HashSet<u32>,
    tuned: Tuned,
}

impl<'a> Learner<'a> {
    fn new(settings: &'a Settings, keeps_games: bool) -> Self {
        let spsa = Spsa::new(settings);
        let tuned = Tuned {
            games: 0,
            forfeits: 0,
            params: settings.params.iter().map(|param| (param.clone(), param.start)).collect(),
            course: vec![(0, spsa.values.clone())],
            kept: keeps_games.then(KeptGames::default),
        };
        Self { settings, spsa, played: HashSet::new(), tuned }
    }

    fn learn(&mut self, record: &Record) {
        let (Some(round), Some(result)) = (record.round, record.result) else { return };
        let nudged = if record.names()[Mark::X] == NAMES[0] { Mark::X } else { Mark::O };
        let number = round.saturating_mul(2) | nudged as u32;
        if number >= self.settings.games || !self.played.insert(number) {
            return;
        }
        self.spsa.learn(round, f64::from(2.0 * result.points(nudged) - 1.0));
        let tuned = &mut self.tuned;
        tuned.games += 1;
        tuned.forfeits += u32::from(record.forfeiter().is_some());
        for ((param, value), &exact) in tuned.params.iter_mut().zip(&self.spsa.values) {
            *value = param.rounded(exact);
        }
        if (self.settings.games - tuned.games).is_multiple_of(self.settings.games.div_ceil(POINTS))
        {
            tuned.course.push((tuned.games, self.spsa.values.clone()));
        }
        if let Some(kept) = &mut tuned.kept {
            kept.add(record);
        }
    }

    /// The games of `round` that have not been played, the first last.
    fn fixtures(&self, round: u32, opening: &Game) -> Vec<Fixture> {
        let (seed, nudges) = self.spsa.nudges(round);
        let mut rng = Rng::with_seed(seed);
        let [plus, minus] = [(NAMES[0], 1.0), (NAMES[1], -1.0)].map(|(name, sign)| {
            let values =
                self.spsa.values.iter().zip(&nudges).map(|(value, nudge)| value + sign * nudge);
            Arc::new(self.settings.player(name, values, &mut rng))
        });
        let legs = [(1, [minus.clone(), plus.clone()]), (0, [plus, minus])];
        let is_due = |number| number < self.settings.games && !self.played.contains(&number);
        let due = legs.into_iter().filter(|(leg, _)| is_due(2 * round + leg));
        due.map(|(_, players)| Fixture {
            round,
            players: ByMark(players),
            opening: opening.clone(),
            seed,
        })
        .collect()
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
