//! The search below the root: principal variation search with pruning and reductions.
//!
//! Two rules keep proofs sound. A move that is skipped counts as an estimate, so no node is lost
//! until every move has been refuted. And a node with as much depth as it has open squares is
//! *exhaustive*: nothing below it is pruned or reduced, so its zero is a draw.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::{
    correction::Corrections,
    entry::{Entries, Entry},
    ordering::{History, MovePicker},
    value::{self, INFINITE},
};
use crate::{
    eval::Accumulator,
    game::{Board, MAX_MOVES, Position, Square, grid},
    search::{Task, budget::Meter, tuning},
};

pub(super) type Moves = ArrayVec<Square, MAX_MOVES>;

/// Plies to take off a late move, by depth and by how many moves came before it.
static REDUCTIONS: LazyLock<[[u8; 16]; 32]> = LazyLock::new(|| {
    let ln = |n: usize| libm::logf(n.max(1) as f32);
    let (base, slope) = (tuning::reduction_base() as f32, tuning::reduction_slope() as f32);
    std::array::from_fn(|depth| {
        std::array::from_fn(|tried| ((base + slope * ln(depth) * ln(tried + 1)) / 100.0) as u8)
    })
});

/// What one thread has learned, and keeps from move to move.
#[derive(Default)]
pub(super) struct Experience {
    history: History,
    corrections: Corrections,
}

/// One thread's search.
pub(super) struct Worker<'a> {
    pub task: &'a Task<'a>,
    pub meter: Meter<'a>,
    pub entries: &'a Entries,
    history: &'a mut History,
    corrections: &'a mut Corrections,
    reductions: &'static [[u8; 16]; 32],
    /// The best line from each ply of the current principal variation.
    pub lines: [Moves; MAX_MOVES + 2],
}

/// A position on the current path.
pub(super) struct Node<'a> {
    pub position: &'a Position,
    pub accumulator: &'a Accumulator,
    pub ply: usize,
}

impl<'a> Worker<'a> {
    pub fn new(task: &'a Task<'a>, entries: &'a Entries, experience: &'a mut Experience) -> Self {
        let Experience { history, corrections } = experience;
        let lines = std::array::from_fn(|_| Moves::new());
        Self {
            task,
            meter: task.budget.meter(),
            entries,
            history,
            corrections,
            reductions: &REDUCTIONS,
            lines,
        }
    }

