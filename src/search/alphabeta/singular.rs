//! Singular extensions: the table's move is searched deeper the more it stands out from the rest.

use super::{
    Thread, node::Node, ordering::MovePicker, pruning, transposition::Entry, value::Window,
};
use crate::game::Square;

impl Thread<'_> {
    /// The plies to add to the search of the move of `entry`, from -1 to 2.
    #[inline(always)]
    pub(super) fn extension<const PV: bool>(
        &mut self,
        node: &Node,
        entry: Entry,
        depth: i32,
        window: Window,
    ) -> i32 {
        let tuning = self.task.tuning;
        let is_candidate = depth >= tuning.singular_depth()
            && entry.bound.is_lower()
            && entry.depth >= depth - tuning.singular_staleness()
            && pruning::is_allowed(node.position, depth, entry.value);
        let Some(best) = entry.best.filter(|_| is_candidate) else { return 0 };

        let singular_beta = entry.value - tuning.singular_margin();
        if self.is_singular(node, best, singular_beta, depth) {
            let double_beta = singular_beta - tuning.double_margin();
            return 1 + i32::from(!PV && self.is_singular(node, best, double_beta, depth));
        }
        // Another move is about as good, so a cutoff does not hang on this one.
        let is_likely_cutoff = !PV && entry.value >= window.beta;
        -i32::from(is_likely_cutoff && pruning::is_allowed(node.position, depth, window.beta))
    }

    /// Whether the likeliest moves after `best` stay below `singular_beta`, at less than half the `depth`.
    #[inline(never)]
    fn is_singular(&mut self, node: &Node, best: Square, singular_beta: i32, depth: i32) -> bool {
        let tuning = self.task.tuning;
        let window = Window::just_above(singular_beta - 1);
        let depth = ((depth - 3) / 2).max(1);
        let mut picker = MovePicker::new(node.position, Some(best));
        for _ in 0..=tuning.singular_rivals() {
            let Some((square, _)) = picker.next(tuning, node.position, self.history) else { break };
            if square != best
                && self.try_move::<false>(node, square, None, depth, window) >= singular_beta
            {
                return false;
            }
        }
        true
    }
}
