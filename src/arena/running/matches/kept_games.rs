//! What is kept of a run beyond its results: the games themselves, and the use of time.

use std::collections::BTreeMap;

use crate::{
    game::Phase,
    records::{Reason, Record},
};

#[derive(Default)]
pub(crate) struct KeptGames {
    /// The first games, and later forfeits, each after its number.
    pub games: Vec<(usize, Record)>,
    pub total: usize,
    /// By player.
    pub times: BTreeMap<String, TimeUse>,
}

impl KeptGames {
    /// So many games are kept, and a tenth as many later forfeits.
    pub const MAX_GAMES: usize = 10_000;

    pub fn add(&mut self, record: &Record) {
        self.total += 1;
        let turns = record.game().turns().zip(&record.times_ms).skip(record.most_opening_plies());
        for ((position, _), &time) in turns {
            let player = record.names()[position.side_to_move()];
            self.times.entry(player.into()).or_default().add(position.phase(), time);
        }
        let extra = if record.reason == Reason::Normal { 0 } else { Self::MAX_GAMES / 10 };
        if self.games.len() < Self::MAX_GAMES + extra {
            self.games.push((self.total, record.clone()));
        }
    }
}

/// How long one player's moves took, in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimeUse {
    /// By phase.
    moves: [u64; 3],
    totals: [u64; 3],
    pub longest: u64,
}

impl TimeUse {
    pub fn add(&mut self, phase: Phase, time: u64) {
        self.moves[phase as usize] += 1;
        self.totals[phase as usize] = self.totals[phase as usize].saturating_add(time);
        self.longest = self.longest.max(time);
    }

    pub fn mean(&self, phase: Phase) -> Option<f64> {
        let moves = self.moves[phase as usize];
        (moves > 0).then(|| self.totals[phase as usize] as f64 / moves as f64)
    }
}
