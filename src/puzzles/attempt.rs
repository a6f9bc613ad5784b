//! Answering a player's move in a puzzle: is it right, and what is the best defence?

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::oracle::Oracle;
use crate::{
    engine::{Engine, EngineError},
    game::{Position, Square},
    notation::Notation,
    review::reasons::{self, Reason, deed},
    search::Value,
};

/// What the solver may spend on the player's move. Within a puzzle it needs a small part of this.
const VERDICT_NODES: u64 = 4_000_000;
/// What it may spend on finding the hardest defence, or the reasons.
const SPARE_NODES: u64 = 100_000;

/// What a move in a puzzle comes to.
pub(crate) struct Attempt {
    pub is_right: bool,
    /// For the player, after the move.
    pub value: Value,
    /// The best defence, or the first move of the refutation, unless the game is over.
    pub reply: Option<Square>,
    /// Whether it is right, and nothing is left to find.
    pub is_done: bool,
    /// Proven play, beginning with the move.
    pub line: Vec<Square>,
    /// Why it works, if there is a simple reason, or why it fails, with no word of the answer.
    pub reasons: Vec<Reason>,
}

/// A reply that gives the player no more than the puzzle's value.
struct Defence {
    /// The reply, and the play after it.
    line: Vec<Square>,
    loses_at_once: bool,
    /// The share of the player's next moves that are right.
    ease: f32,
}

impl Oracle<'_> {
    /// The defence that leaves the player the hardest choice, of those that the nodes reach.
    fn hardest_defence(
        &mut self,
        position: &Position,
        goal: Value,
    ) -> Result<Option<Defence>, EngineError> {
        let mut replies = position.sorted_moves();
        replies.sort_by_key(|&reply| deed::loses_game(position, reply));
        let mut defences = Vec::new();
        for reply in replies {
            let next = &position.after(reply);
            let solution = self.solve(next, next.legal_moves())?;
            if solution.value() == Some(goal) {
                let moves = solution.moves();
                let right = moves.iter().filter(|(_, value)| *value == Some(goal)).count();
                defences.push(Defence {
                    line: [&[reply], solution.line()].concat(),
                    loses_at_once: deed::loses_game(position, reply),
                    ease: if moves.is_empty() { 1.0 } else { right as f32 / moves.len() as f32 },
                });
            }
        }
        let by_hardness = |a: &Defence, b: &Defence| {
            a.loses_at_once.cmp(&b.loses_at_once).then(a.ease.total_cmp(&b.ease))
        };
        Ok(defences.into_iter().min_by(by_hardness))
    }
}

impl Engine {
    /// Judges the legal move `square` by whether it keeps `goal`. `None` if it was stopped, or the
    /// position is too hard.
    pub(crate) fn attempt(
        &mut self,
        position: &Position,
        square: Square,
        goal: Value,
        notation: Notation,
        stop: &AtomicBool,
    ) -> Result<Option<Attempt>, EngineError> {
        let mut oracle = Oracle::new(self, VERDICT_NODES, stop)?;
        let after = &position.after(square);
        let solution = oracle.solve(after, [])?;
        let Some(value) = solution.value().map(Value::for_opponent) else { return Ok(None) };
        let mut line = [&[square], solution.line()].concat();
        let is_right = value >= goal;
        let (mut is_done, mut reasons) = (false, Vec::new());
        if is_right {
            oracle.nodes = SPARE_NODES;
            let defence = oracle.hardest_defence(after, value)?;
            // The player gets to make a winning move, but not to play out what can hardly go wrong.
            let is_easy = defence.as_ref().is_some_and(|own| own.ease > 0.5 && !own.loses_at_once);
            line = defence.map_or(line, |own| [&[square], &own.line[..]].concat());
            is_done = is_easy || line.get(1).is_none_or(|&reply| after.after(reply).is_over());
            reasons.push(reasons::in_favour(position, &line, None, notation));
            reasons.retain(|reason| reason.kind != "line");
        } else {
            let right = oracle.solve(position, [])?;
            if !right.line().is_empty() {
                reasons.push(reasons::refutation(position, &line, right.line(), notation));
            }
        }
        let reply = line.get(1).copied();
        let attempt = Attempt { is_right, value, reply, is_done, line, reasons };
        Ok((!stop.load(Relaxed)).then_some(attempt))
    }

    /// A move that keeps the value of a puzzle's `position`, at its start or further on.
    pub(crate) fn solution_move(
        &mut self,
        position: &Position,
        stop: &AtomicBool,
    ) -> Result<Option<Square>, EngineError> {
        Ok(Oracle::new(self, VERDICT_NODES, stop)?.solve(position, [])?.line().first().copied())
    }
}
