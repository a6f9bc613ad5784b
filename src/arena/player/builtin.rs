//! Players inside the runner's own process.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{Fault, Player, Reply, Request, Venue};
use crate::{Engine, arena::spec::Spec, protocol::options::Settings};

#[derive(Default)]
pub(super) struct Random(Rng);

impl Player for Random {
    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.0.seed(seed);
        Ok(())
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault> {
        let square = request.game.position().random_move(&mut self.0).ok_or(Fault::Aborted)?;
        Ok(Reply { square, score: None, time: Duration::ZERO })
    }
}

/// One of the searches, with the options that it has over UGI.
pub(super) struct Searcher<'a> {
    engine: Engine,
    has_own_seed: bool,
    venue: Venue<'a>,
}

impl<'a> Searcher<'a> {
    pub fn new(search: &str, spec: &Spec, venue: Venue<'a>) -> Result<Self, String> {
        let mut settings = Settings::default();
        settings.set("Search", search)?;
        spec.options.iter().try_for_each(|(name, value)| settings.set(name, value))?;
        settings.engine.prepare().map_err(|error| error.to_string())?;
        Ok(Self { engine: settings.engine, has_own_seed: spec.option("Seed").is_some(), venue })
    }
}

impl Player for Searcher<'_> {
    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        if !self.has_own_seed {
            self.engine.set_seed(Some(seed));
        }
        self.engine.new_game();
        Ok(())
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, Fault> {
        let (position, began) = (request.game.position(), Instant::now());
        let limits = request.go.limits(position.side_to_move());
        let report = self.engine.search_with(position, &limits, self.venue.abort, |_| {});
        let report = report.map_err(|error| Fault::Fatal(error.to_string()))?;
        let best = report.lines().first().ok_or(Fault::Aborted)?;
        Ok(Reply { square: best.first_move(), score: Some(best.score()), time: began.elapsed() })
    }
}
