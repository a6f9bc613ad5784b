//! Which games a league plays next: those that tell most, and none twice.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    sync::Arc,
};

use fastrand::Rng;

use super::League;
use crate::{
    arena::{
        MatchError,
        rating::{Uncertainty, fit_ratings},
        reporting::pool::Pool,
        running::{
            openings::Openings,
            player::config::PlayerConfig,
            runner::{Fixture, Fixtures, Runner},
        },
    },
    files::{
        Journal, OpenMode,
        game_log::{GameLogWriter, OpenGameLog},
    },
    game::{ByMark, Game},
    records::{
        Record,
        game_log::{self, Header},
    },
};

impl League {
    /// Plays `games` more games, and shows `progress` each.
    pub fn play(
        &self,
        games: u64,
        runner: &Runner,
        progress: &mut dyn FnMut(&Record),
    ) -> Result<(), MatchError> {
        let terms = self.terms();
        let players = self.players();
        runner.check_players(terms.rules, &self.active_players())?;
        self.warn_of_changed_programs();

        let mut pool = Pool::new(terms.rules, self.names(), false);
        let mut dealt = Dealt::default();
        let header = Header { rules: terms.rules, settings: () };
        let count = |record: Record| {
            if let Some(seats) = pool.players_of(&record) {
                dealt.rounds.entry(seats).or_default().extend(record.round);
            }
            pool.add(&record);
        };
        let journal = Journal::open(&self.games_path(), OpenMode::Resume)?;
        let writer = OpenGameLog::new(journal, game_log::LEAGUE)?.resume(&header, count)?;
        let mut season = Season {
            players: players.into_iter().map(Arc::new).collect(),
            retired: self.roster.players.iter().map(|member| member.retired).collect(),
            source: Openings::random(terms.rules, terms.plies, 0),
            openings: Vec::new(),
            left: games,
            pool,
            dealt,
            writer,
            progress,
        };
        runner.run(terms.rules, &mut season)?;
        Ok(season.writer.journal.sync()?)
    }
}

/// The games that have been played or are under way.
#[derive(Default)]
struct Dealt {
    /// By X and O. Round *n* of any two players has opening *n*.
    rounds: HashMap<[usize; 2], HashSet<u32>>,
}

impl Dealt {
    fn count(&self, seats: [usize; 2]) -> u64 {
        self.rounds.get(&seats).map_or(0, |rounds| rounds.len() as u64)
    }

    /// Seats that have had fewer games than the same players the other way round.
    fn owed(&self) -> impl Iterator<Item = [usize; 2]> {
        let reversed = self.rounds.keys().map(|&[x, o]| [o, x]);
        reversed.filter(|&[x, o]| self.count([x, o]) < self.count([o, x]))
    }

    /// Takes the first round that `seats` lack.
    fn take(&mut self, seats: [usize; 2]) -> u32 {
        let rounds = self.rounds.entry(seats).or_default();
        (0..).find(|&round| rounds.insert(round)).unwrap_or_default()
    }
}

struct Season<'a> {
    players: Vec<Arc<PlayerConfig>>,
    retired: Vec<bool>,
    source: Openings,
    openings: Vec<Game>,
    /// The games still to be dealt.
    left: u64,
    pool: Pool,
    dealt: Dealt,
    writer: GameLogWriter,
    progress: &'a mut dyn FnMut(&Record),
}

impl Season<'_> {
    fn most_telling(&self) -> Option<[usize; 2]> {
        let fitted = fit_ratings(self.players.len(), |a, b| self.pool.between(a, b).games);
        let ratings: Vec<f64> = fitted.into_iter().map(|(rating, _)| rating).collect();
        let games = |a, b| self.dealt.count([a, b]) + self.dealt.count([b, a]);
        Uncertainty::new(&ratings, games).most_telling(|seats| self.may_meet(seats))
    }

    fn may_meet(&self, seats: [usize; 2]) -> bool {
        seats.iter().all(|&seat| !self.retired[seat])
    }
}

impl Fixtures for Season<'_> {
    fn next(&mut self) -> Option<Fixture> {
        self.left = self.left.checked_sub(1)?;
        let owed = self.dealt.owed().filter(|&seats| self.may_meet(seats)).min();
        let seats @ [x, o] = owed.or_else(|| self.most_telling())?;
        let round = self.dealt.take(seats);
        while self.openings.len() <= round as usize {
            self.openings.push(self.source.next()?);
        }
        Some(Fixture {
            round,
            players: ByMark(seats).map(|seat| self.players[seat].clone()),
            opening: self.openings[round as usize].clone(),
            seed: Rng::with_seed(u64::from(round) << 16 | (x << 8 | o) as u64).u64(..),
        })
    }

    fn finished(&mut self, record: Record) -> Result<ControlFlow<()>, MatchError> {
        self.writer.write(&record)?;
        self.pool.add(&record);
        (self.progress)(&record);
        Ok(ControlFlow::Continue(()))
    }
}
