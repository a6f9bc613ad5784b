//! The root: iterative deepening, aspiration windows and several lines.

use std::cmp::Reverse;

use super::{
    Moves, Thread,
    agenda::Agenda,
    finding::Finding,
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
pub(super) struct RootMove {
    pub square: Square,
    pub value: i32,
    /// The depth of the search that gave `value`.
    pub depth: i32,
    /// Whether `value` is exact and comes from a search to the end of the game.
    exhaustive: bool,
    line: Moves,
    /// This thread's nodes under the move, over all depths.
    nodes: u64,
}

impl RootMove {
    #[cfg(test)]
    pub fn new(square: &str, value: i32, depth: i32) -> Self {
        let square = square.parse().unwrap();
        Self { square, value, depth, exhaustive: false, line: Moves::new(), nodes: 0 }
    }

    pub fn score(&self) -> Score {
        value::to_score(self.value, self.exhaustive)
    }

    /// Keeps a loss that is only an upper bound. It is a proof all the same, though without a line.
    fn refute(&mut self, loss: i32, depth: i32) {
        if !value::is_decisive(self.value) {
            self.value = loss;
            self.depth = depth;
            self.line.truncate(1);
        }
    }
}

impl Thread<'_> {
    /// Searches one ply deeper at a time, until the budget is spent or the lines are proven.
    pub(super) fn iterative_deepening(
        &mut self,
        thread: usize,
        progress: &mut dyn FnMut(&Report),
    ) -> Finding {
        let task = self.task;
        let accumulator = &task.evaluator.accumulate(&task.position);
        let position = &task.position;
        let eval = self.correct(position, task.evaluator.evaluate(accumulator, position), 0);
        let root = Node { position, accumulator, ply: 0, eval };
        let mut root_moves = self.first_depth(&root);
        self.tempo = task.tuning.tempo();
        let report = |depth: i32, root_moves: &[RootMove]| {
            let lines = root_moves[..task.lines]
                .iter()
                .map(|root_move| (root_move.score(), root_move.line.to_vec()));
            task.report(depth as u32, lines)
        };

        let mut depth = 1;
        loop {
            self.counter.check();
            progress(&report(depth, &root_moves));
            let proven =
                root_moves[..task.lines].iter().all(|root_move| root_move.score().is_proven());
            let is_enough = task.budget.is_enough(depth as u32, self.effort(&root_moves));
            if proven || thread == 0 && is_enough {
                break;
            }
            // Half of the helpers skip every other depth, so that the threads do different work.
            let next = depth + if thread % 2 == 1 { 2 } else { 1 };
            let before = (task.lines > 1).then(|| root_moves.clone());
            let complete = (0..task.lines)
                .all(|line| self.aspiration_search(&root, &mut root_moves[line..], next));
            root_moves[..task.lines].sort_by_key(|root_move| Reverse(root_move.value));
            if !complete {
                settle_unfinished(&mut root_moves, before, task.lines);
                break;
            }
            depth = next;
        }
        Finding { report: report(depth, &root_moves), root_moves }
    }

    /// Depth 1, which no limit cuts short: every move with its value, best first. A win that an
    /// earlier search proved is taken from the table, so that it is never let go.
    fn first_depth(&mut self, root: &Node) -> Vec<RootMove> {
        let moves = self.task.moves;
        let rate = |&square| {
            let evaluated = (square, self.assess(root, square));
            let mut value = self.try_move::<true>(root, evaluated, None, 1, Window::OPEN);
            self.extend_line(0, square);
            if let Some((win, line)) = self.table.proven_win(root.position, square) {
                value = win;
                self.lines[0] = line;
            }
            let exhaustive = root.position.open_squares() == 1;
            RootMove { square, value, depth: 1, exhaustive, line: self.lines[0].clone(), nodes: 0 }
        };
        let mut root_moves: Vec<RootMove> = moves.iter().map(rate).collect();
        root_moves.sort_by_key(|root_move| Reverse(root_move.value));
        root_moves
    }

    /// How much of the usual time to spend: less, the more the best move has drawn the work.
    fn effort(&self, root_moves: &[RootMove]) -> f64 {
        if root_moves.len() == 1 {
            return 0.0;
        }
        let share = root_moves[0].nodes as f64 / self.counter.count() as f64;
        f64::from(self.task.tuning.alphabeta_effort()) / 100.0 - share
    }

    /// Brings the best of `root_moves` to the front. False if the budget ran out first.
    fn aspiration_search(&mut self, root: &Node, root_moves: &mut [RootMove], depth: i32) -> bool {
        let tuning = self.task.tuning;
        let mut margin = tuning.aspiration();
        let guess = root_moves[0].value;
        let mut window =
            Window { alpha: widen(tuning, guess, -margin), beta: widen(tuning, guess, margin) };
        loop {
            let Some(value) = self.search_root(root, root_moves, depth, window) else {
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

    /// One pass over `root_moves`. A move is promoted only by a search of it that was completed.
    fn search_root(
        &mut self,
        root: &Node,
        root_moves: &mut [RootMove],
        depth: i32,
        mut window: Window,
    ) -> Option<i32> {
        let mut best_value = -INFINITE;
        let mut agenda = Agenda::default();
        for (index, root_move) in (0..).zip(&*root_moves) {
            agenda.queue.push(root_move.square.slot() as u32, -index);
        }
        for tried in 0..root_moves.len() {
            let claims = self.claims(depth).filter(|_| tried > 0);
            let (slot, _) = agenda.next(root.position, claims).expect("a move is left");
            let place = root_moves.iter().position(|other| other.square.slot() as u32 == slot);
            let place = place.expect("it was named from a root move");
            let root_move = &mut root_moves[place];
            let before = self.counter.count();
            let late =
                (tried > 0).then(|| LateMove::new(root.position, root_move.square, tried, 0, 0));
            let evaluated = (root_move.square, self.assess(root, root_move.square));
            let value = self.try_move::<true>(root, evaluated, late, depth, window);
            root_move.nodes += self.counter.count() - before;
            if self.counter.is_spent() {
                return None;
            }
            // The table may have dropped a proof that an earlier pass found. It holds all the same.
            let is_forgotten = value::is_decisive(root_move.value) && !value::is_decisive(value);
            let value = if is_forgotten { root_move.value } else { value };
            best_value = best_value.max(value);
            // Above beta a value is only a lower bound, and "at least this slow a loss" proves none.
            let is_false_loss = value >= window.beta && value <= -value::PROVEN;
            if value > window.alpha && !is_false_loss {
                if !is_forgotten {
                    self.extend_line(0, root_move.square);
                    root_move.line.clone_from(&self.lines[0]);
                }
                root_move.value = value;
                root_move.depth = depth;
                root_move.exhaustive =
                    value < window.beta && depth >= root.position.open_squares().into();
                root_moves[..=place].rotate_right(1);
            } else if value <= window.alpha && value <= -value::PROVEN {
                root_move.refute(value, depth);
            }
            window.alpha = window.alpha.max(value);
            if window.alpha >= window.beta {
                break;
            }
        }
        Some(best_value)
    }
}

/// Keeps what can be trusted of a depth that was cut short. `before` is how several `lines` stood.
fn settle_unfinished(root_moves: &mut Vec<RootMove>, before: Option<Vec<RootMove>>, lines: usize) {
    // Lines from two depths do not compare, so only a new win or a refuted line is worth mixing them.
    let before = before.filter(|before| {
        let shown = &before[..lines];
        wins_and_refuted(before, shown) == wins_and_refuted(root_moves, shown)
    });
    if let Some(before) = before {
        *root_moves = before;
        return;
    }
    // That the first move draws or loses does not yet say that the position does.
    root_moves[0].exhaustive = false;
    if root_moves[0].value <= -value::PROVEN {
        root_moves.sort_by_key(|root_move| Reverse(root_move.value));
    }
}

/// How many of `root_moves` are proven to win, or are among those `shown` and proven to lose.
fn wins_and_refuted(root_moves: &[RootMove], shown: &[RootMove]) -> usize {
    let is_shown = |square| shown.iter().any(|line| line.square == square);
    let decisive = root_moves.iter().filter(|root_move| value::is_decisive(root_move.value));
    decisive.filter(|root_move| root_move.value > 0 || is_shown(root_move.square)).count()
}

/// One edge of an aspiration window. Near a proof it opens all the way.
fn widen(tuning: &Tuning, value: i32, margin: i32) -> i32 {
    if value::is_decisive(value) || margin.abs() > tuning.max_aspiration() {
        margin.signum() * INFINITE
    } else {
        value + margin
    }
}
