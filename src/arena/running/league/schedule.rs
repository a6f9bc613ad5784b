//! Which games a league plays next: those that tell most, and none twice.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    iter,
    ops::ControlFlow,
    sync::Arc,
};

use fastrand::Rng;

use super::{League, recall::Eligibility};
use crate::{
    arena::{
        MatchError,
        rating::{Crosstable, Matchmaker, Ratings},
        running::{
            matches::scoreboard::game_result,
            openings::Openings,
            player::config::PlayerConfig,
            runner::{Fixture, Fixtures, Runner},
        },
    },
    files::{
        FileName, Journal, OpenMode,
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
        &mut self,
        games: u64,
        runner: &Runner,
        progress: &mut dyn FnMut(&Record),
    ) -> Result<(), MatchError> {
        let rules = self.terms().rules;
        runner.check_players(rules, &self.active_players())?;
        let (writer, table, dealt) = self.take_up_games()?;
        self.fix_anchor_by(&table);
        self.replace_changed_programs(runner)?;
        let eligibility = self.recall_stranded_bots(&table, runner);
        if !eligibility.allows_a_game() {
            let why = "a league needs two bots that are not retired";
            return Err(FileName::of(&self.root).error(why).into());
        }
        self.save()?;

        let mut season = Season {
            players: self.players().into_iter().map(Arc::new).collect(),
            places: self.places(),
            owed: dealt.owed().filter(|&seats| eligibility.allows(seats, true)).collect(),
            eligibility,
            source: Openings::random(rules, self.terms().plies, 0),
            openings: Vec::new(),
            left: games,
            pairs_dealt: 0,
            next_fit: 0,
            matchmaker: None,
            table,
            dealt,
            writer,
            progress,
        };
        runner.run(rules, &mut season)?;
        season.writer.journal.sync()?;
        self.fix_anchor_by(&season.table);
        self.release_recalled_bots(&season.table);
        Ok(self.save()?)
    }

    /// Opens the file of games to add to, and counts those that it holds.
    fn take_up_games(&self) -> Result<(GameLogWriter, Crosstable, Dealt), MatchError> {
        let places = self.places();
        let mut table = Crosstable::default();
        let mut dealt = Dealt::default();
        let count = |record: Record| {
            if let Some(result) = game_result(&record, |name| places.get(name).copied()) {
                dealt.0.entry(result.players).or_default().taken.extend(record.round);
                table.add(result);
            }
        };
        let header = Header { rules: self.terms().rules, settings: () };
        let journal = Journal::open(&self.games_path(), OpenMode::Resume)?;
        let writer = OpenGameLog::new(journal, game_log::LEAGUE)?.resume(&header, count)?;
        Ok((writer, table, dealt))
    }
}

/// The games that have been played or are under way, by X and O.
#[derive(Default)]
struct Dealt(BTreeMap<[usize; 2], Rounds>);

/// Round *n* of any two players has opening *n*.
#[derive(Default)]
struct Rounds {
    taken: HashSet<u32>,
    /// None before this one is free.
    first_untried: u32,
}

impl Dealt {
    fn counts(&self) -> impl Iterator<Item = ([usize; 2], u64)> {
        self.0.iter().map(|(&seats, rounds)| (seats, rounds.taken.len() as u64))
    }

    /// Seats, once for each game that they have had fewer than the same players the other way round.
    fn owed(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0.iter().flat_map(|(&[x, o], rounds)| {
            let returned = self.0.get(&[o, x]).map_or(0, |rounds| rounds.taken.len());
            iter::repeat_n([o, x], rounds.taken.len().saturating_sub(returned))
        })
    }

    /// Takes the first round that `seats` lack.
    fn take(&mut self, seats: [usize; 2]) -> u32 {
        let rounds = self.0.entry(seats).or_default();
        while !rounds.taken.insert(rounds.first_untried) {
            rounds.first_untried += 1;
        }
        rounds.first_untried
    }
}

struct Season<'a> {
    players: Vec<Arc<PlayerConfig>>,
    places: HashMap<String, usize>,
    eligibility: Eligibility,
    /// The seats of games that will make pairs whole.
    owed: Vec<[usize; 2]>,
    source: Openings,
    openings: Vec<Game>,
    /// The games still to be dealt.
    left: u64,
    pairs_dealt: usize,
    /// The ratings are fitted again when so many pairs have been dealt.
    next_fit: usize,
    matchmaker: Option<Matchmaker>,
    table: Crosstable,
    dealt: Dealt,
    writer: GameLogWriter,
    progress: &'a mut dyn FnMut(&Record),
}

impl Season<'_> {
    /// Chooses two players, and returns the seats of their first game.
    fn start_pair(&mut self) -> Option<[usize; 2]> {
        let count = self.players.len();
        if self.pairs_dealt >= self.next_fit {
            let ratings = Ratings::fit(count, &self.table, &[]);
            let games: Vec<_> = self.dealt.counts().collect();
            self.matchmaker = Some(Matchmaker::new(&ratings, &games));
            // A fit takes long with many players, and changes little late in a run.
            self.next_fit += 1 + count / 2 + self.pairs_dealt / 50;
        }
        let matchmaker = self.matchmaker.as_mut()?;
        let may_meet = |pairing| self.eligibility.allows(pairing, matchmaker.are_joined(pairing));
        let pairing @ [first, second] = matchmaker.most_telling(may_meet)?;
        matchmaker.book(pairing);
        self.eligibility.book(pairing);
        self.pairs_dealt += 1;
        self.owed.push([second, first]);
        Some(pairing)
    }
}

impl Fixtures for Season<'_> {
    fn next(&mut self) -> Option<Fixture> {
        self.left = self.left.checked_sub(1)?;
        let seats @ [x, o] = self.owed.pop().or_else(|| self.start_pair())?;
        let round = self.dealt.take(seats);
        while self.openings.len() <= round as usize {
            self.openings.push(self.source.next()?);
        }
        Some(Fixture {
            round,
            players: ByMark(seats).map(|seat| self.players[seat].clone()),
            opening: self.openings[round as usize].clone(),
            seed: Rng::with_seed(u64::from(round) << 32 | (x << 16 | o) as u64).u64(..),
        })
    }

    fn finished(&mut self, record: Record) -> Result<ControlFlow<()>, MatchError> {
        self.writer.write(&record)?;
        if let Some(result) = game_result(&record, |name| self.places.get(name).copied()) {
            self.table.add(result);
        }
        (self.progress)(&record);
        Ok(ControlFlow::Continue(()))
    }
}
