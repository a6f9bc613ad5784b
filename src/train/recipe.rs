//! How one game of self-play is played and labelled.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use crate::{
    engine::{Engine, EngineError},
    game::{Game, Position, Rules, Square},
    records::training::{Label, LabelledGame},
    search::{Limits, Line, Score, Value},
};

/// A game with no opening of its own begins with up to this many random plies.
const MAX_OPENING: u32 = 10;
/// No search takes more than this many times the recipe's nodes, and nor does a proof.
const MAX_EFFORT: u64 = 3;
/// Before this ply the network is already close to a search, so the nodes are better spent later.
const FULL_EFFORT_PLY: usize = 23;
/// The nodes are halved for each span of this many plies before that one,
const HALVING_PLIES: usize = 3;
/// up to this many times.
const MAX_HALVINGS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    /// Without this, each game is standard or codingame by the toss of a coin.
    pub rules: Option<Rules>,
    /// A search ends with the first depth that takes it past this many nodes; fewer in the opening.
    pub nodes: u64,
    /// Whether the scores are those of a match instead: of two players that share nothing and take
    /// exactly those nodes, with no help from the solver.
    pub is_like_match: bool,
    /// The percentage of moves after the opening that are random. A search visits mostly positions
    /// that good play never reaches, so the network has to see them too.
    pub randomness: u8,
    pub seed: u64,
}

/// One thread's engines.
pub(super) enum Engines {
    /// One plays both sides, and one proves the end of the game. A single engine would claim its
    /// memory anew for each of the two jobs.
    Solo { player: Engine, prover: Engine },
    /// Those of X and of O, in a game like a match.
    Rivals([Engine; 2]),
}

impl Engines {
    fn new_game(&mut self) {
        match self {
            Self::Solo { player, prover } => {
                player.new_game();
                prover.forget_proofs();
            }
            Self::Rivals(rivals) => rivals.iter_mut().for_each(Engine::new_game),
        }
    }

    fn mover(&mut self, ply: usize) -> &mut Engine {
        match self {
            Self::Solo { player, .. } => player,
            Self::Rivals(rivals) => &mut rivals[ply % 2],
        }
    }
}

impl Recipe {
    pub const RANDOMNESS: u8 = 4;

    /// Plays game `number`, which is the same on any machine and in any shard. `None` if stopped.
    pub(super) fn play(
        &self,
        engines: &mut Engines,
        number: u64,
        opening: Option<&[Square]>,
        stop: &AtomicBool,
    ) -> Result<Option<LabelledGame>, EngineError> {
        let mut rng = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ number).fork();
        let either = if rng.bool() { Rules::Standard } else { Rules::Codingame };
        let mut game = Game::new(Position::new(self.rules.unwrap_or(either)));
        let mut labels = Vec::new();
        let opening_plies = opening.map_or_else(|| rng.u32(2..=MAX_OPENING) as usize, <[_]>::len);
        engines.new_game();

        while let Some(random) = game.position().random_move(&mut rng) {
            let ply = labels.len();
            // A match does not search its openings.
            let is_given = self.is_like_match && ply < opening_plies;
            let limits = if is_given { Limits::default().depth(1) } else { self.move_limits(ply) };
            let Some(best) = search(engines.mover(ply), game.position(), &limits, stop)? else {
                return Ok(None);
            };
            let square = if ply < opening_plies {
                opening.map_or(random, |moves| moves[ply])
            } else if rng.f32() < f32::from(self.randomness) / 100.0 {
                random
            } else {
                best.first_move()
            };
            let is_random = is_given || square != best.first_move();
            labels.push(Label { score: best.score(), is_random });
            game.play(square).expect("the opening, the engine and chance give legal moves");
        }
        if let Engines::Solo { prover, .. } = engines {
            self.prove_the_end(prover, &game, &mut labels, stop)?;
        }
        Ok((!stop.load(Relaxed)).then_some(LabelledGame { game, labels }))
    }

    fn outer_limits(&self) -> Limits {
        Limits::default().nodes(self.nodes.saturating_mul(MAX_EFFORT))
    }

    fn move_limits(&self, ply: usize) -> Limits {
        if self.is_like_match {
            return Limits::default().nodes(self.nodes);
        }
        let halvings = FULL_EFFORT_PLY.saturating_sub(ply).div_ceil(HALVING_PLIES);
        self.outer_limits().soft_nodes(self.nodes >> halvings.min(MAX_HALVINGS))
    }

    /// Gives exact values to the last positions, going backwards for as long as the solver can.
    /// Each proof leaves much of the next one in the table.
    fn prove_the_end(
        &self,
        engine: &mut Engine,
        game: &Game,
        labels: &mut [Label],
        stop: &AtomicBool,
    ) -> Result<(), EngineError> {
        let positions: Vec<Position> = game.turns().map(|(position, _)| position).collect();
        let unproven =
            positions.iter().zip(labels).rev().filter(|(_, label)| !label.score.is_proven());
        for (position, label) in unproven {
            let plies = position.open_squares().into();
            let solution = engine.solve_with(position, &self.outer_limits(), stop, |_| {})?;
            label.score = match solution.value() {
                Some(Value::Win) => Score::win_in(plies),
                Some(Value::Draw) => Score::Draw,
                Some(Value::Loss) => Score::loss_in(plies),
                None => break,
            };
        }
        Ok(())
    }
}

/// The best line that a search finds. `None` if stopped.
fn search(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    stop: &AtomicBool,
) -> Result<Option<Line>, EngineError> {
    let report = engine.search_with(position, limits, stop, |_| {})?;
    Ok(report.lines().first().filter(|_| !stop.load(Relaxed)).cloned())
}
