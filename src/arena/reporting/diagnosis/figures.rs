//! What one side of a set of reviewed games adds up to.

use std::collections::{BTreeMap, HashSet};

use super::{Losses, selection::PlayedGame};
use crate::{
    arena::running::matches::kept_games::TimeUse,
    game::{Mark, Square},
    records::{Reason, Record},
    review::ReviewedMove,
};

/// Scores are compared within this many centipawns of level, as every bot writes proofs its own way.
const MAX_SCORE: i32 = 1000;
/// A lead of this many centipawns is plain.
const PLAIN_LEAD: i32 = 150;

/// Games that were forfeited, and the points that they stood to bring.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forfeited {
    pub games: u64,
    pub points: f64,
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
    pub losses: Losses,
    pub(super) forfeits: BTreeMap<Reason, Forfeited>,
    pub time: TimeUse,
    pub scores: Scores,
    /// The moves that are in `losses`, each after the key of its position.
    counted: HashSet<(u64, Square)>,
}

impl Figures {
    /// Adds the part of `side` in a game, whose `moves` are those after its given opening. Returns
    /// the losses that are new: a move that is made again in the same position counts once.
    pub(super) fn add(
        &mut self,
        played: &PlayedGame,
        moves: &[ReviewedMove],
        side: Mark,
    ) -> Losses {
        let record = &played.record;
        if let Some(half_points) = record.half_points(side) {
            self.results[half_points] += 1;
        }
        if record.reason.is_forfeit() && record.quitter() == Some(side) {
            let chance = moves.last().map_or(50.0, |last| last.chance_of(side, last.played()));
            let forfeited = self.forfeits.entry(record.reason).or_default();
            forfeited.games += 1;
            forfeited.points += chance / 100.0;
        }
        let mut losses = Losses::default();
        for (reviewed, ply) in
            moves.iter().zip(played.given..).filter(|(own, _)| own.mover() == side)
        {
            self.add_notes(record, ply, reviewed);
            let choice = (reviewed.position().key(), reviewed.played().first_move());
            if reviewed.position().move_count() > 1 && self.counted.insert(choice) {
                losses.add_move(reviewed);
            }
        }
        self.losses = self.losses.plus(&losses);
        losses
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
