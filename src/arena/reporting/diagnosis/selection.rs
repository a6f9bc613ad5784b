//! One player's games in a file, and where the openings that it was given end.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use crate::{
    files::{FileError, FileName, GameFile},
    game::{Mark, Position, Square},
    notation::{Dialect, excerpt, printable},
    records::Record,
};

/// An opening whose length is not recorded is taken to be no longer than this.
const LONGEST_OPENING: usize = 16;

pub(crate) struct PlayedGame {
    /// Its place in the file, from 1.
    pub number: usize,
    pub record: Record,
    pub side: Mark,
    /// The plies at its start that neither player chose.
    pub given: usize,
}

impl PlayedGame {
    pub fn opponent(&self) -> &str {
        self.record.names()[!self.side]
    }

    fn round(&self, side: Mark) -> (&str, Mark, Option<u32>) {
        (self.opponent(), side, self.record.round)
    }

    fn start(&self, side: Mark, plies: usize) -> Option<(&str, Mark, &Position, &[Square])> {
        let game = self.record.game();
        Some((self.opponent(), side, game.start(), game.moves().get(..plies)?))
    }

    /// Whether a runner played it, and did not record the length of its opening.
    fn lacks_opening(&self) -> bool {
        self.record.round.is_some() && self.record.opening_plies.is_none()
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
        for (record, number) in GameFile::of_games(path, dialect)?.zip(1..) {
            let record = record?;
            match Mark::BOTH.into_iter().find(|&mark| record.player(mark) == Some(player)) {
                Some(side) => {
                    let given = record.opening_plies.unwrap_or(0);
                    games.push(PlayedGame { number, record, side, given });
                }
                None => others.extend(record.players.0.into_iter().flatten()),
            }
        }
        if games.is_empty() {
            let names: Vec<String> = others.iter().take(20).map(|name| printable(name)).collect();
            let known = if names.is_empty() { "nobody".into() } else { names.join(", ") };
            let why = format!("it has no game of {}; it names {known}", excerpt(player));
            return Err(FileName::of(path).error(why));
        }
        recover_openings(games.iter_mut().filter(|played| played.lacks_opening()).collect());
        Ok(Self { player: player.into(), games })
    }
}

/// Finds the openings of games from older releases. Most are played with both colours, so it is
/// the start that a game shares with one in which the same two players have changed sides.
fn recover_openings(games: Vec<&mut PlayedGame>) {
    let starts = |played| {
        (1..=LONGEST_OPENING).map_while(move |plies| PlayedGame::start(played, played.side, plies))
    };
    let all: HashSet<_> = games.iter().flat_map(|played| starts(played)).collect();
    let rounds: HashSet<_> = games.iter().map(|played| played.round(played.side)).collect();
    let shared = |played: &PlayedGame| {
        let most = played.record.most_opening_plies();
        if most <= LONGEST_OPENING && !rounds.contains(&played.round(!played.side)) {
            return most;
        }
        let mirrored = (1..=most).map_while(|plies| played.start(!played.side, plies));
        mirrored.take_while(|start| all.contains(start)).count()
    };
    let lengths: Vec<usize> = games.iter().map(|played| shared(played)).collect();
    games.into_iter().zip(lengths).for_each(|(played, given)| played.given = given);
}
