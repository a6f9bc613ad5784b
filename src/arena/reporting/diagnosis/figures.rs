//! What one side of a set of reviewed games adds up to.

use std::collections::BTreeMap;

use super::{Topic, WeighedMove, selection::PlayedGame};
use crate::{
    arena::running::matches::kept_games::TimeUse,
    game::Mark,
    records::{Reason, Record},
    review::ReviewedMove,
};

/// Scores are compared within this many centipawns of level, as every bot writes proofs its own way.
const MAX_SCORE: i32 = 1000;
/// A lead of this many centipawns is plain.
const PLAIN_LEAD: i32 = 150;

/// The expected points that were given up, where a win is 1, and the occasions to do so.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loss {
    pub points: f64,
    pub moves: u64,
    /// The points that random moves would have given up on those occasions.
    pub stake: f64,
}

impl Loss {
    /// The points as a percentage of the stake. Unlike points for each move, this does not flatter
    /// a player for the positions in which nothing was left to lose.
    pub fn percent_of_stake(self) -> Option<f64> {
        (self.stake > 0.0).then(|| 100.0 * self.points / self.stake)
    }

    fn add(&mut self, points: f64, stake: f64) {
        self.points += points;
        self.moves += 1;
        self.stake += stake;
    }
}

/// A bot's own scores, against those of the review.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scores {
    count: u64,
    excess: i64,
    distance: i64,
    plain: u64,
    wrong_way: u64,
}

impl Scores {
    fn add(&mut self, own: i32, reviewed: i32) {
        let [own, reviewed] = [own, reviewed].map(|score| score.clamp(-MAX_SCORE, MAX_SCORE));
        self.count += 1;
        self.excess += i64::from(own - reviewed);
        self.distance += i64::from((own - reviewed).abs());
        self.plain += u64::from(reviewed.abs() >= PLAIN_LEAD);
        self.wrong_way += u64::from(reviewed.abs() >= PLAIN_LEAD && own * reviewed < 0);
    }

    /// The mean distance and the mean excess, in centipawns.
    pub fn errors(&self) -> Option<[f64; 2]> {
        (self.count > 0)
            .then(|| [self.distance, self.excess].map(|sum| sum as f64 / self.count as f64))
    }

    /// How often it favoured the wrong side where one plainly led, in percent.
    pub fn wrong_way(&self) -> Option<f64> {
        (self.plain > 0).then(|| 100.0 * self.wrong_way as f64 / self.plain as f64)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Figures {
    /// Losses, draws and wins.
    pub results: [u64; 3],
    /// Over all moves that were not forced.
    pub total: Loss,
    /// In the order of [`Topic::ALL`].
    pub topics: [Loss; Topic::ALL.len()],
    /// Here a "move" is a game.
    pub forfeits: BTreeMap<Reason, Loss>,
    pub time: TimeUse,
    pub scores: Scores,
}

impl Figures {
    /// Adds the part of `side` in a game. `moves` are those after its given opening.
    pub(super) fn add(&mut self, played: &PlayedGame, moves: &[WeighedMove], side: Mark) {
        if let Some(result) = played.record.result {
            self.results[(2.0 * result.points(side)) as usize] += 1;
        }
        let own = moves.iter().zip(played.given..).filter(|(own, _)| own.reviewed.mover() == side);
        for (WeighedMove { reviewed, stake }, ply) in own {
            self.add_move(reviewed, *stake);
            self.add_notes(&played.record, ply, reviewed);
        }
        let record = &played.record;
        if record.reason.is_forfeit() && record.quitter() == Some(side) {
            let last = moves.last().map(|last| &last.reviewed);
            let chance = last.map_or(50.0, |last| last.chance_of(side, last.played()));
            self.forfeits.entry(record.reason).or_default().add(chance / 100.0, 1.0);
        }
    }

    fn add_move(&mut self, reviewed: &ReviewedMove, stake: f64) {
        if reviewed.position().move_count() == 1 {
            return;
        }
        let points = reviewed.loss() / 100.0;
        self.total.add(points, stake);
        for (topic, loss) in Topic::ALL.into_iter().zip(&mut self.topics) {
            if let Some(happened) = topic.judge(reviewed) {
                loss.add(if happened { points } else { 0.0 }, stake);
            }
        }
    }

    fn add_notes(&mut self, record: &Record, ply: usize, reviewed: &ReviewedMove) {
        if let Some(&time) = record.times_ms.get(ply) {
            self.time.add(reviewed.position().phase(), time);
        }
        if let Some(&Some(score)) = record.scores.get(ply) {
            self.scores.add(score, reviewed.played().score().centipawns());
        }
    }
}
