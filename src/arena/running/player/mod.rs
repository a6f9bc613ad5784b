//! The kinds of player, behind the one interface that the referee uses.

mod builtin;
mod codingame;
pub(crate) mod config;
pub(crate) mod mentions;
mod options;
mod process;
pub(crate) mod program;
mod ugi;

use std::{
    collections::HashSet,
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use tempfile::TempPath;

use self::config::PlayerConfig;
use crate::{
    arena::MatchError,
    files::LogFile,
    game::{Game, Rules, Square},
    protocol::Go,
    records::Reason,
    search::Score,
};

/// What all the players of a run share.
pub(super) struct Context<'a> {
    rules: Rules,
    /// Set when every game is to end at once.
    abort: &'a AtomicBool,
    log: Option<Arc<LogFile>>,
    /// Each player's name, with a habit that it has been warned of.
    warned: Mutex<HashSet<(String, &'static str)>>,
    /// The script that goes before a CodinGame bot in JavaScript, once one may have needed it.
    prelude: OnceLock<Option<TempPath>>,
}

impl<'a> Context<'a> {
    pub fn new(rules: Rules, abort: &'a AtomicBool, log: Option<Arc<LogFile>>) -> Self {
        Self { rules, abort, log, warned: Mutex::default(), prelude: OnceLock::new() }
    }

    pub fn is_aborted(&self) -> bool {
        self.abort.load(Relaxed)
    }

    pub fn check_log(&self) -> Result<(), MatchError> {
        Ok(self.log.as_ref().map_or(Ok(()), |log| log.check())?)
    }

    /// Whether this is the first time that a player has shown this `habit` during its games.
    fn is_first_warning(&self, player: &str, habit: &'static str) -> bool {
        self.warned.lock().unwrap_or_else(PoisonError::into_inner).insert((player.into(), habit))
    }
}

/// A move is wanted.
pub(super) struct Request<'a> {
    pub game: &'a Game,
    pub go: Go,
    /// An answer after this long is late.
    pub allowance: Duration,
}

impl Request<'_> {
    /// The kind of forfeit that no answer is, and what to say of it.
    fn overdue(&self) -> (Reason, String) {
        let is_timed = self.go.limits(self.game.position().side_to_move()).is_timed();
        let reason = if is_timed { Reason::Time } else { Reason::Hang };
        (reason, format!("no move within {} ms", self.allowance.as_millis()))
    }
}

pub(super) struct Reply {
    pub square: Square,
    pub score: Option<Score>,
    pub message: Option<String>,
    pub time: Duration,
}

impl Reply {
    pub const fn instant(square: Square) -> Self {
        Self { square, score: None, message: None, time: Duration::ZERO }
    }
}

/// Why there is no reply.
#[derive(Debug)]
pub(super) enum Fault {
    /// The player loses this game.
    Forfeit(Reason, String),
    /// The player cannot play any game as it has been set up.
    Unfit(String),
    IgnoresOpenings {
        played: Square,
        listed: Square,
    },
    Aborted,
}

impl Fault {
    /// The end of the whole match, laid to this fault of `config`.
    pub fn into_error(self, config: &PlayerConfig) -> MatchError {
        let player = config.name.clone();
        match self {
            Self::Forfeit(_, why) | Self::Unfit(why) => MatchError::CannotStart { player, why },
            Self::IgnoresOpenings { played, listed } => {
                MatchError::IgnoresOpenings { player, played, listed }
            }
            Self::Aborted => MatchError::CannotStart { player, why: "interrupted".into() },
        }
    }
}

pub(super) trait Player {
    /// Gets ready for a game, with a `seed` that is fixed for that game.
    fn new_game(&mut self, seed: u64) -> Result<(), Fault>;

    /// Takes a new value for an option, between games.
    fn set_option(&mut self, _name: &str, _value: &str) -> Result<(), Fault> {
        Ok(())
    }

    /// Is told that its next move is `square`, which belongs to the opening.
    fn follow(&mut self, _request: &Request, _square: Square) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault>;
}

pub(super) fn start<'a>(
    config: &PlayerConfig,
    context: &'a Context,
) -> Result<Box<dyn Player + 'a>, Fault> {
    Ok(match config.builtin.as_deref() {
        Some("random") => Box::new(builtin::RandomMover::default()),
        Some(search) => Box::new(builtin::BuiltinEngine::new(search, config, context)?),
        None if config.is_codingame() => Box::new(codingame::CodingameBot::start(config, context)?),
        None => Box::new(ugi::UgiBot::start(config, context)?),
    })
}

/// Starts a player and lets it go. Returns each option that it may not obey, and why.
pub(super) fn check(
    config: &PlayerConfig,
    context: &Context,
) -> Result<Vec<(String, String)>, Fault> {
    match config.builtin.as_deref() {
        Some("random") => {}
        Some(_) => return start(config, context).map(|_| Vec::new()),
        None if config.is_codingame() => {
            codingame::CodingameBot::start(config, context)?.waits()?
        }
        None => return Ok(ugi::UgiBot::start(config, context)?.objections.clone()),
    }
    let ignored = |name: &String| (name.clone(), format!("it takes no options, such as {name}"));
    Ok(config.options.keys().map(ignored).collect())
}
