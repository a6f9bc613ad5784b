//! One thread's depth-first proof that an attacker can, or cannot, force a win.
//!
//! Threads share only the table. Each marks the positions that it is working on, and leaves those
//! that another has marked until last, by when they are often answered.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::shortcut;
use crate::{
    eval::Accumulator,
    game::{MAX_MOVES, Mark, Position, Square},
    search::{Table, Task, budget::Meter},
};

/// The low bits of a word in the table. The rest hold the nodes that the answer took.
const NO: u64 = 1;
const YES: u64 = 2;
const BUSY: u64 = 3;
/// Positions with fewer open squares are done too soon to be worth marking as busy.
const SHARED_SQUARES: u8 = 22;
/// The nodes between two reports of progress.
const REPORT_INTERVAL: u64 = 1 << 18;

fn key(position: &Position, attacker: Mark) -> u64 {
    position.key() ^ attacker as u64
}

/// What is already known of whether `attacker` wins.
pub(super) fn recall(table: &Table, position: &Position, attacker: Mark) -> Option<bool> {
    shortcut::attacker_wins(position, attacker)
        .or_else(|| stored_answer(table.get(key(position, attacker))))
}

fn stored_answer(word: Option<u64>) -> Option<bool> {
    word.filter(|word| word & 3 != BUSY).map(|word| word & 3 == YES)
}

/// Can `attacker` force a win? All threads work on it until one has the answer.
pub(super) struct Question<'a> {
    pub task: &'a Task<'a>,
    pub table: &'a Table,
    pub attacker: Mark,
    pub answer: OnceLock<bool>,
}

pub(super) struct Prover<'a> {
    question: &'a Question<'a>,
    table: &'a Table,
    attacker: Mark,
    meter: Meter<'a>,
    has_company: bool,
    report: &'a mut dyn FnMut(),
    next_report: u64,
}

/// A move whose result is not obvious.
struct OpenMove {
    square: Square,
    /// The key of the position after it.
    key: u64,
    /// A guess at how hard it is to prove good.
    cost: i32,
}

impl<'a> Prover<'a> {
    pub fn new(question: &'a Question<'a>, report: &'a mut dyn FnMut()) -> Self {
        Self {
            question,
            table: question.table,
            attacker: question.attacker,
            meter: question.task.budget.meter(),
            has_company: question.task.team.size() > 1,
            report,
            next_report: REPORT_INTERVAL,
        }
    }

    /// Answers the question, unless the budget runs out or another thread is first.
    pub fn answer(mut self, position: &Position) {
        let accumulator = self.question.task.evaluator.accumulate(position);
        let known = recall(self.table, position, self.attacker);
        if let Some(wins) = known.or_else(|| self.prove(position, &accumulator)) {
            self.question.answer.get_or_init(|| wins);
        }
    }

    fn store(&self, position: &Position, word: u64) {
        self.table.insert(key(position, self.attacker), word, |old| (old >> 2).min(1 << 28) as i32);
    }

    /// Whether the attacker wins from `position`, or `None` if the work is to end.
    fn prove(&mut self, position: &Position, accumulator: &Accumulator) -> Option<bool> {
        if self.meter.is_spent() || self.question.answer.get().is_some() {
            return None;
        }
        let before = self.meter.count();
        if before >= self.next_report {
            self.next_report = before + REPORT_INTERVAL;
            (self.report)();
        }
        if self.has_company && position.open_squares() >= SHARED_SQUARES {
            self.store(position, BUSY);
        }
        let attacker_moves = position.side_to_move() == self.attacker;
        let wins = self.some_move_gives(attacker_moves, position, accumulator)? == attacker_moves;
        self.store(position, (self.meter.count() - before) << 2 | if wins { YES } else { NO });
        Some(wins)
    }

    /// Whether after some move the answer to "does the attacker win?" is the one `wanted`.
    fn some_move_gives(
        &mut self,
        wanted: bool,
        position: &Position,
        accumulator: &Accumulator,
    ) -> Option<bool> {
        // 1. A move may settle it without a search, or the table may know of one that does.
        let mut open = ArrayVec::<OpenMove, MAX_MOVES>::new();
        for square in position.legal_moves() {
            self.meter.tick();
            let child = position.after(square);
            match shortcut::attacker_wins(&child, self.attacker) {
                Some(wins) if wins == wanted => return Some(true),
                Some(_) => {}
                None => open.push(OpenMove { square, key: key(&child, self.attacker), cost: 0 }),
            }
        }
        open.iter().for_each(|open| self.table.prefetch(open.key));
        if open.iter().any(|open| stored_answer(self.table.get(open.key)) == Some(wanted)) {
            return Some(true);
        }

        // 2. Search the rest, the cheapest first, and last those that other threads are busy with.
        if open.len() > 1 {
            for open in &mut open {
                open.cost = self.cost(&position.after(open.square), accumulator);
            }
            open.sort_unstable_by_key(|open| open.cost);
        }
        let mut deferred = ArrayVec::<&OpenMove, MAX_MOVES>::new();
        for (index, open) in open.iter().enumerate() {
            if index > 0 && self.has_company && self.table.get(open.key) == Some(BUSY) {
                deferred.push(open);
            } else if self.prove_move(position, accumulator, open)? == wanted {
                return Some(true);
            }
        }
        for open in deferred {
            if self.prove_move(position, accumulator, open)? == wanted {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The quickest proof is through a good move that leaves little game to be played.
    fn cost(&self, child: &Position, parent: &Accumulator) -> i32 {
        let Task { evaluator, tuning, .. } = self.question.task;
        let is_defence = child.side_to_move() == self.attacker;
        let lines_left = if is_defence { shortcut::live_lines(child, self.attacker) } else { 0 };
        evaluator.evaluate_child(parent, child)
            + tuning.reply_cost() * child.move_count() as i32
            + tuning.square_cost() * i32::from(child.open_squares())
            + tuning.line_cost() * lines_left
    }

    fn prove_move(
        &mut self,
        position: &Position,
        accumulator: &Accumulator,
        open: &OpenMove,
    ) -> Option<bool> {
        stored_answer(self.table.get(open.key)).or_else(|| {
            let child = position.after(open.square);
            self.prove(&child, &self.question.task.evaluator.advance(accumulator, &child))
        })
    }
}
