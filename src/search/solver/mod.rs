//! Exact values. A value is settled by up to two questions with yes-or-no answers: can the mover
//! force a win, and can its opponent? The network only chooses which move to try first.

mod forecast;
mod lookahead;
mod node;
mod prover;
mod solution;
mod team;

use std::{io, sync::OnceLock};

pub use self::solution::{Solution, Value};
use self::{
    forecast::Forecaster,
    node::Node,
    prover::{Prover, Question},
    team::Inboxes,
};
use super::{Table, Task, per_thread::PerThread};
use crate::game::{Mark, Position, Square};

/// What the solver has proven so far. None of it is ever out of date.
pub(crate) struct Solver {
    table: Table,
    forecasters: PerThread<Forecaster>,
}

/// The solver at work on one task.
struct Attempt<'a> {
    task: &'a Task<'a>,
    table: &'a Table,
    forecasters: &'a PerThread<Forecaster>,
    found: Solution,
    progress: &'a mut dyn FnMut(&Solution),
}

impl Solver {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { table: Table::new(bytes)?, forecasters: PerThread::new() })
    }

    #[cfg(feature = "cli")]
    pub fn clear(&mut self) {
        self.table.clear();
        self.forecasters.clear();
    }

    /// Proves the value of the task's position, and then of each of the task's moves.
    pub fn solve(&mut self, task: &Task, progress: &mut dyn FnMut(&Solution)) -> Solution {
        let position = task.position;
        self.forecasters.resize(task.pool.size());
        let Self { table, forecasters } = self;
        let mut attempt =
            Attempt { task, table, forecasters, found: Solution::default(), progress };
        attempt.found.value = attempt.value(&position);
        if let Some(value) = attempt.found.value {
            attempt.found.line = attempt.line(position, value);
        }
        for &square in task.moves {
            let value = attempt.value(&position.after(square)).map(Value::for_opponent);
            attempt.found.moves.push((square, value));
        }
        attempt.note_work();
        attempt.found
    }

    /// Whether `attacker` can force a win in the task's position, or `None` if the budget runs out.
    #[cfg(feature = "cli")]
    pub fn can_win(
        &mut self,
        task: &Task,
        attacker: Mark,
        progress: &mut dyn FnMut(&Solution),
    ) -> Option<bool> {
        self.forecasters.resize(task.pool.size());
        let Self { table, forecasters } = self;
        let found = Solution::default();
        Attempt { task, table, forecasters, found, progress }.wins(&task.position, attacker)
    }
}

impl Attempt<'_> {
    fn note_work(&mut self) {
        self.found.nodes = self.task.budget.nodes();
        self.found.time = self.task.budget.elapsed();
    }

    /// The value of `position`, or `None` if the budget runs out first.
    fn value(&mut self, position: &Position) -> Option<Value> {
        // Ask first about the side that looks better: a yes saves the second question.
        let mover = position.side_to_move();
        let looks_better = self.task.evaluator.evaluate_afresh(position) >= 0;
        let favourite = if looks_better { mover } else { !mover };
        for attacker in [favourite, !favourite] {
            if self.wins(position, attacker)? {
                return Some(if attacker == mover { Value::Win } else { Value::Loss });
            }
        }
        Some(Value::Draw)
    }

    /// Whether `attacker` can force a win. The first thread to know ends the others' work.
    fn wins(&mut self, position: &Position, attacker: Mark) -> Option<bool> {
        let Self { task, table, forecasters, .. } = *self;
        let root = Node::new(position, attacker);
        let inboxes = Inboxes::new(task.pool.size());
        let question = &Question { task, table, root, inboxes, answer: OnceLock::new() };
        let mut report = || {
            self.note_work();
            (self.progress)(&self.found);
        };
        task.pool.run(
            |thread| Prover::new(question, thread, forecasters, &mut || {}).answer(),
            || Prover::new(question, 0, forecasters, &mut report).answer(),
        );
        question.answer.get().copied()
    }

    /// Follows moves that keep `value`. The proof is in the table, so this is quick.
    fn line(&mut self, mut position: Position, mut value: Value) -> Vec<Square> {
        let mut line = Vec::new();
        while let Some(square) = self.keeping_move(&position, value) {
            line.push(square);
            position = position.after(square);
            value = value.for_opponent();
        }
        line
    }

    fn keeping_move(&mut self, position: &Position, value: Value) -> Option<Square> {
        if let Some(square) = position.winning_move() {
            return Some(square);
        }
        let mover = position.side_to_move();
        let attacker = if value == Value::Win { mover } else { !mover };
        let mut moves: Vec<Square> = position.legal_moves().collect();
        moves.sort_by_cached_key(|&square| {
            let child = position.after(square);
            let is_known = prover::recall(self.table, &Node::new(&child, attacker))
                == Some(value != Value::Draw);
            let loses_at_once = child.winning_move().is_some();
            (!is_known, loses_at_once, self.task.evaluator.evaluate_afresh(&child))
        });
        moves.into_iter().find(|&square| {
            value == Value::Loss
                || self.wins(&position.after(square), attacker) == Some(value == Value::Win)
        })
    }
}
