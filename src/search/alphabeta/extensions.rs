//! What is searched deeper: sharp positions, and a move that stands out from the rest.

use super::{
    Thread, node::Node, ordering::MovePicker, pruning, transposition::Entry, value::Window,
};
use crate::game::{Position, Square};

/// The plies that `position` gains: one for a new threat to win the game, which is this game's
/// check, and one for having a single safe move.
#[inline(always)]
pub(super) fn tactical(parent: &Position, position: &Position) -> i32 {
    let opponent = !position.side_to_move();
    let is_check =
        (position.decisive_boards(opponent) != 0) & (parent.decisive_boards(opponent) == 0);
    let is_forced =
        position.forced_board().is_some_and(|board| position.safe_cells(board).is_power_of_two());
    i32::from(is_check) + i32::from(is_forced)
}

impl Thread<'_> {
    /// Singular extension: the plies to add to the search of the move of `entry`, from -1 to 2.
    #[inline(always)]
    pub(super) fn singular<const PV: bool>(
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
            let next = picker.next(tuning, node, self.history, self.eval_cache);
            let Some((square, _)) = next else { break };
            if square != best
                && self.try_move::<false>(node, square, None, depth, window) >= singular_beta
            {
                return false;
            }
        }
        true
    }
}
