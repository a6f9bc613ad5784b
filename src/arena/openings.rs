//! The opening of each round.

use std::path::Path;

use fastrand::Rng;

use crate::{
    Position, Rules,
    game::Game,
    notation::{self, Dialect, FileError, GameReader, TextFile},
};

/// Bits for remembering openings. Two that share a bit cost the later one its turn, and no more.
const SEEN_BITS: usize = 1 << 23;
/// So many repeats in a row mean that there is nothing new left.
const PATIENCE: u32 = 20_000;

/// Random openings, no two the same up to symmetry, in a fixed amount of memory.
pub(crate) struct RandomOpenings {
    rules: Rules,
    plies: usize,
    rng: Rng,
    seen: Vec<u64>,
}

impl RandomOpenings {
    pub fn new(rules: Rules, plies: usize, seed: u64) -> Self {
        Self { rules, plies, rng: Rng::with_seed(seed), seen: vec![0; SEEN_BITS / 64] }
    }

    /// The longest opening that cannot have ended the game.
    pub const fn max_plies(rules: Rules) -> usize {
        if matches!(rules, Rules::Classic) { 4 } else { 16 }
    }

    fn draw(&mut self) -> Option<Game> {
        let mut game = Game::new(Position::new(self.rules));
        for _ in 0..self.plies {
            game.play(game.position().random_move(&mut self.rng)?).ok()?;
        }
        let bit = (game.position().symmetric_key() >> 32) as usize % SEEN_BITS;
        let is_new = self.seen[bit / 64] >> (bit % 64) & 1 == 0;
        self.seen[bit / 64] |= 1 << (bit % 64);
        is_new.then_some(game)
    }
}

impl Iterator for RandomOpenings {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        (0..PATIENCE).find_map(|_| self.draw())
    }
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
    pub fn none(rules: Rules) -> Self {
        Self {
            source: Source::Listed(vec![Game::new(Position::new(rules))]),
            given: 0,
            may_warn: false,
        }
    }

    pub fn random(rules: Rules, plies: usize, seed: u64) -> Self {
        Self {
            source: Source::Random(RandomOpenings::new(rules, plies, seed)),
            given: 0,
            may_warn: true,
        }
    }

    /// The first `wanted` openings of a file, or a random choice of them if `shuffle` is a seed.
    /// Each is cut to at most `plies` moves.
    pub fn read(
        path: &Path,
        dialect: Dialect,
        wanted: usize,
        plies: Option<usize>,
        shuffle: Option<u64>,
    ) -> Result<Self, FileError> {
        let file = TextFile::open(path)?;
        let (name, mut rng) = (file.name.clone(), shuffle.map(Rng::with_seed));
        let mut games = Vec::new();
        for (entry, index) in GameReader::new(file, dialect).zip(0_u64..) {
            let mut game = entry?.game;
            game.truncate(plies.unwrap_or(usize::MAX));
            if let Some(outcome) = game.position().outcome() {
                return Err(
                    name.error(format!("opening {} is a finished game: {outcome}", index + 1))
                );
            }
            games.push(game);
            let last = games.len() - 1;
            games.swap(last, rng.as_mut().map_or(last, |rng| last.min(rng.u64(..=index) as usize)));
            games.truncate(wanted);
        }
        Ok(Self { source: Source::Listed(games), given: 0, may_warn: true })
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
                    checksum.update(
                        format!("{} {}\n", game.start(), notation::join(game.moves())).as_bytes(),
                    );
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
                    random.seen.fill(0);
                    (random.next(), true)
                }
            },
        };
        if ran_out && std::mem::take(&mut self.may_warn) {
            log::warn!(
                "the {} distinct openings have run out; from here deterministic bots repeat their games, and the error bars are too narrow",
                self.given
            );
        }
        self.given += 1;
        game
    }
}
