//! A node's loop over its moves.
//!
//! Four cutoffs in five come from the first move, so that one is found and evaluated alone. If it
//! fails, the late moves will probably all be needed. So those that are not pruned by their rank
//! are evaluated before any is searched. Their evaluations order them, and prune more.

use super::{
    Moves, Thread,
    agenda::Agenda,
    node::Node,
    pruning::{LateMove, LateMovePruning},
    transposition::{Bound, Entry},
    value::{self, INFINITE, Window},
};
use crate::{
    eval::Evaluation,
    game::{Board, Position, Square, grid},
    search::queue::Queue,
};

/// In move ordering, no move counts as gaining or losing more centipawns than this.
const MAX_GAIN: i32 = 400;

/// What a node knows before it tries its moves.
pub(super) struct NodeInfo {
    /// The evaluation, or the table's value where that is the better guess.
    pub estimate: i32,
    pub table_move: Option<Square>,
    /// The plies that the table's move gains, or loses.
    pub extension: i32,
    pub pruning: LateMovePruning,
}

/// The cells of `board` to search. Only a principal variation needs to show a loss in two.
#[inline(always)]
fn candidates<const PV: bool>(position: &Position, board: Board) -> u16 {
    if PV { position.empty_cells(board) } else { position.safe_cells(board) }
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

        let table_move = info.table_move.filter(|&square| position.is_legal(square));
        let cells = |board| candidates::<PV>(position, board);
        let Some(first) = table_move.or_else(|| self.history.best(tuning, position, cells)) else {
            return Some(Entry { value: value::loss_in_two(node.ply), ..found });
        };
        let evaluated = (first, self.assess(node, first));
        let value = self.try_move::<PV>(node, evaluated, None, depth + info.extension, window);
        if self.counter.is_spent() {
            return None;
        }
        if self.record_value::<PV>(node, first, value, &mut found, &mut window) {
            self.history.record_cutoff(tuning, position, first, &[], depth);
            return Some(found);
        }

        let mut agenda = Agenda::default();
        let left_out =
            self.queue_late_moves::<PV>(node, info, first, window.alpha, &mut agenda.queue);
        found.value = found.value.max(left_out);
        let mut tried = Moves::new();
        tried.push(first);
        while let Some((name, rank)) = agenda.next(position, self.claims(depth)) {
            let evaluated @ (square, _) = unpack(name);
            let shortfall = window.alpha - info.estimate;
            let late = LateMove::new(position, square, tried.len(), rank, shortfall);
            let value = self.try_move::<PV>(node, evaluated, Some(late), depth, window);
            if self.counter.is_spent() {
                return None;
            }
            if self.record_value::<PV>(node, square, value, &mut found, &mut window) {
                self.history.record_cutoff(tuning, position, square, &tried, depth);
                break;
            }
            tried.push(square);
        }
        Some(found)
    }

    /// Adds the `value` of `square` to what is `found`, and says whether it reaches beta.
    #[inline(always)]
    fn record_value<const PV: bool>(
        &mut self,
        node: &Node,
        square: Square,
        value: i32,
        found: &mut Entry,
        window: &mut Window,
    ) -> bool {
        // Where every move loses, the one to remember is the one that holds out longest.
        if value <= -value::PROVEN && value > found.value {
            found.best = Some(square);
        }
        found.value = found.value.max(value);
        if value <= window.alpha {
            return false;
        }
        window.alpha = value;
        found.best = Some(square);
        if PV {
            self.extend_line(node.ply, square);
        }
        found.bound = if PV && value < window.beta { Bound::Exact } else { Bound::Lower };
        found.bound == Bound::Lower
    }

    /// Evaluates and ranks the moves after the `first`. Returns the value of those it leaves out.
    #[inline(never)]
    fn queue_late_moves<const PV: bool>(
        &mut self,
        node: &Node,
        info: &NodeInfo,
        first: Square,
        alpha: i32,
        queue: &mut Queue,
    ) -> i32 {
        let tuning = self.task.tuning;
        let position = node.position;
        let forcing = position.forcing_cells();
        let (mut skipped, mut has_unsafe) = (false, false);
        for board in Board::each_of(position.playable_boards()) {
            let ranks = self.history.rank(tuning, position, board);
            let captures = position.capturing_cells(position.side_to_move(), board);
            let wanted = ranks.at_least(info.pruning.least_rank) | captures | forcing;
            let candidates = candidates::<PV>(position, board);
            has_unsafe |= candidates != position.empty_cells(board);
            let cells = candidates & !first.bit_in(board);
            skipped |= cells & !wanted != 0;
            let moves = || grid::cells(cells & wanted).map(|cell| board.square(cell));
            self.task.evaluator.prefetch(position, moves());
            for square in moves() {
                let evaluation = self.assess(node, square);
                let (rank, gain) = (ranks.of(square), -i32::from(evaluation.score) - node.eval.raw);
                if info.pruning.is_hopeless(tuning, gain, evaluation.volatility.into(), rank) {
                    self.counter.tick();
                    skipped = true;
                    continue;
                }
                let surprise = (gain + tuning.usual_loss()).clamp(-MAX_GAIN, MAX_GAIN);
                queue.push(pack(square, evaluation), rank + tuning.gain_weight() * surprise);
            }
        }
        match (skipped, has_unsafe) {
            (true, _) => info.estimate.min(alpha),
            (false, true) => value::loss_in_two(node.ply),
            (false, false) => -INFINITE,
        }
    }
}

/// An evaluated move, as its name in a queue.
#[inline(always)]
fn pack(square: Square, Evaluation { score, volatility }: Evaluation) -> u32 {
    u32::from(score as u16) << 16 | u32::from(volatility as u8) << 8 | square.slot() as u32
}

#[inline(always)]
fn unpack(name: u32) -> (Square, Evaluation) {
    let square = Square::from_slot(name as u8).expect("it was packed from a square");
    (square, Evaluation { score: (name >> 16) as i16, volatility: (name >> 8) as i8 })
}
