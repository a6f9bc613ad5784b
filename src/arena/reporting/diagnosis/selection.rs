//! One player's games in a file, and where the openings that it was given end.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use crate::{
    arena::{record::Record, stored::StoredGames},
    files::{FileError, FileName},
    game::{Game, Mark, Outcome, Position, Square},
    notation::{Dialect, excerpt, printable},
};

/// No given opening is taken to be longer than this.
const LONGEST_OPENING: usize = 16;

pub(crate) struct PlayedGame {
    /// Its place in the file, from 1.
    pub number: usize,
    pub game: Game,
    pub side: Mark,
    pub opponent: String,
    pub record: Option<Record>,
    /// The plies at its start that neither player chose.
    pub given: usize,
}

impl PlayedGame {
    pub fn result(&self) -> Option<Outcome> {
        self.record.as_ref().map(|record| record.result).or(self.game.position().outcome())
    }

    fn round(&self, side: Mark) -> Option<(&str, Mark, u32)> {
        Some((&self.opponent, side, self.record.as_ref()?.round))
    }

    fn start(&self, side: Mark, plies: usize) -> Option<(&str, Mark, &Position, &[Square])> {
        Some((&self.opponent, side, self.game.start(), self.game.moves().get(..plies)?))
    }
}

pub(crate) struct PlayersGames {
    pub player: String,
    pub games: Vec<PlayedGame>,
}

impl PlayersGames {
    pub fn read(path: &Path, dialect: Dialect, player: &str) -> Result<Self, FileError> {
        let mut games = Vec::new();
        let mut others = BTreeSet::new();
        for (stored, number) in StoredGames::open(path, dialect)?.zip(1..) {
            let stored = stored?;
            let is_player = |&mark: &Mark| stored.players[mark].as_deref() == Some(player);
            let Some(side) = Mark::BOTH.into_iter().find(is_player) else {
                others.extend(stored.players.0.into_iter().flatten());
                continue;
            };
            let opponent = stored.players[!side].clone().unwrap_or_else(|| "?".into());
            games.push(PlayedGame {
                number,
                game: stored.game,
                side,
                opponent,
                record: stored.record,
                given: 0,
            });
        }
        if games.is_empty() {
            let names: Vec<String> = others.iter().take(20).map(|name| printable(name)).collect();
            let known = if names.is_empty() { "nobody".into() } else { names.join(", ") };
            let why = format!("it has no game of {}; it names {known}", excerpt(player));
            return Err(FileName::of(path).error(why));
        }
        mark_given_openings(&mut games);
        Ok(Self { player: player.into(), games })
    }
}

/// No file says where an opening ends. But most are played with both colours, so it is the start
/// that a game shares with one in which the same two players have changed sides. In a round of one
/// game, it is the moves that took no time.
fn mark_given_openings(games: &mut [PlayedGame]) {
    let starts = |played| {
        (1..=LONGEST_OPENING).map_while(move |plies| PlayedGame::start(played, played.side, plies))
    };
    let all: HashSet<_> = games.iter().flat_map(starts).collect();
    let rounds: HashSet<_> = games.iter().map(|played| played.round(played.side)).collect();
    let shared = |played: &PlayedGame| {
        let most = played.record.as_ref().map_or(usize::MAX, Record::most_given_plies);
        if most <= LONGEST_OPENING && !rounds.contains(&played.round(!played.side)) {
            return most;
        }
        let mirrored = (1..=most).map_while(|plies| played.start(!played.side, plies));
        mirrored.take_while(|start| all.contains(start)).count()
    };
    let lengths: Vec<usize> = games.iter().map(shared).collect();
    games.iter_mut().zip(lengths).for_each(|(played, given)| played.given = given);
}
