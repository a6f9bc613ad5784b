//! Adding up a match's games, in whatever order they arrive.
//!
//! Short games finish first, which would bias a test that stops early. So a pair is counted only
//! once all before it are there, and nothing counts after the verdict.

use std::collections::BTreeMap;

use super::{kept_games::KeptGames, plan::Plan};
use crate::{
    arena::rating::{Crosstable, GameResult, Results, Verdict},
    game::Mark,
    records::{Reason, Record},
    shard::Shard,
};

#[derive(Debug, thiserror::Error)]
#[error("this game is not in the match's schedule")]
pub(crate) struct NotScheduled;

/// How many games were forfeited, by player and cause.
pub(crate) type Forfeits = BTreeMap<(usize, Reason), u64>;

/// The games of a pair that have arrived.
type Legs = [Option<(GameResult, Reason)>; 2];

/// What ratings need of a record, if it has a result and its two names have different `place`s.
pub(crate) fn game_result(
    record: &Record,
    place: impl Fn(&str) -> Option<usize>,
) -> Option<GameResult> {
    let [x, o] = record.names().0.map(place);
    Some(GameResult {
        players: Some([x?, o?]).filter(|_| x != o)?,
        half_points: record.half_points(Mark::X)?,
        round: record.round.map(u64::from),
        digest: record.digest(),
    })
}

pub(crate) struct Scoreboard {
    pub plan: Plan,
    pub pairings: Vec<[usize; 2]>,
    shard: Shard,
    /// How many of this shard's pairs, from the first on, have been counted.
    counted: u64,
    /// Games of later pairs, by the pair's place in this shard.
    waiting: BTreeMap<u64, Legs>,
    /// The games that have been counted.
    pub table: Crosstable,
    /// The latest pairs that each had a game that went exactly as an earlier one did.
    pub repeats_in_a_row: u64,
    pub forfeits: Forfeits,
    pub verdict: Option<Verdict>,
    /// Whether games were counted that come after a missing one.
    pub has_gaps: bool,
    /// Every game that was added, counted or not.
    pub games_seen: u64,
    /// The first player's losses, draws and wins among those.
    pub running_score: [u64; 3],
    pub kept: Option<KeptGames>,
    /// If games are kept: after each of the first player's pairs, its games and its rated results.
    pub course: Vec<(u64, Results)>,
}

impl Scoreboard {
    pub fn new(plan: Plan, shard: Shard, keeps_games: bool) -> Self {
        Self {
            pairings: plan.pairings(),
            plan,
            shard,
            counted: 0,
            waiting: BTreeMap::new(),
            table: Crosstable::default(),
            repeats_in_a_row: 0,
            forfeits: Forfeits::new(),
            verdict: None,
            has_gaps: shard != Shard::WHOLE,
            games_seen: 0,
            running_score: [0; 3],
            kept: keeps_games.then(KeptGames::default),
            course: Vec::new(),
        }
    }

    /// The games in this shard of the match.
    pub fn games_planned(&self) -> u64 {
        self.shard.len(self.plan.pairs()) * self.plan.legs(0).len() as u64
    }

    /// Whether no game is left to be played.
    pub fn is_finished(&self) -> bool {
        self.verdict.is_some() || self.games_seen >= self.games_planned()
    }

    /// Whether an SPRT may yet end the match.
    pub const fn is_testing(&self) -> bool {
        self.plan.sprt.is_some() && !self.has_gaps && self.verdict.is_none()
    }

    /// Whether a game belongs to this shard, and has not been added.
    pub fn lacks(&self, pair: u64, leg: usize) -> bool {
        self.shard.place_of(pair).is_some_and(|place| {
            place >= self.counted && self.waiting.get(&place).is_none_or(|legs| legs[leg].is_none())
        })
    }

    fn result_of(&self, record: &Record) -> Result<GameResult, NotScheduled> {
        let place = |name: &str| self.plan.players.iter().position(|player| player.name == name);
        let result = game_result(record, place).ok_or(NotScheduled)?;
        Ok(GameResult { round: result.round.filter(|_| self.plan.is_paired()), ..result })
    }

