//! Why one player loses: every move of its games is reviewed, and set beside its opponents' moves.

mod costliest;
mod figures;
mod findings;
mod json;
mod selection;
mod topic;

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, Ordering::Relaxed},
};

pub(crate) use self::{
    costliest::CostlyPosition,
    figures::{Figures, Loss},
    findings::Finding,
    json::DiagnosisJson,
    selection::PlayersGames,
    topic::Topic,
};
use crate::{
    arena::running::suite::Suite,
    engine::{Engine, EngineError},
    game::{Position, Square},
    platform::ThreadPool,
    review::ReviewedMove,
    search::Limits,
};

pub(crate) struct Diagnosis {
    pub games: PlayersGames,
    pub own: Figures,
    pub opponents: Figures,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// The worst first.
    pub positions: Vec<CostlyPosition>,
}

impl Diagnosis {
    pub fn suite(&self) -> Suite {
        Suite(self.positions.iter().map(|costly| costly.puzzle(&self.games)).collect())
    }
}

struct WeighedMove {
    reviewed: ReviewedMove,
    /// The points that a random move would give up in its position.
    stake: f64,
}

/// Engines that each review one game at a time, on a thread each.
pub(crate) struct Reviewers<'a> {
    engines: Mutex<Vec<Engine>>,
    pool: ThreadPool,
    limits: Limits,
    stop: &'a AtomicBool,
}

impl<'a> Reviewers<'a> {
    pub fn new(
        engines: Vec<Engine>,
        limits: Limits,
        stop: &'a AtomicBool,
    ) -> std::io::Result<Self> {
        Ok(Self {
            pool: ThreadPool::new(engines.len())?,
            engines: Mutex::new(engines),
            limits,
            stop,
        })
    }

    /// Applies `work` to each of `items`, with an engine that has forgotten the others.
    fn map<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&mut Engine, &T) -> Result<R, EngineError> + Sync,
    ) -> Result<Vec<R>, EngineError> {
        let idle = || self.engines.lock().unwrap_or_else(PoisonError::into_inner);
        let results = self.pool.map(items, |item| {
            let mut engine = idle().pop().expect("there is an engine for each thread");
            let result = (!self.stop.load(Relaxed)).then(|| {
                engine.new_game();
                work(&mut engine, item)
            });
            idle().push(engine);
            result
        });
        results.into_iter().flatten().collect()
    }

    fn weigh(
        &self,
        engine: &mut Engine,
        position: Position,
        square: Square,
    ) -> Result<WeighedMove, EngineError> {
        let reviewed = engine.review_move(position, square, &self.limits, self.stop)?;
        let all = engine.find_lines(&position, &self.limits, usize::MAX, self.stop, &mut |_| {})?;
        let losses = ReviewedMove::all(&position, all.lines()).map(|own| own.loss() / 100.0);
        Ok(WeighedMove { reviewed, stake: losses.sum::<f64>() / all.lines().len() as f64 })
    }

    /// Reviews all the games, and calls `progress` after each. `None` if stopped.
    pub fn diagnose(
        &self,
        games: PlayersGames,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Option<Diagnosis>, EngineError> {
        let reviews = self.map(&games.games, |engine, played| {
            let turns = played.record.game().turns().skip(played.given);
            let moves = turns.map(|(position, square)| self.weigh(engine, position, square));
            let moves = moves.collect::<Result<Vec<_>, _>>();
            progress();
            moves
        })?;
        let mut own = Figures::default();
        let mut opponents = Figures::default();
        for (played, moves) in games.games.iter().zip(&reviews) {
            own.add(played, moves, played.side);
            opponents.add(played, moves, !played.side);
        }
        let positions = costliest::find(self, &games, &reviews)?;
        let findings = findings::of(&own, &opponents);
        let diagnosis = Diagnosis { games, own, opponents, findings, positions };
        Ok((!self.stop.load(Relaxed)).then_some(diagnosis))
    }
}
