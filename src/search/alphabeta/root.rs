//! The root: iterative deepening, aspiration windows and several lines.

use std::cmp::Reverse;

use super::{
    Moves, Thread,
    node::Node,
    pruning::LateMove,
    value::{self, INFINITE, Window},
};
use crate::{
    game::Square,
    search::{Report, Score, Tuning},
};

/// A move at the root, and the latest that is known about it.
#[derive(Clone)]
struct Candidate {
    square: Square,
    value: i32,
    /// Whether `value` is exact and comes from a search to the end of the game.
    exhaustive: bool,
    line: Moves,
    /// This thread's nodes under the move, over all depths.
    nodes: u64,
}

impl Candidate {
    fn score(&self) -> Score {
        value::to_score(self.value, self.exhaustive)
    }
}

impl Thread<'_> {
    /// Searches one ply deeper at a time, until the budget is spent or the lines are proven.
    pub(super) fn deepen(&mut self, thread: usize, progress: &mut dyn FnMut(&Report)) -> Report {
        let task = self.task;
        let accumulator = &task.evaluator.accumulate(&task.position);
        let root = Node { position: &task.position, accumulator, key: task.position.key(), ply: 0 };
        let mut candidates = self.first_depth(&root);
        let report = |depth: i32, candidates: &[Candidate]| {
            let lines = candidates[..task.lines].iter().map(|c| (c.score(), c.line.to_vec()));
            task.report(depth as u32, lines)
        };

        let mut depth = 1;
        loop {
            self.meter.check();
            progress(&report(depth, &candidates));
            let proven = candidates[..task.lines].iter().all(|c| c.score().is_proven());
            let is_enough = task.budget.is_enough(depth as u32, self.effort(&candidates));
            if proven || thread == 0 && is_enough {
                break;
            }
            // Half of the helpers skip every other depth, so that the threads do different work.
            let next = depth + if thread % 2 == 1 { 2 } else { 1 };
            let before = (task.lines > 1).then(|| candidates.clone());
            let complete =
                (0..task.lines).all(|line| self.find_best(&root, &mut candidates[line..], next));
            candidates[..task.lines].sort_by_key(|candidate| Reverse(candidate.value));
            if !complete {
                settle_unfinished(&mut candidates, before);
                break;
            }
            depth = next;
        }
        report(depth, &candidates)
    }

    /// Depth 1, which no limit cuts short: every move with its value, best first. A win that an
    /// earlier search proved is taken from the table, so that it is never let go.
    fn first_depth(&mut self, root: &Node) -> Vec<Candidate> {
        let moves = self.task.moves;
        let rate = |&square| {
            let mut value = self.try_move::<true>(root, square, None, 1, Window::OPEN);
            self.extend_line(0, square);
            if let Some((win, line)) = self.entries.proven_win(root.position, square) {
                value = win;
                self.lines[0] = line;
            }
            let exhaustive = root.position.open_squares() == 1;
            Candidate { square, value, exhaustive, line: self.lines[0].clone(), nodes: 0 }
        };
        let mut candidates: Vec<Candidate> = moves.iter().map(rate).collect();
        candidates.sort_by_key(|candidate| Reverse(candidate.value));
        candidates
    }

    /// How much of the usual time to spend: less, the more the best move has drawn the work.
    fn effort(&self, candidates: &[Candidate]) -> f64 {
        if candidates.len() == 1 {
            return 0.0;
        }
        let share = candidates[0].nodes as f64 / self.meter.count() as f64;
        f64::from(self.task.tuning.alphabeta_effort()) / 100.0 - share
    }

    /// Brings the best of `candidates` to the front. False if the budget ran out first.
    fn find_best(&mut self, root: &Node, candidates: &mut [Candidate], depth: i32) -> bool {
        let tuning = self.task.tuning;
        let mut margin = tuning.aspiration();
        let guess = candidates[0].value;
        let mut window =
            Window { alpha: widen(tuning, guess, -margin), beta: widen(tuning, guess, margin) };
        loop {
            let Some(value) = self.search_root(root, candidates, depth, window) else {
                return false;
            };
            margin *= 2;
            if value <= window.alpha {
                window.alpha = widen(tuning, value, -margin);
            } else if value >= window.beta {
                window.beta = widen(tuning, value, margin);
            } else {
                return true;
            }
        }
    }

    /// One pass over `candidates`. A move is promoted only by a search of it that was completed.
    fn search_root(
        &mut self,
        root: &Node,
        candidates: &mut [Candidate],
        depth: i32,
        mut window: Window,
    ) -> Option<i32> {
        let mut best_value = -INFINITE;
        for tried in 0..candidates.len() {
            let candidate = &mut candidates[tried];
            let before = self.meter.count();
            let is_capture = root.position.is_capture(candidate.square);
            let late = (tried > 0).then_some(LateMove { tried, rank: 0, is_capture, shortfall: 0 });
            let value = self.try_move::<true>(root, candidate.square, late, depth, window);
            candidate.nodes += self.meter.count() - before;
            if self.meter.is_spent() {
                return None;
            }
            best_value = best_value.max(value);
            // Above beta a value is only a lower bound, and "at least this slow a loss" proves none.
            let is_false_loss = value >= window.beta && value <= -value::PROVEN;
            if value > window.alpha && !is_false_loss {
                self.extend_line(0, candidate.square);
                candidate.line.clone_from(&self.lines[0]);
                candidate.value = value;
                candidate.exhaustive =
                    value < window.beta && depth >= root.position.open_squares().into();
                candidates[..=tried].rotate_right(1);
            }
            window.alpha = window.alpha.max(value);
            if window.alpha >= window.beta {
                break;
            }
        }
        Some(best_value)
    }
}

/// Keeps what can be trusted of a depth that was cut short. `before` is how several lines stood.
fn settle_unfinished(candidates: &mut Vec<Candidate>, before: Option<Vec<Candidate>>) {
    let proofs = |all: &[Candidate]| all.iter().filter(|c| value::is_decisive(c.value)).count();
    // Lines from two depths do not compare, so only a new proof is worth mixing them.
    if let Some(before) = before.filter(|before| proofs(before) == proofs(candidates)) {
        *candidates = before;
        return;
    }
    // That the first move draws or loses does not yet say that the position does.
    candidates[0].exhaustive = false;
    if candidates[0].value <= -value::PROVEN {
        candidates.sort_by_key(|candidate| Reverse(candidate.value));
    }
}

/// One edge of an aspiration window. Near a proof it opens all the way.
fn widen(tuning: &Tuning, value: i32, margin: i32) -> i32 {
    if value::is_decisive(value) || margin.abs() > tuning.max_aspiration() {
        margin.signum() * INFINITE
    } else {
        value + margin
    }
}
