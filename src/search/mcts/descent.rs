//! One MCTS thread's way down the tree and back: select, expand, back up.
//!
//! Visits are handed down in batches. A child gets as many as it has had so far, if its parent has
//! them to give, and shares them among its own children in the same way. The top of the tree is
//! then seldom touched, which saves most of the descent and keeps threads off each other's cache
//! lines.

use std::{ops::AddAssign, sync::MutexGuard};

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::{
    node::{Node, Proof},
    summary,
    tree::{Full, Reservation, Tree},
};
use crate::{
    eval::{Accumulator, centipawns, odds},
    game::{MAX_MOVES, Obvious, Position},
    search::{Task, Tuning, budget::NodeCounter, correction::CorrectionHistory},
};

/// The most visits that one descent from the root hands down.
const MAX_BATCH: u32 = 256;
/// Exploration when values come from single random games, and so are mostly noise.
const PLAYOUT_EXPLORATION: f32 = 2.0;
/// Such values also deserve batches that are this many times smaller.
const PLAYOUT_CAUTION: u32 = 16;

/// A number of paths from the root to a leaf, and their total length.
#[derive(Clone, Copy, Default)]
pub(super) struct Paths {
    count: u64,
    plies: u64,
}

impl Paths {
    pub fn mean_depth(self) -> u32 {
        (self.plies / self.count.max(1)).max(1) as u32
    }
}

impl AddAssign for Paths {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.plies += other.plies;
    }
}

pub(super) struct Worker<'a> {
    task: &'a Task<'a>,
    tree: &'a Tree,
    counter: NodeCounter<'a>,
    reservation: Reservation,
    accumulator: Accumulator,
    corrections: MutexGuard<'a, Box<CorrectionHistory>>,
    /// The source of random games, if they are what scores new nodes.
    playouts: Option<Rng>,
    paths: Paths,
}

impl<'a> Worker<'a> {
    pub fn new(
        task: &'a Task<'a>,
        tree: &'a Tree,
        corrections: MutexGuard<'a, Box<CorrectionHistory>>,
        playouts: bool,
        thread: usize,
    ) -> Self {
        let seed = task.seed ^ task.position.key() ^ task.budget.nodes() ^ (thread as u64) << 48;
        Self {
            task,
            tree,
            counter: task.budget.counter(),
            reservation: Reservation::default(),
            accumulator: task.evaluator.accumulate(&task.position),
            corrections,
            playouts: playouts.then(|| Rng::with_seed(seed)),
            paths: Paths::default(),
        }
    }

    /// Makes sure that the root has children, so that there is a move whatever the limits are.
    pub fn open_root(&mut self) {
        let root = self.tree.root();
        let position = &self.task.position;
        let children = self.tree.visit_children(root, position, &mut self.reservation);
        if children.is_ok_and(<[Node]>::is_empty) {
            let accumulator = self.accumulator.clone();
            let opened = self.expand(root, position, &accumulator);
            debug_assert!(opened.is_ok(), "the tree makes room for one thread before it starts");
        }
    }

    /// Makes one batch of visits. `None` if the budget is spent, the lines are proven or the
    /// tree needs to make room.
    pub fn grow(&mut self) -> Option<Paths> {
        self.counter.check();
        if self.counter.is_spent() || self.tree.is_full() {
            return None;
        }
        let position = &self.task.position;
        let children = self.tree.children(self.tree.root(), position);
        let candidates = summary::undecided(self.task, children)?;
        let total = children.iter().fold(0, |sum: u32, child| sum.saturating_add(child.visits()));
        let exploration = self.exploration(position, self.task.tuning.root_exploration());
        let mut child = self.select(candidates.iter().copied(), total, exploration)?;
        // Each line that is reported gets a fair share of the work, however poor its move.
        if self.task.lines > 1 {
            let starved = |child: &&Node| child.visits() < total / (2 * self.task.lines as u32);
            child = summary::ranked(self.task, children)
                .into_iter()
                .take(self.task.lines)
                .filter(|c| c.proof().is_none())
                .find(starved)
                .unwrap_or(child);
        }
        let accumulator = self.accumulator.clone();
        self.descend(child, position, &accumulator, MAX_BATCH, 1).ok()?;
        // Halving every count keeps their ratios, so a search may run for days.
        if total > 1 << 30 {
            children.iter().for_each(|child| child.set_visits(child.visits().div_ceil(2)));
        }
        Some(std::mem::take(&mut self.paths))
    }

