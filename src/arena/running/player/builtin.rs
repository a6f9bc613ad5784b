//! Players inside the runner's own process.

use std::time::Instant;

use fastrand::Rng;

use super::{Context, Fault, Player, Reply, Request, config::PlayerConfig};
use crate::protocol::options::Settings;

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
        let report =
            self.settings.engine.search_with(position, &limits, self.context.abort, |_| {});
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
