//! The kinds of player, behind the one interface that the referee uses.

mod builtin;
mod codingame;
mod process;
mod ugi;

use std::{
    fs::File,
    sync::{Mutex, atomic::AtomicBool},
    time::Duration,
};

use super::{record::Reason, spec::Spec};
use crate::{Rules, Score, Square, game::Game, protocol::Go};

/// What all the players of a match share.
#[derive(Clone, Copy)]
pub(crate) struct Venue<'a> {
    pub rules: Rules,
    /// Set when the match is to end at once.
    pub abort: &'a AtomicBool,
    /// Where to copy every line to and from a program.
    pub log: Option<&'a Mutex<File>>,
}

/// A move is wanted.
pub(super) struct Request<'a> {
    pub game: &'a Game,
    pub go: Go,
    /// An answer after this long is late.
    pub allowance: Duration,
}

pub(super) struct Reply {
    pub square: Square,
    pub score: Option<Score>,
    pub time: Duration,
}

/// Why there is no reply.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    /// The player loses this game.
    #[error("{1}")]
    Forfeit(Reason, String),
    /// The match cannot go on.
    #[error("{0}")]
    Fatal(String),
    #[error("interrupted")]
    Aborted,
}

pub(super) trait Player {
    /// Gets ready for a game, with a `seed` that is fixed for that game.
    fn new_game(&mut self, seed: u64) -> Result<(), Fault>;

    /// Is told that its next move is `square`, which belongs to the opening.
    fn follow(&mut self, _request: &Request, _square: Square) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault>;

    /// Lets go of whatever lasts one game only.
    fn end_game(&mut self) {}
}

pub(super) fn start<'a>(spec: &'a Spec, venue: Venue<'a>) -> Result<Box<dyn Player + 'a>, Fault> {
    Ok(match spec.builtin.as_deref() {
        Some("random") => Box::new(builtin::Random::default()),
        Some(search) => {
            Box::new(builtin::Searcher::new(search, spec, venue).map_err(Fault::Fatal)?)
        }
        None if spec.is_codingame() => Box::new(codingame::Bot::new(spec, venue)),
        None => Box::new(ugi::Bot::start(spec, venue)?),
    })
}

/// Starts a player and lets it go, to find out before any game whether it can play at all.
pub(crate) fn audition(spec: &Spec, venue: Venue) -> Result<(), String> {
    let result = if spec.is_codingame() {
        codingame::audition(spec, venue)
    } else {
        start(spec, venue).map(drop)
    };
    result.map_err(|fault| format!("{} cannot start: {fault}", spec.name))
}
