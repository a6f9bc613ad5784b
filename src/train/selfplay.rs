//! A run of self-play: many games on many threads, into one file in their order.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    time::{Duration, Instant},
};

use super::{
    TrainError,
    book::Book,
    recipe::{Engines, Recipe},
    writer::GamesWriter,
};
use crate::{
    engine::{Engine, EngineError},
    eval::Network,
    files::OpenMode,
    platform::STACK_BYTES,
    records::training::{LabelledGame, Origin},
    shard::Shard,
};

/// A reader of the file misses no more games than this time holds.
const COMMIT_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct SelfPlay {
    pub out: PathBuf,
    pub mode: OpenMode,
    /// The games to play, over all shards.
    pub games: u64,
    pub shard: Shard,
    pub recipe: Recipe,
    pub book: Book,
    /// Whether a file that is taken up again keeps its own seed, in place of the recipe's.
    pub keeps_seed: bool,
    pub network: Network,
    /// Each game's table, in MB.
    pub hash: usize,
    pub threads: usize,
}

/// What the file holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub games: u64,
    pub positions: u64,
    pub seed: u64,
}

/// A game by its place in the shard, or `None` if it was stopped.
type Played = (u64, Result<Option<LabelledGame>, EngineError>);

impl SelfPlay {
    pub const HASH: usize = 2;

    /// Plays the games that the file lacks, until they are done or `stop` is set. `progress` is
    /// called at the start, and after each game.
    pub fn run(
        mut self,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Count),
    ) -> Result<Count, TrainError> {
        let teams: Vec<Engines> =
            (0..self.threads).map(|_| self.engines()).collect::<Result<_, _>>()?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .stack_size(STACK_BYTES)
            .build()?;
        let settings = self.checksum();
        let mut writer = GamesWriter::open(&self.out, self.mode, |stated| {
            self.recipe.seed =
                stated.filter(|_| self.keeps_seed).map_or(self.recipe.seed, |origin| origin.seed);
            Origin { seed: self.recipe.seed, settings }
        })?;
        progress(self.count(&writer));

        let next = &AtomicU64::new(writer.games);
        let this = &self;
        pool.in_place_scope(|scope| {
            let (sender, played) = mpsc::channel();
            for mut engines in teams {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    let _ = places
                        .take_while(|&place| {
                            place < this.shard.len(this.games) && !stop.load(Relaxed)
                        })
                        .map(|place| this.play(&mut engines, place, stop))
                        .try_for_each(|outcome| sender.send(outcome).ok());
                });
            }
            drop(sender);
            let written = this.write_in_order(played, &mut writer, progress);
            written.and(writer.commit().map_err(TrainError::from))
        })?;
        Ok(self.count(&writer))
    }

    fn play(&self, engines: &mut Engines, place: u64, stop: &AtomicBool) -> Played {
        let number = self.shard.job(place);
        (place, self.recipe.play(engines, number, self.book.opening(number), stop))
    }

    fn engines(&self) -> Result<Engines, EngineError> {
        Ok(if self.recipe.is_like_match {
            Engines::Rivals([self.engine()?, self.engine()?])
        } else {
            Engines::Solo { player: self.engine()?, prover: self.engine()? }
        })
    }

    fn engine(&self) -> Result<Engine, EngineError> {
        let mut engine = Engine::new();
        engine.set_hash(self.hash)?;
        engine.use_network(&self.network)?;
        Ok(engine)
    }

    /// A checksum of the settings but for the seed. A network goes by its parameters.
    fn checksum(&self) -> u32 {
        let Recipe { rules, nodes, randomness, .. } = self.recipe;
        let rules = rules.map_or("both", |rules| rules.name());
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(
            format!("{rules} {nodes} {randomness} {} {}", self.shard, self.hash).as_bytes(),
        );
        self.network.parameters.iter().for_each(|value| hasher.update(&value.to_le_bytes()));
        self.book.add_to(&mut hasher);
        if self.recipe.is_like_match {
            hasher.update(b"like a match");
        }
        hasher.finalize()
    }

    fn count(&self, writer: &GamesWriter) -> Count {
        Count { games: writer.games, positions: writer.positions, seed: self.recipe.seed }
    }

    /// Writes each game once all before it are written, so that the file's length says where to go on.
    fn write_in_order(
        &self,
        played: Receiver<Played>,
        writer: &mut GamesWriter,
        progress: &mut dyn FnMut(Count),
    ) -> Result<(), TrainError> {
        let mut early = BTreeMap::new();
        let mut committed = Instant::now();
        for (place, game) in played {
            early.extend(game?.map(|game| (place, game)));
            while let Some(game) = early.remove(&writer.games) {
                writer.append(&game)?;
                progress(self.count(writer));
            }
            if writer.games == 1 || committed.elapsed() > COMMIT_INTERVAL {
                writer.commit()?;
                committed = Instant::now();
            }
        }
        Ok(())
    }
}
