//! The search below the root: principal variation search with pruning and reductions.
//!
//! A move is evaluated first. It then goes through [`Thread::try_move`], then [`Thread::visit`],
//! where most nodes end, and then [`Thread::search`], which tries moves of its own in `moves.rs`.
//!
//! Two rules keep proofs sound. A move that is skipped counts as an estimate, so no node is lost
//! until every move has been refuted. And a node with as much depth as it has open squares is
//! *exhaustive*: nothing below it is pruned or reduced, so its zero is a draw.

use super::{
    Thread,
    blend::Blend,
    extensions,
    moves::NodeInfo,
    pruning::{self, LateMove, LateMovePruning},
    value::{self, Window},
};
use crate::{
    eval::{Accumulator, Evaluation, MAX_EVAL, VOLATILITY_ONE},
    game::{Board, Position, Square, grid},
};

/// A known proof is followed this deep on the principal variation, so that the line shows it.
const PROOF_DEPTH: i32 = 3;

/// A position on the current path.
pub(super) struct Node<'a> {
    pub position: &'a Position,
    pub accumulator: &'a Accumulator,
    pub ply: usize,
    pub eval: Eval,
}

/// What a position is worth before any search.
#[derive(Clone, Copy)]
pub(super) struct Eval {
    /// The network's score.
    pub raw: i32,
    /// That score, put right by the correction history.
    pub corrected: i32,
    /// How little it is to be trusted. See [`VOLATILITY_ONE`].
    pub volatility: i32,
}

