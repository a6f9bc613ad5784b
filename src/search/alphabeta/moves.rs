//! A node's loop over its moves.

use super::{
    Moves, Thread,
    node::Node,
    ordering::MovePicker,
    pruning::LateMove,
    transposition::{Bound, Entry},
    value::{self, INFINITE, Window},
};
use crate::game::Square;

/// What a node knows before it tries its moves.
pub(super) struct NodeInfo {
    /// The evaluation, or the table's value where that is the better guess.
    pub estimate: i32,
    pub table_move: Option<Square>,
    /// The plies that the table's move gains, or loses.
    pub extension: i32,
    /// Quiet late moves that are ranked lower are skipped.
    pub least_rank: i32,
}

impl Thread<'_> {
    /// Tries moves until one reaches beta. `None` if the budget ran out.
    #[inline(always)]
    pub(super) fn try_moves<const PV: bool>(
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
        while let Some((square, rank)) = picker.next(tuning, node, self.history, self.eval_cache) {
            if !PV && !position.is_safe(square) {
                found.value = found.value.max(value::loss_in_two(node.ply));
                continue;
            }
            let shortfall = window.alpha - info.estimate;
            let late = (!tried.is_empty())
                .then(|| LateMove::new(position, square, tried.len(), rank, shortfall));
            if late.is_some_and(|late| late.is_skipped(info.least_rank)) {
                found.value = found.value.max(info.estimate.min(window.alpha));
                continue;
            }
            let extended = depth + if late.is_none() { info.extension } else { 0 };
            let value = self.try_move::<PV>(node, square, late, extended, window);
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
}
