//! Adding up a match's games, in whatever order they arrive.
//!
//! Short games finish first, which would bias a test that stops early. So a pair is evidence only
//! once all before it are there, and nothing counts after the verdict. Nor is a pair evidence if
//! one of its games has been played before, move for move.

use std::collections::{BTreeMap, HashSet};

use super::plan::Plan;
use crate::{
    arena::{
        rating::{Results, Verdict},
        reporting::details::ReportDetails,
    },
    game::Mark,
    records::{Reason, Record},
    shard::Shard,
};

#[derive(Debug, thiserror::Error)]
#[error("this game is not in the match's schedule")]
pub(crate) struct NotScheduled;

/// One game of a pair.
#[derive(Clone, Copy)]
struct Leg {
    /// What the first player of the pairing scored.
    half_points: usize,
    reason: Reason,
    digest: u64,
}

type Legs = [Option<Leg>; 2];

pub(crate) struct Scoreboard {
    pub plan: Plan,
    pub pairings: Vec<[usize; 2]>,
    shard: Shard,
    /// How many of this shard's pairs, from the first on, have been counted.
    counted: u64,
    /// Games of later pairs, by the pair's place in this shard.
    waiting: BTreeMap<u64, Legs>,
    digests: HashSet<u64>,
    /// By pairing.
    results: Vec<Results>,
    /// The results that repeat no game, which are what an SPRT weighs.
    pub evidence: Results,
    /// The counted games that went exactly as an earlier one did.
    pub repeats: u64,
    pub repeats_in_a_row: u64,
    /// By player and cause.
    pub forfeits: BTreeMap<(usize, Reason), u64>,
    pub verdict: Option<Verdict>,
    /// Whether games were counted that come after a missing one.
    pub has_gaps: bool,
    /// Every game that was added, counted or not.
    pub games_seen: u64,
    /// The first player's losses, draws and wins among those.
    pub running_score: [u64; 3],
    pub details: Option<ReportDetails>,
    /// With a details: what the first player had scored, and the evidence, after each pair.
    pub course: Vec<(Results, Results)>,
}

impl Scoreboard {
    pub fn new(plan: Plan, shard: Shard, keeps_details: bool) -> Self {
        let pairings = plan.pairings();
        Self {
            results: vec![Results::default(); pairings.len()],
            plan,
            pairings,
            shard,
            counted: 0,
            waiting: BTreeMap::new(),
            digests: HashSet::new(),
            evidence: Results::default(),
            repeats: 0,
            repeats_in_a_row: 0,
            forfeits: BTreeMap::new(),
            verdict: None,
            has_gaps: shard != Shard::WHOLE,
            games_seen: 0,
            running_score: [0; 3],
            details: keeps_details.then(ReportDetails::default),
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

    /// The pair and the leg that a record is of.
    pub fn locate(&self, record: &Record) -> Result<(u64, usize), NotScheduled> {
        let find = || {
            let index =
                |name: &str| self.plan.players.iter().position(|player| player.name == name);
            let x = index(record.player(Mark::X)?)?;
            let o = index(record.player(Mark::O)?)?;
            let round = record.round?;
            let pairing = self.pairings.binary_search(&[x.min(o), x.max(o)]).ok()?;
            let pair = u64::from(round) * self.pairings.len() as u64 + pairing as u64;
            let leg = usize::from(x > o);
            let is_planned = round < self.plan.rounds && self.plan.legs(round).contains(&leg);
            is_planned.then_some((pair, leg))
        };
        find().ok_or(NotScheduled)
    }

    /// Takes in a game, and says whether it is new. One that is here already is ignored.
    pub fn add(&mut self, record: &Record) -> Result<bool, NotScheduled> {
        let (pair, leg) = self.locate(record)?;
        let place = self.shard.place_of(pair).ok_or(NotScheduled)?;
        if !self.lacks(pair, leg) {
            return Ok(false);
        }
        let half_points = record.half_points(Mark::BOTH[leg]).ok_or(NotScheduled)?;
        let game = Leg { half_points, reason: record.reason, digest: record.digest() };
        self.waiting.entry(place).or_default()[leg] = Some(game);
        self.games_seen += 1;
        if let Some(details) = &mut self.details {
            details.add(record);
        }
        if record.names().0.contains(&self.plan.players[0].name.as_str()) {
            self.running_score[half_points] += 1;
        }
        while let Some(&legs) = self.waiting.get(&self.counted)
            && legs.iter().flatten().count() == self.plan.legs(0).len()
        {
            self.waiting.remove(&self.counted);
            self.count(self.counted, legs);
            self.counted += 1;
        }
        Ok(true)
    }

    /// Counts the games that are still waiting for earlier ones, as no more will come.
    pub fn close(&mut self) {
        for (place, legs) in std::mem::take(&mut self.waiting) {
            self.has_gaps |= self.verdict.is_none();
            self.count(place, legs);
        }
    }

    fn count(&mut self, place: u64, legs: Legs) {
        if self.verdict.is_some() {
            return;
        }
        let pairing = (self.shard.job(place) % self.pairings.len() as u64) as usize;
        let mut results = Results::default();
        let mut repeats = 0;
        for leg in legs.into_iter().flatten() {
            results.games[leg.half_points] += 1;
            repeats += u64::from(!self.digests.insert(leg.digest));
            if leg.reason != Reason::Normal {
                let loser = self.pairings[pairing][leg.half_points / 2];
                *self.forfeits.entry((loser, leg.reason)).or_default() += 1;
            }
        }
        if let ([Some(first), Some(second)], false) = (legs, self.plan.trinomial) {
            results.pairs[first.half_points + second.half_points] += 1;
        }

        self.results[pairing] += results;
        self.repeats += repeats;
        if repeats > 0 {
            self.repeats_in_a_row += 1;
        } else {
            self.repeats_in_a_row = 0;
            self.evidence += results;
        }
        if self.is_testing() {
            self.verdict = self.plan.sprt.and_then(|sprt| sprt.verdict(self.evidence.counts()));
        }
        if self.details.is_some() && self.pairings[pairing][0] == 0 {
            self.course.push((self.total(0), self.evidence));
        }
    }

    /// What `player` has scored against `opponent`.
    pub fn between(&self, player: usize, opponent: usize) -> Results {
        let pairing = self.pairings.binary_search(&[player.min(opponent), player.max(opponent)]);
        let results = pairing.map_or_else(|_| Results::default(), |pairing| self.results[pairing]);
        if player < opponent { results } else { results.reversed() }
    }

    /// What `player` has scored against everyone.
    pub fn total(&self, player: usize) -> Results {
        (0..self.plan.players.len()).map(|other| self.between(player, other)).sum()
    }

    /// The games that have been counted.
    pub fn games(&self) -> u64 {
        self.results.iter().flat_map(|results| results.games).sum()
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
        (scoreboard.verdict, scoreboard.total(0), scoreboard.games_seen)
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
        assert!(in_order.1.games.iter().sum::<u64>() < 2000);
        assert_eq!(run(&records[1..]).0, None);
        records.sort_by_key(|record| record.result == Some(Outcome::Draw));
        assert_eq!(run(&records), in_order);
    }
}