    /// How strongly `position` favours its little-visited moves, at `percent` of the usual.
    #[inline]
    fn exploration(&self, position: &Position, percent: i32) -> f32 {
        if self.playouts.is_some() {
            return PLAYOUT_EXPLORATION;
        }
        let tuning = self.task.tuning;
        let closed = i32::from(81 - position.open_squares());
        let usual = tuning.exploration_base() + tuning.exploration_per_square() * closed;
        (usual * percent) as f32 / 1_000_000.0
    }

    /// The unproven child with the best mix of value and exploration (PUCT).
    #[inline]
    fn select<'n>(
        &self,
        children: impl Iterator<Item = &'n Node>,
        total: u32,
        exploration: f32,
    ) -> Option<&'n Node> {
        // The network's first value counts as a visit more than a random game's does.
        let trust = f32::from(self.playouts.is_none());
        let scale = exploration * (total as f32).sqrt();
        let mut best = None;
        let mut best_urgency = -1.0;
        for child in children {
            let urgency = child.value() + scale * child.prior() / (child.visits() as f32 + trust);
            let better = (urgency > best_urgency) & (child.proof_rank() == 0);
            best = std::hint::select_unpredictable(better, Some(child), best);
            best_urgency = std::hint::select_unpredictable(better, urgency, best_urgency);
        }
        best
    }

    /// Gives `node`, a child of `parent`, a batch of at most `limit` visits. Returns how many.
    fn descend(
        &mut self,
        node: &Node,
        parent: &Position,
        accumulator: &Accumulator,
        limit: u32,
        ply: u64,
    ) -> Result<u32, Full> {
        let mut visits = node.visits();
        let earned = if self.playouts.is_some() { visits / PLAYOUT_CAUTION } else { visits };
        let batch = earned.clamp(1, limit);
        // Counting the visits first steers other threads elsewhere in the meantime.
        node.set_visits(visits.saturating_add(batch));
        let mut position = *parent;
        position.make(node.square());
        let accumulator = self.task.evaluator.advance(accumulator, &position);

        let mut children = self.tree.visit_children(node, &position, &mut self.reservation)?;
        if children.is_empty() {
            children = self.expand(node, &position, &accumulator)?;
            // If it had children once, what its visits had taught it is forgotten with them.
            node.set_visits(2);
            self.paths += Paths { count: 1, plies: ply + 1 };
            let evaluation = node.value();
            self.back_up(node, children);
            if node.proof().is_none() && self.playouts.is_none() {
                let weight = self.task.tuning.evaluation_weight() as f32 / 100.0;
                node.set_value(node.value() + weight * (evaluation - node.value()));
            }
            return Ok(batch);
        }
        let end = visits.saturating_add(batch);
        let doubles = end.ilog2() > visits.ilog2();
        let exploration = self.exploration(&position, 100);
        while visits < end && !self.counter.is_spent() {
            let Some(child) = self.select(children.iter(), visits, exploration) else { break };
            visits += self.descend(child, &position, &accumulator, end - visits, ply + 1)?;
            if matches!(child.proof(), Some(Proof::Win(_))) {
                break;
            }
        }
        self.back_up(node, children);
        if doubles && node.proof().is_none() && self.playouts.is_none() {
            self.record_error(node, &position, &accumulator);
        }
        Ok(batch)
    }

    /// Notes how far the visits of `node` have taken it from its evaluation. Each doubling of them
    /// counts as a ply of depth.
    fn record_error(&mut self, node: &Node, position: &Position, accumulator: &Accumulator) {
        let eval = self.task.evaluator.evaluate(accumulator, position);
        let found = -centipawns(node.value().clamp(0.0, 1.0));
        let tuning = self.task.tuning;
        let error = found - self.corrections.apply(tuning, position, eval);
        let error = error.clamp(-tuning.max_mcts_error(), tuning.max_mcts_error());
        let weighted = error * tuning.mcts_error_weight() / 16;
        self.corrections.record(tuning, position, weighted, node.visits().ilog2() as i32);
    }

    /// Gives `node` a child for every move, each with a value, and priors that follow the values.
    fn expand(
        &mut self,
        node: &Node,
        position: &Position,
        accumulator: &Accumulator,
    ) -> Result<&'a [Node], Full> {
        let Self { task, tree, counter, reservation, corrections, playouts, .. } = self;
        if playouts.is_none() {
            task.evaluator.prefetch(position, position.legal_moves());
        }
        tree.attach(node, position.move_count(), reservation, |children| {
            let mut weights = ArrayVec::<f32, MAX_MOVES>::new();
            for (child, square) in children.iter().zip(position.legal_moves()) {
                counter.tick();
                let mut next = *position;
                next.make(square);
                let proof = proof_of_move_to(&next);
                let (value, weight) = match (proof, &mut *playouts) {
                    (Some(proof), _) => (proof.points(), 1e-20),
                    (None, Some(rng)) => (next.playout(rng).points(position.side_to_move()), 1.0),
                    (None, None) => {
                        let eval = task.evaluator.evaluate_child(accumulator, &next);
                        let score = -corrections.apply(task.tuning, &next, eval);
                        let odds = odds(score);
                        (odds / (1.0 + odds), prior_weight(task.tuning, score, &next))
                    }
                };
                child.reset(square, value, proof);
                weights.push(weight);
            }
            let share = weights.iter().sum::<f32>().recip();
            let least = task.tuning.least_prior() as f32 / 1000.0;
            for (child, weight) in children.iter().zip(weights) {
                child.set_prior(weight * share + least);
            }
        })
    }

    /// Recomputes `node` from its children: a proof if they make one, or else a blend of their
    /// best value and their mean.
    #[inline]
    fn back_up(&self, node: &Node, children: &[Node]) {
        let mut best = 0.0_f32;
        let mut sum = 0.0;
        let mut weight = 0.0;
        let mut best_proof = 0;
        let mut all_proven = true;
        for child in children {
            let value = child.value();
            let rank = child.proof_rank();
            let visits = std::hint::select_unpredictable(rank == 0, child.visits(), 0) as f32;
            best = if value > best { value } else { best };
            sum += value * visits;
            weight += visits;
            best_proof = best_proof.max(rank);
            all_proven &= rank != 0;
        }
        match Proof::from_rank(best_proof) {
            Some(proof) if all_proven || matches!(proof, Proof::Win(_)) => {
                node.prove(proof.before())
            }
            proof => {
                let minimax = self.task.tuning.minimax_weight() as f32 / 100.0;
                let minimax = if self.playouts.is_some() { 0.0 } else { minimax };
                let blend = minimax * best + (1.0 - minimax) * sum / weight;
                node.set_value(1.0 - blend.max(proof.map_or(0.0, Proof::points)));
            }
        }
    }
}

/// The weight among priors of a move that scores `score` and leads to `next`: a softmax of the
/// scores, less for a move whose many replies make it dear to search.
#[inline]
fn prior_weight(tuning: &Tuning, score: i32, next: &Position) -> f32 {
    let penalty = if next.forced_board().is_none() { tuning.free_move_prior_cost() } else { 0 };
    let odds = odds(score * tuning.prior_sharpness() / 16 - penalty);
    let per_reply = tuning.reply_prior_cost() as f32 / 100.0;
    odds * odds / (1.0 + per_reply * next.move_count() as f32)
}

/// What is obvious about the move that led to `position`.
#[inline]
fn proof_of_move_to(position: &Position) -> Option<Proof> {
    position.obvious_result().map(|result| match result {
        Obvious::MoverHasWon => Proof::Loss(1),
        Obvious::MoverHasLost => Proof::Win(1),
        Obvious::MoverWinsInOne => Proof::Loss(2),
        Obvious::Draw => Proof::Draw,
    })
}