impl Thread<'_> {
    /// The network's evaluation after `square`, for the mover there.
    #[inline(always)]
    pub(super) fn assess(&self, node: &Node, square: Square) -> Evaluation {
        self.task.evaluator.assess(node.accumulator, node.position, square)
    }

    /// The value of `square` to the mover at `node`. A `late` move must beat alpha in a cheap
    /// search to earn a full one.
    #[inline(always)]
    pub(super) fn try_move<const PV: bool>(
        &mut self,
        node: &Node,
        (square, evaluation): (Square, Evaluation),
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
            let mut value =
                -self.visit::<false>(node, &child, evaluation, depth - 1 - reduction, scout);
            if value > window.alpha && reduction > 0 {
                value = -self.visit_rarely::<false>(node, &child, evaluation, depth - 1, scout);
            }
            if !PV || value <= window.alpha {
                return value;
            }
        }
        -self.visit_rarely::<true>(node, &child, evaluation, depth - 1, -window)
    }

    /// [`Self::visit`], for calls that are too few to be worth a copy of it.
    #[inline(never)]
    fn visit_rarely<const PV: bool>(
        &mut self,
        parent: &Node,
        position: &Position,
        evaluation: Evaluation,
        depth: i32,
        window: Window,
    ) -> i32 {
        self.visit::<PV>(parent, position, evaluation, depth, window)
    }

    /// The value of `position`, a child of `parent`, to its own mover.
    #[inline(always)]
    fn visit<const PV: bool>(
        &mut self,
        parent: &Node,
        position: &Position,
        evaluation: Evaluation,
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
        // This is `loses_in_two`, with its mask kept for the extension.
        let safe = position.forced_board().map_or(grid::FULL, |board| position.safe_cells(board));
        if !PV && safe == 0 {
            return value::loss_in_two(ply);
        }
        let side = position.side_to_move();
        if !position.may_win(side) && window.alpha >= 0
            || !position.may_win(!side) && window.beta <= 0
        {
            return 0;
        }

        // 2. Extend sharp positions, and correct the evaluation.
        let extension = extensions::tactical(parent.position, position, safe);
        let depth = depth + extension * i32::from(depth > 0);
        self.table.prefetch_recent(position.key());
        if depth >= tuning.deep_table_depth() {
            self.table.prefetch_deep(position.key());
        }
        let eval = self.correct(position, evaluation.score.into(), evaluation.volatility.into());

        // 3. Quiescence: at the horizon, only an exchange of boards is played out.
        if depth <= 0 {
            let value = eval.corrected;
            let is_close = value < window.beta && value + tuning.quiescence_margin() > window.alpha;
            let is_quiet = !is_close || !position.can_capture();
            return if is_quiet { value } else { self.quiesce(parent, position, eval, window) };
        }

        // 4. Reverse futility pruning: an evaluation far above beta is enough.
        let depth = depth.min(position.open_squares().into());
        if !PV
            && pruning::is_allowed(position, depth, window.beta)
            && let Some(value) =
                pruning::reverse_futility(tuning, position, eval, window.beta, depth)
        {
            return value;
        }
        self.search::<PV>(parent, position, eval, depth, window)
    }

    /// The network's score of `position`, beside that score put right by what has been learned.
    #[inline(always)]
    pub(super) fn correct(&self, position: &Position, raw: i32, volatility: i32) -> Eval {
        let tuning = self.task.tuning;
        let trust =
            (tuning.uncorrected_squares() - i32::from(position.open_squares())).clamp(4, 32);
        let correction = (self.corrections.correction(tuning, position) * trust).div_euclid(32);
        let score = raw + self.tempo + correction;
        let stretch =
            (score * volatility * tuning.volatile_stretch()).div_euclid(64 * VOLATILITY_ONE);
        let volatility =
            volatility + tuning.capture_volatility() * i32::from(position.can_capture());
        Eval { raw, corrected: (score + stretch).clamp(-MAX_EVAL, MAX_EVAL), volatility }
    }

    /// The value of `position` when its evaluation alone is not enough.
    fn search<const PV: bool>(
        &mut self,
        parent: &Node,
        position: &Position,
        eval: Eval,
        mut depth: i32,
        window: Window,
    ) -> i32 {
        let tuning = self.task.tuning;
        let key = position.key();
        self.history.prefetch(position);
        let accumulator = &self.task.evaluator.advance(parent.accumulator, position);
        let node = Node { position, accumulator, ply: parent.ply + 1, eval };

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
        let estimate = entry.map_or(eval.corrected, |entry| entry.refine(eval.corrected));
        let may_prune = !PV && pruning::is_allowed(position, depth, window.beta);
        let unsearched = pruning::unsearched_depth(tuning, entry, window.beta, depth);
        let refined = Eval { corrected: estimate, ..eval };
        if may_prune
            && entry.is_some()
            && let Some(value) =
                pruning::reverse_futility(tuning, position, refined, window.beta, unsearched)
        {
            return value;
        }

        // 7. Try the moves.
        let info = NodeInfo {
            estimate,
            table_move: entry.and_then(|entry| entry.best),
            extension: entry.map_or(0, |entry| self.singular::<PV>(&node, entry, depth, window)),
            pruning: match may_prune {
                true => LateMovePruning::new(tuning, &node, estimate, window.alpha, depth),
                false => LateMovePruning::NONE,
            },
        };
        let blend = Blend::new(tuning, position, eval.corrected, depth);
        let Some(mut found) = self.try_moves::<PV>(&node, &info, depth, blend.unblend(window))
        else {
            // The budget has run out, and every caller sees that before it uses a value.
            return 0;
        };

        // 8. Update the correction history, unless the search was of one ply or a capture explains
        // the error. Store the result.
        let is_by_capture =
            found.bound.is_lower() && found.best.is_some_and(|best| position.is_capture(best));
        if depth > 1 && !is_by_capture {
            let error = found.refine(eval.corrected) - eval.corrected;
            self.corrections.record(tuning, position, error, depth);
        }
        found.value = blend.apply(found.value);
        if is_tabled || found.is_proof() {
            self.table.store(tuning, key, node.ply, found);
        }
        found.value
    }

    /// Tries the board-winning moves of a position that is worth at least `eval` as it stands, so
    /// that none is judged in the middle of an exchange.
    fn quiesce(&mut self, parent: &Node, position: &Position, eval: Eval, window: Window) -> i32 {
        let accumulator = &self.task.evaluator.advance(parent.accumulator, position);
        let node = Node { position, accumulator, ply: parent.ply + 1, eval };
        let mut best = eval.corrected;
        for board in Board::each_of(position.playable_boards()) {
            for cell in grid::cells(position.capturing_cells(position.side_to_move(), board)) {
                let evaluation = self.assess(&node, board.square(cell));
                let mut child = *position;
                child.make(board.square(cell));
                let window = Window { alpha: window.alpha.max(best), ..window };
                best = best.max(-self.visit_rarely::<false>(&node, &child, evaluation, 0, -window));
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
