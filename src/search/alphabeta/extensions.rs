//! What is searched deeper: sharp positions, and a move that stands out from the rest.

use super::{Thread, node::Node, pruning, transposition::Entry, value::Window};
use crate::{
    eval::Evaluation,
    game::{Position, Square, grid},
};

/// The plies that `position` gains: one for a new threat to win the game, which is this game's
/// check, and one if there is no choice among its `safe_cells`. A free move has all nine.
#[inline(always)]
pub(super) fn tactical(parent: &Position, position: &Position, safe_cells: u16) -> i32 {
    let opponent = !position.side_to_move();
    let is_check =
        (position.decisive_boards(opponent) != 0) & (parent.decisive_boards(opponent) == 0);
    let is_forced = !grid::has_several(safe_cells);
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
        let others = |board| node.position.safe_cells(board) & !best.bit_in(board);
        let rival = self.history.best(tuning, node.position, others);
        let rival = rival.map(|square| (square, self.assess(node, square)));
        let mut is_below =
            |beta| rival.is_none_or(|rival| self.falls_short(node, rival, beta, depth));
        if is_below(singular_beta) {
            return 1 + i32::from(!PV && is_below(singular_beta - tuning.double_margin()));
        }
        // Another move is about as good, so a cutoff does not hang on this one.
        let is_likely_cutoff = !PV && entry.value >= window.beta;
        -i32::from(is_likely_cutoff && pruning::is_allowed(node.position, depth, window.beta))
    }

    /// Whether the likeliest other move, the `rival`, stays below `beta` at less than half the `depth`.
    #[inline(never)]
    fn falls_short(
        &mut self,
        node: &Node,
        rival: (Square, Evaluation),
        beta: i32,
        depth: i32,
    ) -> bool {
        let depth = ((depth - 3) / 2).max(1);
        self.try_move::<false>(node, rival, None, depth, Window::just_above(beta - 1)) < beta
    }
}
