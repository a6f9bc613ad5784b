//! One thread's depth-first proof that an attacker can, or cannot, force a win.
//!
//! Threads share only the table. Each marks the positions that it is working on, and leaves those
//! that another has marked until last, by when they are often answered.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::{Session, shortcut};
use crate::{
    eval::Accumulator,
    game::{MAX_MOVES, Mark, Position, Square},
    search::{Table, budget::Meter, tuning},
};

/// The low bits of a word in the table. The rest hold the nodes that the answer took.
const NO: u64 = 1;
const YES: u64 = 2;
const BUSY: u64 = 3;
/// Positions with fewer open squares are done too soon to be worth marking as busy.
const SHARED_SQUARES: u8 = 22;

fn key(position: &Position, attacker: Mark) -> u64 {
    position.key() ^ attacker as u64
}

/// What is already known of whether `attacker` wins.
pub(super) fn recall(table: &Table, position: &Position, attacker: Mark) -> Option<bool> {
    shortcut::attacker_wins(position, attacker)
        .or_else(|| answer(table.get(key(position, attacker))))
}

fn answer(word: Option<u64>) -> Option<bool> {
    word.filter(|word| word & 3 != BUSY).map(|word| word & 3 == YES)
}

pub(super) struct Prover<'a> {
    session: &'a Session<'a>,
    table: &'a Table,
    meter: Meter<'a>,
    attacker: Mark,
    /// Set once any thread has the answer.
    answered: &'a AtomicBool,
    has_company: bool,
}

impl<'a> Prover<'a> {
    pub fn new(session: &'a Session<'a>, attacker: Mark, answered: &'a AtomicBool) -> Self {
        let (table, meter, has_company) =
            (&session.solver.table, session.budget.meter(), session.team.size() > 1);
        Self { session, table, meter, attacker, answered, has_company }
    }

    /// `None` if the budget ran out, or another thread answered first.
    pub fn attacker_wins(&mut self, position: &Position) -> Option<bool> {
        let known = recall(self.table, position, self.attacker);
        known.or_else(|| self.prove(position, &self.session.evaluator.accumulate(position)))
    }

    fn store(&self, position: &Position, word: u64) {
        self.table.insert(key(position, self.attacker), word, |old| (old >> 2).min(1 << 28) as i32);
    }

    fn prove(&mut self, position: &Position, accumulator: &Accumulator) -> Option<bool> {
        if self.meter.is_spent() || self.answered.load(Relaxed) {
            return None;
        }
        if self.has_company && position.open_squares() >= SHARED_SQUARES {
            self.store(position, BUSY);
        }
        let before = self.meter.count();
        let wins = self.mover_succeeds(position, accumulator)?
            == (position.side_to_move() == self.attacker);
        self.store(position, (self.meter.count() - before) << 2 | if wins { YES } else { NO });
        Some(wins)
    }

    /// Whether some move gives the mover what it wants: a win as attacker, or else no loss.
    fn mover_succeeds(&mut self, position: &Position, accumulator: &Accumulator) -> Option<bool> {
        let (evaluator, wanted) =
            (self.session.evaluator, position.side_to_move() == self.attacker);
        let mut open = ArrayVec::<(i32, Square, u64), MAX_MOVES>::new();
        for square in position.legal_moves() {
            self.meter.tick();
            let child = position.after(square);
            match shortcut::attacker_wins(&child, self.attacker) {
                Some(wins) if wins == wanted => return Some(true),
                Some(_) => {}
                None => open.push((0, square, key(&child, self.attacker))),
            }
        }
        open.iter().for_each(|&(.., key)| self.table.prefetch(key));
        if open.iter().any(|&(.., key)| answer(self.table.get(key)) == Some(wanted)) {
            return Some(true);
        }

        // The quickest proof is through a good move that leaves little game to be played.
        if open.len() > 1 {
            for (cost, square, _) in &mut open {
                let child = position.after(*square);
                let hopes = if wanted { 0 } else { shortcut::live_lines(&child, self.attacker) };
                *cost = evaluator.evaluate_child(accumulator, &child)
                    + tuning::reply_cost() * child.move_count() as i32
                    + tuning::square_cost() * i32::from(child.open_squares())
                    + tuning::line_cost() * hopes;
            }
            open.sort_unstable_by_key(|&(cost, ..)| cost);
        }

        let mut deferred = ArrayVec::<Square, MAX_MOVES>::new();
        for (index, &(_, square, key)) in open.iter().enumerate() {
            let word = self.table.get(key);
            if index > 0 && word == Some(BUSY) {
                deferred.push(square);
            } else if answer(word).or_else(|| self.prove_child(position, accumulator, square))?
                == wanted
            {
                return Some(true);
            }
        }
        for square in deferred {
            let known = recall(self.table, &position.after(square), self.attacker);
            if known.or_else(|| self.prove_child(position, accumulator, square))? == wanted {
                return Some(true);
            }
        }
        Some(false)
    }

    fn prove_child(
        &mut self,
        position: &Position,
        accumulator: &Accumulator,
        square: Square,
    ) -> Option<bool> {
        let child = position.after(square);
        self.prove(&child, &self.session.evaluator.advance(accumulator, &child))
    }
}
