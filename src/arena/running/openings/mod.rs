//! The opening of each round.

mod random;
mod selection;

use std::path::Path;

use fastrand::Rng;

pub(crate) use self::{random::RandomOpenings, selection::Selection};
use crate::{
    files::{FileError, GameFile},
    game::{Game, Position, Rules},
    notation::{self, Dialect},
};

/// Which openings to take from a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice {
    /// How many are wanted.
    pub count: usize,
    /// How many to pass over first. If the file then runs out, they come last.
    pub skip: usize,
    /// Each is cut to at most this many moves.
    pub plies: Option<usize>,
    /// With this seed they are a random choice, and not the first in the file.
    pub shuffle: Option<u64>,
}

enum Source {
    Random(RandomOpenings),
    Listed(Vec<Game>),
}

/// An endless sequence of openings. When the distinct ones run out, it warns and starts again.
pub(crate) struct Openings {
    source: Source,
    given: usize,
    may_warn: bool,
}

impl Openings {
    /// Every game from the empty board.
    fn none(rules: Rules) -> Self {
        Self {
            source: Source::Listed(vec![Game::new(Position::new(rules))]),
            given: 0,
            may_warn: false,
        }
    }

    /// With no `plies`, every game is from the empty board.
    pub fn random(rules: Rules, plies: usize, seed: u64) -> Self {
        if plies == 0 {
            return Self::none(rules);
        }
        Self {
            source: Source::Random(RandomOpenings::new(rules, plies, seed)),
            given: 0,
            may_warn: true,
        }
    }

    pub fn listed(games: Vec<Game>) -> Self {
        Self { source: Source::Listed(games), given: 0, may_warn: true }
    }

    pub fn read(path: &Path, dialect: Dialect, choice: Choice) -> Result<Self, FileError> {
        let mut file = GameFile::of_positions(path, dialect)?;
        let mut rng = choice.shuffle.map(Rng::with_seed);
        let mut games = Vec::new();
        let mut index = 0;
        while let Some(record) = file.next() {
            let mut game = record?.game().clone();
            game.truncate(choice.plies.unwrap_or(usize::MAX));
            if let Some(outcome) = game.position().outcome() {
                return Err(
                    file.blame(format!("opening {} is a finished game: {outcome}", index + 1))
                );
            }
            // Each takes a random place among those so far, which shuffles in bounded memory.
            let last = games.len();
            games.push(game);
            games.swap(last, rng.as_mut().map_or(last, |rng| last.min(rng.u64(..=index) as usize)));
            games.truncate(choice.count.saturating_add(choice.skip));
            index += 1;
        }
        let skip = choice.skip % games.len();
        games.rotate_left(skip);
        Ok(Self::listed(games))
    }

    /// Whether every opening is a list of moves from the empty board.
    pub fn are_move_lists(&self) -> bool {
        match &self.source {
            Source::Random(_) => true,
            Source::Listed(games) => games.iter().all(Game::is_from_start),
        }
    }

    /// Words that tell these openings from others, wherever their file lies.
    pub fn describe(&self) -> String {
        match &self.source {
            Source::Random(random) => format!("random, {} plies", random.plies),
            Source::Listed(games) => {
                let mut checksum = crc32fast::Hasher::new();
                for game in games {
                    let line = format!("{} {}\n", game.start(), notation::join(game.moves()));
                    checksum.update(line.as_bytes());
                }
                format!("{} listed, checksum {:08x}", games.len(), checksum.finalize())
            }
        }
    }
}

impl Iterator for Openings {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        let (game, ran_out) = match &mut self.source {
            Source::Listed(games) => {
                (games.get(self.given % games.len()).cloned(), self.given == games.len())
            }
            Source::Random(random) => match random.next() {
                Some(game) => (Some(game), false),
                None => {
                    random.forget();
                    (random.next(), true)
                }
            },
        };
        if ran_out && std::mem::take(&mut self.may_warn) {
            log::warn!(
                "the {} distinct openings have run out; from here deterministic bots \
                 repeat their games",
                self.given
            );
        }
        self.given += 1;
        game
    }
}
