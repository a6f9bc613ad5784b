//! The search below the root: principal variation search with pruning and reductions.
//!
//! A move goes through [`Thread::try_move`], then [`Thread::visit`], where most nodes end, and then
//! [`Thread::search`], which tries moves of its own.
//!
//! Two rules keep proofs sound. A move that is skipped counts as an estimate, so no node is lost
//! until every move has been refuted. And a node with as much depth as it has open squares is
//! *exhaustive*: nothing below it is pruned or reduced, so its zero is a draw.

use super::{
    Moves, Thread,
    eval_cache::UNKNOWN,
    ordering::MovePicker,
    pruning::{self, LateMove},
    transposition::{Bound, Entry},
    value::{self, INFINITE, Window},
};
use crate::{
    eval::Accumulator,
    game::{Board, Position, Square, grid},
};

/// A known proof is followed this deep on the principal variation, so that the line shows it.
const PROOF_DEPTH: i32 = 3;

/// A position on the current path.
pub(super) struct Node<'a> {
    pub position: &'a Position,
    pub accumulator: &'a Accumulator,
    pub key: u64,
    pub ply: usize,
}

/// What a node knows before it tries its moves.
struct NodeInfo {
    /// The evaluation, or the table's value where that is the better guess.
    estimate: i32,
    table_move: Option<Square>,
    /// The plies that the table's move gains, or loses.
    extension: i32,
    /// After the first move, only those that win a board are tried.
    is_futile: bool,
}

