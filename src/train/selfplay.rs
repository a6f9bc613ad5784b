//! The engine playing itself, to label positions.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use super::games::{Label, LabelledGame};
use crate::{
    Engine, EngineError, Limits,
    game::{Game, Position, Rules},
};

/// Each game opens with up to this many random plies.
const MAX_OPENING: u32 = 10;

/// How self-play games are played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SelfPlay {
    /// Without this, each game is standard or codingame by the toss of a coin.
    pub rules: Option<Rules>,
    /// A search ends with the first depth that takes it past this many nodes.
    pub nodes: u64,
    /// The chance that a move after the opening is random. A search visits mostly positions that
    /// good play never reaches, so the network has to see them too.
    pub randomness: f32,
    pub seed: u64,
}

impl SelfPlay {
    /// Plays game `number`, which is the same on any machine and in any shard.
    pub fn play(&self, engine: &mut Engine, number: u64) -> Result<LabelledGame, EngineError> {
        let mut rng = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ number).fork();
        let either = if rng.bool() { Rules::Standard } else { Rules::Codingame };
        let mut game = Game::new(Position::new(self.rules.unwrap_or(either)));
        let mut labels = Vec::new();
        let opening = rng.u32(2..=MAX_OPENING) as usize;
        let limits = Limits::default().nodes(self.nodes.saturating_mul(3));
        engine.new_game();

        while let Some(random) = game.position().random_move(&mut rng) {
            let enough = AtomicBool::new(false);
            let report = engine.search_with(game.position(), &limits, &enough, |report| {
                enough.store(report.nodes() >= self.nodes, Relaxed);
            })?;
            let best = &report.lines()[0];
            let strays = labels.len() < opening || rng.f32() < self.randomness;
            let square = if strays { random } else { best.first_move() };
            labels.push(Label {
                score: best.score().centipawns() as i16,
                is_random: square != best.first_move(),
            });
            game.play(square).expect("the engine and the random mover choose legal moves");
        }
        Ok(LabelledGame { game, labels })
    }
}