    /// The value of `square` to the mover at `node`, given that `tried` moves came before it.
    /// All but the first must beat `alpha` in a cheap search to earn a full one.
    #[inline(always)]
    pub fn try_move<const PV: bool>(
        &mut self,
        node: &Node,
        square: Square,
        tried: usize,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> i32 {
        let child = node.position.after(square);
        if !PV || tried > 0 {
            let exhaustive = depth >= i32::from(node.position.open_squares());
            let mut reduction = 0;
            if tried > 0 && depth > 2 && !exhaustive {
                let late = self.reductions[(depth as usize).min(31)][tried.min(15)];
                let forcing = node.position.is_capture(square);
                reduction =
                    (i32::from(late) - i32::from(PV) - i32::from(forcing)).clamp(0, depth - 2);
            }
            let mut value =
                -self.visit::<false>(node, &child, depth - 1 - reduction, -alpha - 1, -alpha);
            if value > alpha && reduction > 0 {
                value = -self.visit::<false>(node, &child, depth - 1, -alpha - 1, -alpha);
            }
            if !PV || value <= alpha {
                return value;
            }
        }
        -self.visit::<true>(node, &child, depth - 1, -beta, -alpha)
    }

    /// The value of `position`, a child of `parent`, to its own mover. Most nodes end here.
    #[inline(always)]
    fn visit<const PV: bool>(
        &mut self,
        parent: &Node,
        position: &Position,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let (ply, side) = (parent.ply + 1, position.side_to_move());
        self.meter.tick();
        if PV {
            self.lines[ply] = position.winning_move().into_iter().collect();
        }
        if let Some(value) = value::at_a_glance(position, ply) {
            return value;
        }
        // A side that cannot win has at most a draw.
        if (alpha >= 0 || !position.may_win(!side)) && (beta <= 0 || !position.may_win(side)) {
            return 0;
        }
        if depth >= tuning::table_depth() {
            // The evaluation takes about as long as the table does to arrive from memory.
            self.entries.prefetch(position.key());
        }
        let eval = self.task.evaluator.evaluate_child(parent.accumulator, position)
            + self.corrections.get(position);
        if depth <= 0 {
            let is_close = eval < beta && eval + tuning::quiescence_margin() > alpha;
            let is_quiet = !is_close || !position.can_capture();
            return if is_quiet { eval } else { self.quiesce(parent, position, eval, alpha, beta) };
        }
        let depth = depth.min(position.open_squares().into());
        let is_shallow = !PV && depth <= tuning::unprobed_depth();
        if is_shallow && may_prune(position, depth, beta) && is_far_above(eval, beta, depth) {
            return eval;
        }
        self.search::<PV>(parent, position, eval, depth, alpha, beta)
    }

    /// The value of `position` when its moves must be looked at, unless the table knows it.
    fn search<const PV: bool>(
        &mut self,
        parent: &Node,
        position: &Position,
        eval: i32,
        mut depth: i32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        let (ply, key) = (parent.ply + 1, position.key());
        let accumulator = &self.task.evaluator.advance(parent.accumulator, position);
        let node = Node { position, accumulator, ply };

        let is_tabled = PV || depth >= tuning::table_depth();
        let entry = if is_tabled { self.entries.get(key, ply) } else { None };
        match entry {
            Some(entry) if !PV && entry.settles(depth, beta) => return entry.value,
            // Follow a known proof to its end, so that the line shows it.
            Some(entry) if PV && entry.is_proof() => {
                depth = depth.max(3).min(position.open_squares().into())
            }
            _ => {}
        }
        let estimate = entry.map_or(eval, |entry| entry.refine(eval));
        let may_prune = !PV && may_prune(position, depth, beta);
        if may_prune && is_far_above(estimate, beta, depth) {
            return estimate;
        }
        let is_futile = may_prune
            && estimate + tuning::futility_base() + tuning::futility_slope() * depth <= alpha;

        let (mut best_value, mut best) = (-INFINITE, None);
        let mut fallback = entry.and_then(|entry| entry.best);
        let mut picker = MovePicker::new(position, fallback);
        let mut tried = Moves::new();
        while let Some(square) = picker.next(position, self.history) {
            if is_futile && !tried.is_empty() && !position.is_capture(square) {
                best_value = best_value.max(estimate);
                continue;
            }
            let value = self.try_move::<PV>(&node, square, tried.len(), depth, (alpha, beta));
            if self.meter.is_spent() {
                return 0;
            }
            if value > best_value && value <= -value::PROVEN {
                // Where every move loses, remember the one that holds out longest.
                fallback = Some(square);
            }
            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best) = (value, Some(square));
                if PV {
                    self.extend_line(ply, square);
                }
                if value >= beta {
                    self.history.record_cutoff(position, square, &tried, depth);
                    break;
                }
            }
            tried.push(square);
        }

        let (is_lower, is_upper) = (best.is_some(), best_value < beta);
        let best = best.or(fallback);
        let found = Entry { value: best_value, is_lower, is_upper, depth, best };
        self.corrections.record(position, found.refine(eval) - eval, depth);
        if is_tabled || found.is_proof() {
            self.entries.insert(key, ply, found);
        }
        best_value
    }

    /// Tries the board-winning moves of a position that is worth at least `best` as it stands, so
    /// that none is judged in the middle of an exchange.
    fn quiesce(
        &mut self,
        parent: &Node,
        position: &Position,
        mut best: i32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let accumulator = &self.task.evaluator.advance(parent.accumulator, position);
        let node = Node { position, accumulator, ply: parent.ply + 1 };
        for board in Board::each_of(position.playable_boards()) {
            for cell in grid::cells(position.capturing_cells(position.side_to_move(), board)) {
                let child = position.after(board.square(cell));
                best = best.max(-self.visit::<false>(&node, &child, 0, -beta, -alpha.max(best)));
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    /// Makes the line at `ply` be `square`, and then the line that its child found.
    pub fn extend_line(&mut self, ply: usize, square: Square) {
        self.lines[ply] =
            std::iter::once(square).chain(self.lines[ply + 1].iter().copied()).collect();
    }
}

/// Whether estimates may stand in for a search: not in an exhaustive one, nor against a proof.
#[inline]
fn may_prune(position: &Position, depth: i32, beta: i32) -> bool {
    depth < position.open_squares().into() && !value::is_decisive(beta)
}

/// Whether a search to `depth` is unlikely to bring `estimate` below `beta` (reverse futility).
#[inline]
fn is_far_above(estimate: i32, beta: i32, depth: i32) -> bool {
    estimate - tuning::reverse_futility_base() - tuning::reverse_futility_slope() * depth >= beta
}
