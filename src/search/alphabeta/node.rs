//! The search below the root: principal variation search with pruning and reductions.
//!
//! Two rules keep proofs sound. A move that is skipped counts as an estimate, so no node is lost
//! until every move has been refuted. And a node with as much depth as it has open squares is
//! *exhaustive*: nothing below it is pruned or reduced, so its zero is a draw.

use arrayvec::ArrayVec;

use super::{
    entry::{Entries, Entry},
    ordering::{History, MovePicker},
    pruning::{self, LateMove},
    value::{self, INFINITE},
};
use crate::{
    eval::Accumulator,
    game::{Board, MAX_MOVES, Position, Square, grid},
    search::{Task, budget::Meter, correction::Corrections, tuning},
};

pub(super) type Moves = ArrayVec<Square, MAX_MOVES>;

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
        Self { task, meter: task.budget.meter(), entries, history, corrections, lines }
    }

    /// The value of `square` to the mover at `node`. A `late` move must beat `alpha` in a cheap
    /// search to earn a full one.
    #[inline(always)]
    pub fn try_move<const PV: bool>(
        &mut self,
        node: &Node,
        square: Square,
        late: Option<LateMove>,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> i32 {
        let child = node.position.after(square);
        if !PV || late.is_some() {
            let reduction = late.map_or(0, |late| late.reduction::<PV>(node.position, depth));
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
            self.entries.prefetch(position.key(), depth);
        }
        let eval = self.task.evaluator.evaluate_child(parent.accumulator, position);
        let eval = self.corrections.apply(position, eval);
        if depth <= 0 {
            let is_close = eval < beta && eval + tuning::quiescence_margin() > alpha;
            let is_quiet = !is_close || !position.can_capture();
            return if is_quiet { eval } else { self.quiesce(parent, position, eval, alpha, beta) };
        }
        let depth = depth.min(position.open_squares().into());
        let is_shallow = !PV && depth <= tuning::unprobed_depth();
        if is_shallow
            && pruning::is_allowed(position, depth, beta)
            && let Some(value) = pruning::cutoff(position, eval, beta, depth)
        {
            return value;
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
        let entry = if is_tabled {
            self.entries.get(key, ply, if PV { i32::MAX } else { depth })
        } else {
            None
        };
        match entry {
            Some(entry) if !PV && entry.settles(depth, beta) => return entry.value,
            // Follow a known proof to its end, so that the line shows it.
            Some(entry) if PV && entry.is_proof() => {
                depth = depth.max(3).min(position.open_squares().into())
            }
            _ => {}
        }
        let estimate = entry.map_or(eval, |entry| entry.refine(eval));
        let may_prune = !PV && pruning::is_allowed(position, depth, beta);
        if may_prune && let Some(value) = pruning::cutoff(position, estimate, beta, depth) {
            return value;
        }
        let is_futile = may_prune && pruning::is_futile(position, estimate, alpha, depth);
        let mut extension = entry.is_some_and(|entry| self.is_singular(&node, entry, depth));

        let (mut best_value, mut best) = (-INFINITE, None);
        let mut fallback = entry.and_then(|entry| entry.best);
        let mut picker = MovePicker::new(position, fallback);
        let mut tried = Moves::new();
        while let Some((square, rank)) = picker.next(position, self.history) {
            let is_capture = position.is_capture(square);
            if is_futile && !tried.is_empty() && !is_capture {
                best_value = best_value.max(estimate);
                continue;
            }
            let late =
                LateMove { tried: tried.len(), rank, is_capture, shortfall: alpha - estimate };
            let late = (!tried.is_empty()).then_some(late);
            let extended = depth + i32::from(std::mem::take(&mut extension));
            let value = self.try_move::<PV>(&node, square, late, extended, (alpha, beta));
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

    /// Whether the move of `entry` is so much better than the rest that it deserves another ply.
    #[inline(always)]
    fn is_singular(&mut self, node: &Node, entry: Entry, depth: i32) -> bool {
        let is_trusted = entry.is_lower && entry.depth >= depth - 3;
        if depth < tuning::singular_depth()
            || !is_trusted
            || !pruning::is_allowed(node.position, depth, entry.value)
        {
            return false;
        }
        entry.best.is_some_and(|best| {
            self.is_alone_in_reaching(node, best, entry.value - tuning::singular_margin(), depth)
        })
    }

    /// Whether every move but `best` stays below `bar` in a search of half the `depth`.
    #[inline(never)]
    fn is_alone_in_reaching(&mut self, node: &Node, best: Square, bar: i32, depth: i32) -> bool {
        let mut picker = MovePicker::new(node.position, Some(best));
        while let Some((square, _)) = picker.next(node.position, self.history) {
            if square != best
                && self.try_move::<false>(node, square, None, (depth - 1) / 2, (bar - 1, bar))
                    >= bar
            {
                return false;
            }
        }
        true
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
