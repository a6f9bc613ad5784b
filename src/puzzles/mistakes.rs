//! The moves of a game that threw away a proven win or draw, as positions to try again.

use std::sync::atomic::AtomicBool;

use super::oracle::{MOST_SQUARES, Oracle, PROOF_NODES};
use crate::{
    engine::{Engine, EngineError},
    game::{Game, Mark, Position, Square},
    search::Value,
};

/// Unlike a puzzle, it may have several answers, or an obvious one: the player missed them all.
pub(crate) struct Mistake {
    pub position: Position,
    /// One of the moves that keep `value`.
    pub answer: Square,
    pub value: Value,
}

impl Engine {
    /// The mistakes of `side`, or of either, the latest first. They go back as far as proofs are quick.
    pub(crate) fn mistakes_of(
        &mut self,
        game: &Game,
        side: Option<Mark>,
        stop: &AtomicBool,
    ) -> Result<Vec<Mistake>, EngineError> {
        let mut oracle = Oracle::new(self, PROOF_NODES, stop)?;
        let is_wanted = |(position, _): &(Position, Square)| {
            position.open_squares() <= MOST_SQUARES
                && side.is_none_or(|side| side == position.side_to_move())
        };
        let turns: Vec<_> = game.turns().filter(is_wanted).collect();
        let mut mistakes = Vec::new();
        for (position, played) in turns.into_iter().rev() {
            oracle.nodes = PROOF_NODES;
            let kept = oracle.solve(&position.after(played), [])?.value().map(Value::for_opponent);
            let best = oracle.solve(&position, [])?;
            let (Some(kept), Some(value)) = (kept, best.value()) else { break };
            if let Some(&answer) = best.line().first().filter(|_| kept < value) {
                mistakes.push(Mistake { position, answer, value });
            }
        }
        Ok(mistakes)
    }
}
