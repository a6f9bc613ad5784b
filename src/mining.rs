//! Filling a file with puzzles, from games that are given or from self-play.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use crate::{
    engine::{Engine, EngineError},
    files::{FileError, puzzles::PuzzleFile},
    game::{Game, Mark, Position, Rules},
    puzzles::Puzzle,
    search::Limits,
};

/// The games that each thread gets at a time.
const BATCH: usize = 8;
/// Self-play begins with this many random moves, and goes on at one of these levels.
const RANDOM_PLIES: usize = 4;
const LEVELS: [usize; 3] = [5, 6, 7];
/// The most puzzles from one game of self-play.
const PER_GAME: usize = 2;
/// Self-play spreads its ratings over this many bands, and gives none more than this percentage.
const BANDS: usize = 5;
const FULLEST_BAND: usize = 25;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MiningError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// A run that adds puzzles until the file has `count`.
pub(crate) struct Miner<'a> {
    pub engine: &'a mut Engine,
    pub file: &'a mut PuzzleFile,
    pub count: usize,
    pub stop: &'a AtomicBool,
    /// It is shown the games gone through, and the puzzles in the file.
    pub progress: &'a mut dyn FnMut(usize, usize),
    pub games: usize,
}

impl Miner<'_> {
    pub fn is_over(&self) -> bool {
        self.file.puzzles().len() >= self.count || self.stop.load(Relaxed)
    }

    /// How many games to give it at a time.
    pub fn batch(&self) -> usize {
        BATCH * self.engine.pool.size()
    }

    /// Adds the puzzles of `games`, each for one side or for both.
    pub fn search(&mut self, games: &[(Game, Option<Mark>)]) -> Result<(), MiningError> {
        let stop = self.stop;
        let found = self
            .on_all_threads(games, |worker, (game, side)| worker.puzzles_of(game, *side, stop))?;
        for puzzles in found {
            self.add(puzzles)?;
        }
        Ok(())
    }

    /// Plays games under `rules`, or under both sets in turn, for puzzles of every difficulty.
    pub fn play(&mut self, rules: Option<Rules>, seed: u64) -> Result<(), MiningError> {
        let stop = self.stop;
        let mut rng = Rng::with_seed(seed ^ (self.file.puzzles().len() as u64) << 32);
        let band = |puzzle: &Puzzle| {
            let span = usize::from(Puzzle::HARDEST - Puzzle::EASIEST);
            (usize::from(puzzle.rating.saturating_sub(Puzzle::EASIEST)) * BANDS / span)
                .min(BANDS - 1)
        };
        let room = self.count.saturating_mul(FULLEST_BAND).div_ceil(100);
        let mut filled = [0; BANDS];
        self.file.puzzles().iter().for_each(|puzzle| filled[band(puzzle)] += 1);
        while !self.is_over() {
            let in_turn =
                [Rules::Standard, Rules::Codingame].into_iter().cycle().take(self.batch());
            let jobs: Vec<_> = in_turn.map(|own| (rules.unwrap_or(own), rng.u64(..))).collect();
            let found = self.on_all_threads(&jobs, |worker, &(rules, seed)| {
                let game = self_play(worker, rules, seed)?;
                worker.puzzles_of(&game, None, stop)
            })?;
            for mut puzzles in found {
                puzzles.retain(|puzzle| filled[band(puzzle)] < room);
                puzzles.sort_by_key(|puzzle| filled[band(puzzle)]);
                puzzles.truncate(PER_GAME);
                puzzles.iter().for_each(|puzzle| filled[band(puzzle)] += 1);
                self.add(puzzles)?;
            }
        }
        Ok(())
    }

    fn on_all_threads<T: Sync>(
        &mut self,
        jobs: &[T],
        work: impl Fn(&mut Engine, &T) -> Result<Vec<Puzzle>, EngineError> + Sync,
    ) -> Result<Vec<Vec<Puzzle>>, EngineError> {
        let mut found = Vec::new();
        self.engine.evaluator()?;
        self.engine.share_out(jobs, &Limits::default().nodes(0), self.stop, work, |puzzles| {
            found.push(puzzles);
            Ok(())
        })?;
        Ok(found)
    }

    /// Adds the puzzles of one game.
    fn add(&mut self, puzzles: Vec<Puzzle>) -> Result<(), FileError> {
        self.games += usize::from(self.file.puzzles().len() < self.count);
        for puzzle in puzzles {
            if self.file.puzzles().len() < self.count {
                self.file.add(puzzle)?;
            }
        }
        (self.progress)(self.games, self.file.puzzles().len());
        Ok(())
    }
}

fn self_play(engine: &mut Engine, rules: Rules, seed: u64) -> Result<Game, EngineError> {
    let mut rng = Rng::with_seed(seed);
    engine.new_game();
    engine.set_seed(Some(seed));
    engine.set_level(LEVELS[rng.u32(..LEVELS.len() as u32) as usize])?;
    let mut game = Game::new(Position::new(rules));
    loop {
        let square = match game.moves().len() {
            ..RANDOM_PLIES => game.position().random_move(&mut rng),
            _ => engine.search(game.position(), &Limits::default())?.best_move(),
        };
        let Some(square) = square else { return Ok(game) };
        game.play(square).expect("the move is legal");
    }
}
