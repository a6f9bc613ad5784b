//! The table of options, which feeds both the handshake and `setoption`.

use std::{path::Path, time::Duration};

use super::{CommandError, Response};
use crate::{
    book::Book,
    engine::{Engine, EngineError, Search},
    eval::Network,
    files::{self, FileError, whole},
    game::{Position, Rules},
    notation::excerpt,
    search::{Limits, Report, Tuning, level},
};

/// All that options can change.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub engine: Engine,
    pub rules: Rules,
    own_book: bool,
    /// `None` for the built-in books.
    book: Option<Book>,
}

type Setter<T> = fn(&mut Settings, T) -> Result<(), EngineError>;

enum Kind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        set: Setter<i64>,
    },
    /// The first choice is the default. The setter is given the index of the one chosen.
    Combo {
        choices: &'static [&'static str],
        set: fn(&mut Settings, usize),
    },
    /// A file, or the word `embedded`, which is the default. For that the setter is given no path.
    File(fn(&mut Settings, Option<&Path>) -> Result<(), CommandError>),
    /// Off by default.
    Check(fn(&mut Settings, bool)),
}

const fn spin(default: usize, max: usize, set: Setter<i64>) -> Kind {
    Kind::Spin { default: default as i64, min: 1, max: max as i64, set }
}

static OPTIONS: &[(&str, Kind)] = &[
    (
        "Rules",
        Kind::Combo {
            choices: &[Rules::ALL[0].name(), Rules::ALL[1].name(), Rules::ALL[2].name()],
            set: |s, choice| {
                // The engine would notice by itself, but then on the clock of its next search.
                if std::mem::replace(&mut s.rules, Rules::ALL[choice]) != s.rules {
                    s.engine.new_game();
                }
            },
        },
    ),
    (
        "Search",
        Kind::Combo {
            choices: &[Search::ALL[0].name(), Search::ALL[1].name()],
            set: |s, choice| s.engine.set_search(Search::ALL[choice]),
        },
    ),
    ("Threads", spin(1, Engine::MAX_THREADS, |s, n| s.engine.set_threads(n as usize))),
    ("Hash", spin(Engine::DEFAULT_HASH, Engine::MAX_HASH, |s, n| s.engine.set_hash(n as usize))),
    ("MultiPV", spin(1, Engine::MAX_LINES, |s, n| s.engine.set_lines(n as usize))),
    (
        "MoveOverhead",
        Kind::Spin {
            default: Engine::DEFAULT_OVERHEAD.as_millis() as i64,
            min: 0,
            max: 60_000,
            set: |s, ms| {
                s.engine.set_move_overhead(Duration::from_millis(ms as u64));
                Ok(())
            },
        },
    ),
    ("Level", spin(level::FULL, level::FULL, |s, n| s.engine.set_level(n as usize))),
    (
        "Seed",
        Kind::Spin {
            default: -1,
            min: -1,
            max: i64::MAX,
            set: |s, seed| {
                s.engine.set_seed(seed.try_into().ok());
                Ok(())
            },
        },
    ),
    ("EvalFile", Kind::File(Settings::set_network)),
    ("Playouts", Kind::Check(|s, on| s.engine.set_playouts(on))),
    ("OwnBook", Kind::Check(|s, on| s.own_book = on)),
    ("BookFile", Kind::File(Settings::set_book)),
];

/// The `option` lines of the handshake.
pub(super) fn offered() -> impl Iterator<Item = Response> {
    let options = OPTIONS.iter().map(|(name, kind)| {
        let kind = match kind {
            Kind::Spin { default, min, max, .. } => {
                format!("spin default {default} min {min} max {max}")
            }
            Kind::Combo { choices, .. } => {
                format!("combo default {} var {}", choices[0], choices.join(" var "))
            }
            Kind::File(_) => "string default embedded".into(),
            Kind::Check(_) => "check default false".into(),
        };
        Response::Option { name: (*name).into(), kind }
    });
    #[cfg(feature = "tunable")]
    let options = options.chain(Tuning::ALL.iter().map(|tunable| Response::Option {
        name: tunable.name.into(),
        kind: format!("spin default {} min {} max {}", tunable.default, tunable.min, tunable.max),
    }));
    options
}

fn number_between(
    name: &'static str,
    min: i64,
    max: i64,
    value: &str,
) -> Result<i64, CommandError> {
    let number = value.parse().ok().filter(|number| (min..=max).contains(number));
    let wanted = format!("from {min} to {max}");
    number.ok_or_else(|| CommandError::BadValue { name, wanted, value: excerpt(value) })
}

impl Settings {
    /// Sets an option. After an error its old value stays.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), CommandError> {
        let plain = name.replace(' ', "");
        let found = OPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&plain));
        let Some((name, kind)) = found else { return self.set_tunable(name, value) };
        let refuse = |wanted| CommandError::BadValue { name, wanted, value: excerpt(value) };
        let choose = |choices: &[&str]| {
            let choice = choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
            choice.ok_or_else(|| refuse(choices.join(" or ")))
        };
        match *kind {
            Kind::Spin { min, max, set, .. } => {
                let number = number_between(name, min, max, value)?;
                set(self, number).map_err(|error| CommandError::Setting(name, error))?;
            }
            Kind::Combo { choices, set } => set(self, choose(choices)?),
            Kind::File(_) if value.is_empty() => return Err(refuse("a file, or embedded".into())),
            Kind::File(set) if value == "embedded" => set(self, None)?,
            Kind::File(set) => set(self, Some(Path::new(value.trim_matches('"'))))?,
            Kind::Check(set) => set(self, choose(&["false", "true"])? == 1),
        }
        Ok(())
    }

    fn set_network(&mut self, path: Option<&Path>) -> Result<(), CommandError> {
        match path {
            Some(path) => whole::load_network(&mut self.engine, path)
                .map_err(|error| CommandError::File("EvalFile", error)),
            None => (self.engine.use_network(&Network::embedded()))
                .map_err(|error| CommandError::Setting("EvalFile", error)),
        }
    }

    fn set_book(&mut self, path: Option<&Path>) -> Result<(), CommandError> {
        let book: Result<_, FileError> = path.map(files::book::read).transpose();
        self.book = book.map_err(|error| CommandError::File("BookFile", error))?;
        Ok(())
    }

    /// The move to play without a search, if a book is wanted and has one.
    pub fn consult(
        &mut self,
        position: &Position,
        limits: &Limits,
    ) -> Result<Option<Report>, CommandError> {
        if !self.own_book {
            return Ok(None);
        }
        let book = self.book.clone().unwrap_or_else(|| Book::builtin(position.rules()));
        book.check_rules(position.rules())?;
        Ok(self.engine.consult(&book, position, limits)?)
    }

    #[cfg(feature = "tunable")]
    fn set_tunable(&mut self, name: &str, value: &str) -> Result<(), CommandError> {
        let tunable =
            Tuning::find(name).ok_or_else(|| CommandError::NoOption(excerpt(name), ""))?;
        let number = number_between(tunable.name, tunable.min.into(), tunable.max.into(), value)?;
        (tunable.set)(&mut self.engine.tuning, number as i32);
        Ok(())
    }

    #[cfg(not(feature = "tunable"))]
    fn set_tunable(&mut self, name: &str, _value: &str) -> Result<(), CommandError> {
        Err(CommandError::NoOption(excerpt(name), Tuning::advice(name)))
    }
}