    /// The pair and the leg that a record is of.
    pub fn locate(&self, record: &Record) -> Result<(u64, usize), NotScheduled> {
        let [x, o] = self.result_of(record)?.players;
        let round = record.round.ok_or(NotScheduled)?;
        let leg = usize::from(x > o);
        let is_planned = round < self.plan.rounds && self.plan.legs(round).contains(&leg);
        match self.pairings.binary_search(&[x.min(o), x.max(o)]) {
            Ok(pairing) if is_planned => {
                Ok((u64::from(round) * self.pairings.len() as u64 + pairing as u64, leg))
            }
            _ => Err(NotScheduled),
        }
    }

    /// Takes in a game, and says whether it is new. One that is here already is ignored.
    pub fn add(&mut self, record: &Record) -> Result<bool, NotScheduled> {
        let (pair, leg) = self.locate(record)?;
        let place = self.shard.place_of(pair).ok_or(NotScheduled)?;
        if !self.lacks(pair, leg) {
            return Ok(false);
        }
        let result = self.result_of(record)?;
        self.waiting.entry(place).or_default()[leg] = Some((result, record.reason));
        self.games_seen += 1;
        if let Some(kept) = &mut self.kept {
            kept.add(record);
        }
        match result.players {
            [0, _] => self.running_score[result.half_points] += 1,
            [_, 0] => self.running_score[2 - result.half_points] += 1,
            _ => {}
        }
        while let Some(&legs) = self.waiting.get(&self.counted)
            && legs.iter().flatten().count() == self.plan.legs(0).len()
        {
            self.waiting.remove(&self.counted);
            self.count(legs);
            self.counted += 1;
        }
        Ok(true)
    }

    /// Counts the games that are still waiting for earlier ones, as no more will come.
    pub fn close(&mut self) {
        for legs in std::mem::take(&mut self.waiting).into_values() {
            self.has_gaps |= self.verdict.is_none();
            self.count(legs);
        }
    }

    fn count(&mut self, legs: Legs) {
        if self.verdict.is_some() {
            return;
        }
        let mut has_repeat = false;
        let mut has_first_player = false;
        for (result, reason) in legs.into_iter().flatten() {
            has_repeat |= self.table.add(result);
            has_first_player |= result.players.contains(&0);
            if reason != Reason::Normal {
                *self.forfeits.entry((result.loser(), reason)).or_default() += 1;
            }
        }
        self.repeats_in_a_row = if has_repeat { self.repeats_in_a_row + 1 } else { 0 };

        let [played, rated] = self.table.totals_of_first();
        if self.is_testing() {
            self.verdict = self.plan.sprt.and_then(|sprt| sprt.verdict(rated.counts()));
        }
        if self.kept.is_some() && has_first_player {
            self.course.push((played.game_count(), rated));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        arena::{rating::Sprt, running::player::config::PlayerConfig},
        game::{ByMark, Game, Outcome},
    };

    fn run(records: &[Record]) -> (Option<Verdict>, Results, u64) {
        let players = ["a", "b"]
            .map(|name| PlayerConfig { name: name.into(), ..PlayerConfig::default() })
            .into();
        let sprt = Sprt::read(&["elo0=0".into(), "elo1=50".into()]).ok();
        let plan = Plan { rounds: 1000, sprt, players, ..Plan::default() };
        let mut scoreboard = Scoreboard::new(plan, Shard::WHOLE, false);
        for record in records.iter().chain(records) {
            scoreboard.add(record).unwrap();
        }
        scoreboard.close();
        (scoreboard.verdict, scoreboard.table.totals_of_first()[0], scoreboard.games_seen)
    }

    #[test]
    fn the_verdict_does_not_depend_on_the_order_in_which_games_finish() {
        let mut rng = fastrand::Rng::with_seed(2);
        let game = |number: usize| {
            let names = if number.is_multiple_of(2) { ["a", "b"] } else { ["b", "a"] };
            let mut game = Game::default();
            for _ in 0..8 {
                game.play(game.position().random_move(&mut rng).unwrap()).unwrap();
            }
            Record {
                players: ByMark(names.map(|name| Some(name.into()))),
                round: Some(number as u32 / 2),
                result: Some(Outcome::ALL[rng.usize(..3)]),
                ..game.into()
            }
        };
        let mut records: Vec<Record> = (0..2000).map(game).collect();
        let in_order = run(&records);
        assert_eq!((in_order.0, in_order.2), (Some(Verdict::H0), 2000));
        assert!(in_order.1.game_count() < 2000);
        assert_eq!(run(&records[1..]).0, None);
        records.sort_by_key(|record| record.result == Some(Outcome::Draw));
        assert_eq!(run(&records), in_order);
    }
}
