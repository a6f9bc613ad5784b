//! Why one player loses: every move of its games is reviewed, and set beside its opponents' moves.

mod costliest;
mod figures;
mod findings;
mod json;
mod losses;
mod selection;
mod topic;

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

pub(crate) use self::{
    costliest::CostlyPosition, figures::Figures, findings::Finding, json::DiagnosisJson,
    losses::Losses, selection::PlayersGames, topic::Topic,
};
use crate::{
    arena::running::suite::Suite,
    engine::{Engine, EngineError},
    platform::ThreadPool,
    review::ReviewedMove,
    search::Limits,
};

pub(crate) struct Diagnosis {
    pub games: PlayersGames,
    /// Those in which the player did not make the same moves, against the same replies, as before.
    pub distinct_games: usize,
    /// Whether even a gross weakness might not have stood out.
    pub has_too_few_games: bool,
    pub own: Figures,
    pub opponents: Figures,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// The worst first.
    pub positions: Vec<CostlyPosition>,
}

impl Diagnosis {
    /// `reviews` has each game's moves after its given opening.
    fn new(
        games: PlayersGames,
        reviews: &[&[ReviewedMove]],
        positions: Vec<CostlyPosition>,
    ) -> Self {
        let mut own = Figures::default();
        let mut opponents = Figures::default();
        let mut seen = HashSet::new();
        let mut by_game = Vec::new();
        for (played, moves) in games.games.iter().zip(reviews) {
            let losses =
                [own.add(played, moves, played.side), opponents.add(played, moves, !played.side)];
            if seen.insert((played.record.game(), played.side)) {
                by_game.push(losses);
            }
        }
        let evidence = findings::Evidence::new(&by_game);
        let forfeits =
            own.forfeits.iter().map(|(&reason, &all)| findings::of_forfeits(reason, all));
        let mut findings: Vec<Finding> = evidence.findings().chain(forfeits).collect();
        findings.sort_by(|a, b| b.points_lost.total_cmp(&a.points_lost));
        let has_too_few_games = evidence.is_too_little();
        Self {
            games,
            distinct_games: by_game.len(),
            has_too_few_games,
            own,
            opponents,
            findings,
            positions,
        }
    }

    pub fn suite(&self) -> Suite {
        Suite(self.positions.iter().map(|costly| costly.puzzle(&self.games)).collect())
    }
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

    /// Reviews all the games, and calls `progress` after each. `None` if stopped.
    pub fn diagnose(
        &self,
        games: PlayersGames,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Option<Diagnosis>, EngineError> {
        let keys: Vec<_> = games.games.iter().map(|own| (own.record.game(), own.given)).collect();
        let mut seen = HashSet::new();
        let (distinct, repeats): (Vec<_>, Vec<_>) = keys.iter().partition(|&key| seen.insert(key));
        repeats.iter().for_each(|_| progress());
        let reviewed = self.map(&distinct, |engine, &&(game, given)| {
            let review =
                |(position, square)| engine.review_move(position, square, &self.limits, self.stop);
            let moves: Result<Vec<_>, _> = game.turns().skip(given).map(review).collect();
            progress();
            moves
        })?;
        if self.stop.load(Relaxed) {
            return Ok(None);
        }
        let by_key: HashMap<_, _> = distinct.into_iter().zip(&reviewed).collect();
        let reviews: Vec<&[ReviewedMove]> = keys.iter().map(|key| &by_key[key][..]).collect();
        let positions = costliest::find(self, &games, &reviews)?;
        Ok((!self.stop.load(Relaxed)).then(|| Diagnosis::new(games, &reviews, positions)))
    }
}
