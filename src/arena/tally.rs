//! Adding up a match's games, in whatever order they arrive.
//!
//! Short games finish first, which would bias a test that stops early. So a pair counts only once
//! all before it have, and nothing counts after the verdict.

use std::collections::BTreeMap;

use super::{
    plan::Plan,
    record::{Reason, Record},
    stats::{Counts, Verdict},
};
use crate::{Mark, shard::Shard};

/// The results between two players, from the first one's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Results {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// Pairs worth 0, 1/2, 1, 3/2 and 2 points.
    pub pairs: [u64; 5],
}

impl Results {
    /// By pairs, which cancel the luck of the opening, unless there is none yet.
    pub fn counts(&self) -> Counts {
        if self.pairs == [0; 5] { Counts::Games(self.games) } else { Counts::Pairs(self.pairs) }
    }

    pub fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self
    }

    fn plus(self, other: Self) -> Self {
        use std::array::from_fn;
        Self {
            games: from_fn(|i| self.games[i] + other.games[i]),
            pairs: from_fn(|i| self.pairs[i] + other.pairs[i]),
        }
    }
}

/// One game: the half points of the pairing's first player, and why it ended.
type Played = Option<(usize, Reason)>;

pub(crate) struct Tally {
    pub plan: Plan,
    shard: Shard,
    pairings: Vec<[usize; 2]>,
    /// How many of this shard's pairs, from the first on, have been counted.
    counted: u64,
    /// Games of later pairs, by the pair's place in this shard.
    waiting: BTreeMap<u64, [Played; 2]>,
    results: Vec<Results>,
    /// By player and cause.
    pub forfeits: BTreeMap<(usize, Reason), u64>,
    pub verdict: Option<Verdict>,
    /// Every game that was added, counted or not.
    pub games_seen: u64,
    /// The first player's losses, draws and wins among those.
    pub running_score: [u64; 3],
}

impl Tally {
    pub fn new(plan: Plan, shard: Shard) -> Self {
        let pairings = plan.pairings();
        Self {
            results: vec![Results::default(); pairings.len()],
            plan,
            shard,
            pairings,
            counted: 0,
            waiting: BTreeMap::new(),
            forfeits: BTreeMap::new(),
            verdict: None,
            games_seen: 0,
            running_score: [0; 3],
        }
    }

    /// A test of whether a game, by its pair's place in the shard and its leg, is here already.
    pub fn played(&self) -> impl Fn(u64, usize) -> bool + use<> {
        let (counted, waiting) = (self.counted, self.waiting.clone());
        move |place, leg| {
            place < counted || waiting.get(&place).is_some_and(|legs| legs[leg].is_some())
        }
    }

    /// Takes in a game. One that is here already is ignored.
    pub fn add(&mut self, record: &Record) -> Result<(), &'static str> {
        let (place, leg) = self.locate(record).ok_or("this game is not in the match's schedule")?;
        if place < self.counted || self.waiting.entry(place).or_default()[leg].is_some() {
            return Ok(());
        }
        let half_points = (2.0 * record.outcome().points(Mark::BOTH[leg])) as usize;
        self.waiting.entry(place).or_default()[leg] = Some((half_points, record.reason));
        self.games_seen += 1;
        self.running_score[half_points] +=
            u64::from([&record.x, &record.o].contains(&&self.plan.players[0].name));
        while let Some(&legs @ [Some(_), Some(_)]) = self.waiting.get(&self.counted) {
            self.waiting.remove(&self.counted);
            self.count(self.counted, legs);
            self.counted += 1;
        }
        Ok(())
    }

    /// The place of a record's pair in this shard, and its leg: 0 if the first player had X.
    fn locate(&self, record: &Record) -> Option<(u64, usize)> {
        let index = |name: &str| self.plan.players.iter().position(|player| player.name == name);
        let (x, o) = (index(&record.x)?, index(&record.o)?);
        let pairing = self.pairings.binary_search(&[x.min(o), x.max(o)]).ok()?;
        let pair = u64::from(record.round) * self.pairings.len() as u64 + pairing as u64;
        self.shard
            .place_of(pair)
            .filter(|_| record.round < self.plan.rounds)
            .map(|place| (place, usize::from(x > o)))
    }

    /// Counts the games that are still waiting for earlier ones, as no more will come.
    pub fn close(&mut self) {
        for (place, legs) in std::mem::take(&mut self.waiting) {
            self.count(place, legs);
        }
    }

    fn count(&mut self, place: u64, legs: [Played; 2]) {
        if self.verdict.is_some() {
            return;
        }
        let pairing = (self.shard.job(place) % self.pairings.len() as u64) as usize;
        let results = &mut self.results[pairing];
        for (half_points, reason) in legs.into_iter().flatten() {
            results.games[half_points] += 1;
            if reason != Reason::Normal {
                *self
                    .forfeits
                    .entry((self.pairings[pairing][half_points / 2], reason))
                    .or_default() += 1;
            }
        }
        if let [Some((first, _)), Some((second, _))] = legs {
            results.pairs[first + second] += 1;
            // One shard's games alone are not the test that was planned.
            let sprt = self.plan.sprt.filter(|_| self.shard == Shard::WHOLE);
            self.verdict = sprt.and_then(|sprt| sprt.verdict(results.counts()));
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
        (0..self.plan.players.len())
            .map(|other| self.between(player, other))
            .fold(Results::default(), Results::plus)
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
        Rules,
        arena::{plan::Tournament, record::Winner, spec::Spec, stats::Sprt},
    };

    fn tally() -> Tally {
        let players = ["a", "b"].map(|name| Spec { name: name.into(), ..Spec::default() }).into();
        let sprt = Sprt::read(&["elo0=0".into(), "elo1=50".into()]).ok();
        let plan = Plan {
            rules: Rules::Standard,
            tournament: Tournament::RoundRobin,
            rounds: 1000,
            seed: 0,
            openings: String::new(),
            sprt,
            players,
        };
        Tally::new(plan, Shard::WHOLE)
    }

    #[test]
    fn the_verdict_does_not_depend_on_the_order_in_which_games_finish() {
        let mut rng = fastrand::Rng::with_seed(2);
        let game = |number: u32| {
            let (x, o) = if number.is_multiple_of(2) { ("a", "b") } else { ("b", "a") };
            let result = [Winner::X, Winner::O, Winner::Draw][rng.usize(..3)];
            let (moves, times_ms, scores) = Default::default();
            Record {
                round: number / 2,
                x: x.into(),
                o: o.into(),
                fen: None,
                moves,
                times_ms,
                scores,
                result,
                reason: Reason::Normal,
                detail: None,
            }
        };
        let mut records: Vec<Record> = (0..2000).map(game).collect();
        let run = |records: &[Record]| {
            let mut tally = tally();
            records.iter().chain(records).for_each(|record| tally.add(record).unwrap());
            tally.close();
            (tally.verdict, tally.total(0), tally.games_seen)
        };
        let in_order = run(&records);
        records.sort_by_key(|record| record.result == Winner::Draw);
        assert_eq!(run(&records), in_order);
        assert_eq!((in_order.0, in_order.2), (Some(Verdict::H0), 2000));
        assert!(in_order.1.games.iter().sum::<u64>() < 2000);
    }
}
