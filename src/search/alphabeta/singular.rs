//! Singular extensions: the table's move is searched deeper the more it stands out from the rest.

use super::{Thread, entry::Entry, node::Node, ordering::MovePicker, pruning, value::Window};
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

        let bar = entry.value - tuning.singular_margin();
        if self.others_stay_below(node, best, bar, depth) {
            let lower_bar = bar - tuning.double_margin();
            return 1 + i32::from(!PV && self.others_stay_below(node, best, lower_bar, depth));
        }
        // Another move is about as good, so a cutoff does not hang on this one.
        let is_likely_cutoff = !PV && entry.value >= window.beta;
        -i32::from(is_likely_cutoff && pruning::is_allowed(node.position, depth, window.beta))
    }

    /// Whether every move but `best` stays below `bar` in a search of half the `depth`.
    #[inline(never)]
    fn others_stay_below(&mut self, node: &Node, best: Square, bar: i32, depth: i32) -> bool {
        let window = Window::just_above(bar - 1);
        let depth = (depth - 1) / 2;
        let mut picker = MovePicker::new(node.position, Some(best));
        while let Some((square, _)) = picker.next(self.task.tuning, node.position, self.history) {
            if square != best && self.try_move::<false>(node, square, None, depth, window) >= bar {
                return false;
            }
        }
        true
    }
}
