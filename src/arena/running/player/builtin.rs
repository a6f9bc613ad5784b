//! Players inside the runner's own process.

use std::{sync::OnceLock, time::Instant};

use fastrand::Rng;

use super::{Context, Fault, Player, Reply, Request, config::PlayerConfig};
use crate::{
    book::Book,
    engine::{Engine, EngineError, Search},
    game::{Position, Rules},
    protocol::options::Settings,
    search::{Limits, level},
};

#[derive(Default)]
pub(super) struct RandomMover(Rng);

impl Player for RandomMover {
    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.0.seed(seed);
        Ok(())
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault> {
        request.game.position().random_move(&mut self.0).map(Reply::instant).ok_or(Fault::Aborted)
    }
}

/// One of the searches, with the options that it has over UGI.
pub(super) struct BuiltinEngine<'a> {
    settings: Settings,
    has_own_seed: bool,
    /// Whether it can be late. It cannot really hang, so that takes a `timeout=` of its own.
    has_deadline: bool,
    context: &'a Context<'a>,
}

fn unfit(error: impl ToString) -> Fault {
    Fault::Unfit(error.to_string())
}

impl<'a> BuiltinEngine<'a> {
    pub fn new(search: &str, config: &PlayerConfig, context: &'a Context) -> Result<Self, Fault> {
        let mut settings = Settings::default();
        settings.set("Search", search).map_err(unfit)?;
        for (name, value) in &config.options {
            settings.set(name, value).map_err(unfit)?;
        }
        settings.engine.prepare().map_err(unfit)?;
        Ok(Self {
            settings,
            has_own_seed: config.option("Seed").is_some(),
            has_deadline: config.is_timed() || config.timeout_ms.is_some(),
            context,
        })
    }
}

impl Player for BuiltinEngine<'_> {
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        self.settings.set(name, value).map_err(unfit)
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        if !self.has_own_seed {
            self.settings.engine.set_seed(Some(seed));
        }
        self.settings.engine.new_game();
        Ok(())
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault> {
        let began = Instant::now();
        let position = request.game.position();
        let mut limits = request.go.limits(position.side_to_move());
        if self.has_deadline && !limits.is_timed() {
            limits = limits.time(request.allowance);
        }
        let report = match self.settings.consult(position, &limits).map_err(unfit)? {
            Some(report) => Ok(report),
            None => self.settings.engine.search_with(position, &limits, self.context.abort, |_| {}),
        };
        let report = report.map_err(unfit)?;
        let time = began.elapsed();
        if self.has_deadline && time > request.allowance {
            let (reason, why) = request.overdue();
            return Err(Fault::Forfeit(reason, why));
        }
        let best = report.lines().first().ok_or(Fault::Aborted)?;
        Ok(Reply { square: best.first_move(), score: Some(best.score()), message: None, time })
    }
}

/// A number for how a built-in search plays, as `bench` has one. It is the same on every machine.
///
/// Speed leaves no trace in it, so for a timed player it is also of Ninefold's version, and for one
/// with `OwnBook` of the built-in books.
pub(super) fn signature(config: &PlayerConfig) -> Option<u32> {
    static SIGNATURES: [OnceLock<u32>; Search::ALL.len()] = [const { OnceLock::new() }; _];
    let search = Search::named(config.builtin.as_deref()?)?;
    let own = Search::ALL.into_iter().zip(&SIGNATURES).find(|(own, _)| *own == search)?.1;
    let play = own.get_or_init(|| sample_play(search).unwrap_or_default());
    let version = if config.is_timed() { env!("CARGO_PKG_VERSION") } else { "" };
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(format!("{play}{version}").as_bytes());
    if config.option("OwnBook").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
        Rules::ALL.into_iter().for_each(|rules| hasher.update(Book::builtin(rules).bytes()));
    }
    Some(hasher.finalize())
}

/// A CRC of the searches of one quick game, in which the levels take turns.
fn sample_play(search: Search) -> Result<u32, EngineError> {
    let mut engine = Engine::new();
    engine.set_search(search);
    engine.set_hash(1)?;
    engine.set_seed(Some(0));
    let mut hasher = crc32fast::Hasher::new();
    let mut position = Position::new(Rules::Codingame);
    for level in (1..=level::FULL).cycle() {
        engine.set_level(level)?;
        let nodes = if level == level::FULL { 1000 } else { 100 };
        let report = engine.search(&position, &Limits::default().nodes(nodes))?;
        let Some(best) = report.lines().first() else { break };
        let square = best.first_move();
        let score = best.score().centipawns();
        hasher.update(format!("{square} {score} {}", report.nodes()).as_bytes());
        position = position.after(square);
    }
    Ok(hasher.finalize())
}
