//! Exact values. A value is settled by up to two questions with yes-or-no answers: can the mover
//! force a win, and can its opponent? The network only chooses which move to try first.

mod prover;
mod shortcut;

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use self::prover::Prover;
use super::{Budget, Table, Team};
use crate::{
    eval::Evaluator,
    game::{Mark, Position, Square},
};

/// The result of best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Loss,
    Draw,
    Win,
}

impl Value {
    /// The word for a value, which may not be known.
    pub const fn name(value: Option<Self>) -> &'static str {
        match value {
            Some(Self::Win) => "win",
            Some(Self::Draw) => "draw",
            Some(Self::Loss) => "loss",
            None => "unknown",
        }
    }

    const fn for_opponent(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Draw => Self::Draw,
            Self::Loss => Self::Win,
        }
    }
}

/// What was proven before the budget ran out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solution {
    pub value: Option<Value>,
    /// Play in which every move keeps the value: to the end of the game, if the budget allowed.
    pub line: Vec<Square>,
    /// The value of each move to its player, if that was asked for.
    pub moves: Vec<(Square, Option<Value>)>,
}

/// What the solver has proven so far. None of it is ever out of date.
pub(crate) struct Solver {
    table: Table,
}

/// The solver at work on one budget.
pub(crate) struct Session<'a> {
    pub solver: &'a Solver,
    pub budget: &'a Budget<'a>,
    pub evaluator: &'a Evaluator,
    pub team: &'a Team,
}

impl Solver {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { table: Table::new(bytes)? })
    }
}

impl Session<'_> {
    pub fn solve(&self, position: &Position, all_moves: bool) -> Solution {
        let value = self.value(position);
        let line = value.map(|value| self.line(*position, value)).unwrap_or_default();
        let moves = Square::all().filter(|&square| all_moves && position.is_legal(square));
        let of_move = |square| self.value(&position.after(square)).map(Value::for_opponent);
        Solution { value, line, moves: moves.map(|square| (square, of_move(square))).collect() }
    }

    /// The value of `position`, or `None` if the budget runs out first.
    pub fn value(&self, position: &Position) -> Option<Value> {
        // Ask first about the side that looks better: a yes saves the second question.
        let mover = position.side_to_move();
        let favourite = if self.guess(position) >= 0 { mover } else { !mover };
        for attacker in [favourite, !favourite] {
            if self.wins(position, attacker)? {
                return Some(if attacker == mover { Value::Win } else { Value::Loss });
            }
        }
        Some(Value::Draw)
    }

    fn guess(&self, position: &Position) -> i32 {
        self.evaluator.evaluate(&self.evaluator.accumulate(position), position)
    }

    /// Whether `attacker` can force a win. The first thread to know ends the others' work.
    fn wins(&self, position: &Position, attacker: Mark) -> Option<bool> {
        let (answered, answer) = (AtomicBool::new(false), AtomicBool::new(false));
        let work = |_thread| {
            if let Some(wins) = Prover::new(self, attacker, &answered).attacker_wins(position) {
                answer.store(wins, Relaxed);
                answered.store(true, Relaxed);
            }
        };
        self.team.run(work, || work(0));
        answered.into_inner().then_some(answer.into_inner())
    }

    /// Follows moves that keep `value`. The proof is in the table, so this is quick.
    fn line(&self, mut position: Position, mut value: Value) -> Vec<Square> {
        let mut line = Vec::new();
        while let Some(square) =
            position.winning_move().or_else(|| self.keeping_move(&position, value))
        {
            line.push(square);
            (position, value) = (position.after(square), value.for_opponent());
        }
        line
    }

    fn keeping_move(&self, position: &Position, value: Value) -> Option<Square> {
        let mover = position.side_to_move();
        let attacker = if value == Value::Win { mover } else { !mover };
        let mut moves: Vec<Square> = position.legal_moves().collect();
        moves.sort_by_cached_key(|&square| {
            let child = position.after(square);
            let is_known =
                prover::recall(&self.solver.table, &child, attacker) == Some(value != Value::Draw);
            (!is_known, child.winning_move().is_some(), self.guess(&child))
        });
        let keeps = |&square: &Square| {
            value == Value::Loss
                || self.wins(&position.after(square), attacker) == Some(value == Value::Win)
        };
        moves.into_iter().find(keeps)
    }
}