impl Thread<'_> {
    /// The value of `square` to the mover at `node`. A `late` move must beat alpha in a cheap
    /// search to earn a full one.
    #[inline(always)]
    pub(super) fn try_move<const PV: bool>(
        &mut self,
        node: &Node,
        square: Square,
        late: Option<LateMove>,
        depth: i32,
        window: Window,
    ) -> i32 {
        let mut child = *node.position;
        child.make(square);
        if !PV || late.is_some() {
            let tuning = self.task.tuning;
            let reduction = late.map_or(0, |l| l.reduction::<PV>(tuning, node.position, depth));
            let scout = -Window::just_above(window.alpha);
            let mut value = -self.visit::<false>(node, &child, depth - 1 - reduction, scout);
            if value > window.alpha && reduction > 0 {
                value = -self.visit::<false>(node, &child, depth - 1, scout);
            }
            if !PV || value <= window.alpha {
                return value;
            }
        }
        -self.visit::<true>(node, &child, depth - 1, -window)
    }

    /// The value of `position`, a child of `parent`, to its own mover.
    #[inline(always)]
    fn visit<const PV: bool>(
        &mut self,
        parent: &Node,
        position: &Position,
        depth: i32,
        window: Window,
    ) -> i32 {
        let tuning = self.task.tuning;
        let ply = parent.ply + 1;
        self.counter.tick();
        if PV {
            self.lines[ply] = position.winning_move().into_iter().collect();
        }

        // 1. The result may be obvious. And a side that cannot win has at most a draw.
        if let Some(result) = position.obvious_result() {
            return value::of_obvious(result, ply);
        }
        let side = position.side_to_move();
        if !position.may_win(side) && window.alpha >= 0
            || !position.may_win(!side) && window.beta <= 0
        {
            return 0;
        }

        // 2. Evaluate, which takes about as long as the table does to arrive from memory.
        if depth >= tuning.table_depth() {
            self.table.prefetch(tuning, position.key(), depth);
        }
        if depth > 0 {
            self.eval_cache.prefetch(position, position.key());
        }
        let eval = self.evaluate(parent, position);

        // 3. Quiescence: at the horizon, only an exchange of boards is played out.
        if depth <= 0 {
            let is_close = eval < window.beta && eval + tuning.quiescence_margin() > window.alpha;
            let is_quiet = !is_close || !position.can_capture();
            return if is_quiet { eval } else { self.quiesce(parent, position, eval, window) };
        }

        // 4. Reverse futility pruning: near the horizon, an evaluation far above beta is enough.
        let depth = depth.min(position.open_squares().into());
        if !PV
            && depth <= tuning.unprobed_depth()
            && pruning::is_allowed(position, depth, window.beta)
            && let Some(value) =
                pruning::reverse_futility(tuning, position, eval, window.beta, depth)
        {
            return value;
        }
        self.search::<PV>(parent, position, eval, depth, window)
    }

    /// The network's value of `position`, put right by what has been learned.
    #[inline(always)]
    fn evaluate(&mut self, parent: &Node, position: &Position) -> i32 {
        let square = position.last_move().expect("a position with a parent has a last move");
        let eval = self.eval_cache.slot(parent.key, square);
        if *eval == UNKNOWN {
            *eval = self.task.evaluator.evaluate_child(parent.accumulator, position) as i16;
        }
        self.corrections.apply(self.task.tuning, position, i32::from(*eval))
    }

    /// The value of `position` when its evaluation alone is not enough.
    fn search<const PV: bool>(
        &mut self,
        parent: &Node,
        position: &Position,
        eval: i32,
        mut depth: i32,
        window: Window,
    ) -> i32 {
        let tuning = self.task.tuning;
        let key = position.key();
        let accumulator = &self.task.evaluator.advance(parent.accumulator, position);
        let node = Node { position, accumulator, key, ply: parent.ply + 1 };

        // 5. Probe the table, which may know the answer.
        let is_tabled = PV || depth >= tuning.table_depth();
        let is_deep = PV || depth >= tuning.deep_table_depth();
        let entry = if is_tabled { self.table.probe(key, node.ply, is_deep) } else { None };
        match entry {
            Some(entry) if !PV && entry.settles(depth, window.beta) => return entry.value,
            Some(entry) if PV && entry.is_proof() => {
                depth = depth.max(PROOF_DEPTH).min(position.open_squares().into());
            }
            Some(entry) if PV && entry.is_exact_at(depth) => {
                self.lines[node.ply] = self.table.line(*position, |entry| entry.is_exact_at(0));
                return entry.value;
            }
            _ => {}
        }

        // 6. Reverse futility pruning again, now that the table has improved the estimate.
        let estimate = entry.map_or(eval, |entry| entry.refine(eval));
        let may_prune = !PV && pruning::is_allowed(position, depth, window.beta);
        if may_prune
            && let Some(value) =
                pruning::reverse_futility(tuning, position, estimate, window.beta, depth)
        {
            return value;
        }

        // 7. Try the moves.
        let info = NodeInfo {
            estimate,
            table_move: entry.and_then(|entry| entry.best),
            extension: entry.map_or(0, |entry| self.extension::<PV>(&node, entry, depth, window)),
            is_futile: may_prune
                && pruning::is_futile(tuning, position, estimate, window.alpha, depth),
        };
        let Some(found) = self.try_moves::<PV>(&node, &info, depth, window) else {
            // The budget has run out, and every caller sees that before it uses a value.
            return 0;
        };

        // 8. Update the correction history, and store the result.
        self.corrections.record(tuning, position, found.refine(eval) - eval, depth);
        if is_tabled || found.is_proof() {
            self.table.store(tuning, key, node.ply, found);
        }
        found.value
    }

    /// Tries moves until one reaches beta. `None` if the budget ran out.
    #[inline(always)]
    fn try_moves<const PV: bool>(
        &mut self,
        node: &Node,
        info: &NodeInfo,
        depth: i32,
        mut window: Window,
    ) -> Option<Entry> {
        let tuning = self.task.tuning;
        let position = node.position;
        let mut found =
            Entry { value: -INFINITE, bound: Bound::Upper, depth, best: info.table_move };
        let mut picker = MovePicker::new(position, info.table_move);
        let mut tried = Moves::new();
        while let Some((square, rank)) = picker.next(tuning, position, self.history) {
            let is_first = tried.is_empty();
            let is_capture = position.is_capture(square);
            if info.is_futile && !is_first && !is_capture {
                found.value = found.value.max(info.estimate);
                continue;
            }
            let shortfall = window.alpha - info.estimate;
            let late = LateMove { tried: tried.len(), rank, is_capture, shortfall };
            let extended = depth + if is_first { info.extension } else { 0 };
            let value =
                self.try_move::<PV>(node, square, (!is_first).then_some(late), extended, window);
            if self.counter.is_spent() {
                return None;
            }

            // Where every move loses, the one to remember is the one that holds out longest.
            if value > found.value && value <= -value::PROVEN {
                found.best = Some(square);
            }
            found.value = found.value.max(value);
            if value > window.alpha {
                window.alpha = value;
                found.best = Some(square);
                found.bound = Bound::Exact;
                if PV {
                    self.extend_line(node.ply, square);
                }
                if value >= window.beta {
                    found.bound = Bound::Lower;
                    self.history.record_cutoff(tuning, position, square, &tried, depth);
                    break;
                }
            }
            tried.push(square);
        }
        Some(found)
    }

    /// Tries the board-winning moves of a position that is worth at least `eval` as it stands, so
    /// that none is judged in the middle of an exchange.
    fn quiesce(&mut self, parent: &Node, position: &Position, eval: i32, window: Window) -> i32 {
        let accumulator = &self.task.evaluator.advance(parent.accumulator, position);
        let node = Node { position, accumulator, key: position.key(), ply: parent.ply + 1 };
        let mut best = eval;
        for board in Board::each_of(position.playable_boards()) {
            for cell in grid::cells(position.capturing_cells(position.side_to_move(), board)) {
                let mut child = *position;
                child.make(board.square(cell));
                let window = Window { alpha: window.alpha.max(best), ..window };
                best = best.max(-self.visit::<false>(&node, &child, 0, -window));
                if best >= window.beta {
                    return best;
                }
            }
        }
        best
    }

    /// Makes the line at `ply` be `square`, and then the line that its child found.
    pub(super) fn extend_line(&mut self, ply: usize, square: Square) {
        let rest = self.lines[ply + 1].iter().copied();
        self.lines[ply] = std::iter::once(square).chain(rest).collect();
    }
}
