//! A guess at the answer for a position, and at the work of proving it.
//!
//! The guess starts from the network's score and the size of the game that is left. Each proof then
//! corrects it, by a weight for each feature of the position, so it soon knows the game at hand.

use bytemuck::Zeroable;

use super::node::Node;
use crate::{
    eval::SCALE,
    game::{Board, Mark},
    search::Tuning,
};

const SLOTS: usize = 1 << 15;
/// One for each board, and four for the whole position.
const FEATURES: usize = 13;
/// With steps no larger than this, the features together never overshoot.
const MAX_RATE: f32 = 0.9 / FEATURES as f32;
/// A lead of more log-odds than this makes a proof no shorter.
const MAX_LEAD: f32 = 4.0;

/// Whether the attacker will turn out to win, and how soon that will be known.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(16))]
pub(super) struct Forecast {
    /// The base-2 logarithm of the nodes that a no takes, and of those that a yes does.
    work: [f32; 2],
    /// The log-odds of a yes.
    odds: f32,
}

/// What it takes to prove one answer, and how likely that is the true one.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The base-2 logarithm of the nodes.
    pub work: f32,
    /// The log-odds.
    pub odds: f32,
}

impl Outlook {
    /// How dear it is to try: the work, and `doubt_cost` hundredths for each log-odds against it.
    #[inline]
    pub fn cost(&self, doubt_cost: i32) -> f32 {
        let doubt = ((self.odds * self.odds + 2.0).sqrt() - self.odds) / 2.0;
        self.work + hundredths(doubt_cost) * doubt
    }
}

impl Forecast {
    #[inline]
    pub fn of(&self, answer: bool) -> Outlook {
        let odds = if answer { self.odds } else { -self.odds };
        Outlook { work: self.work[usize::from(answer)], odds }
    }

    fn chance_of_yes(&self) -> f32 {
        0.5 + 0.5 * self.odds / (1.0 + self.odds * self.odds).sqrt()
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.work[0] += other.work[0];
        self.work[1] += other.work[1];
        self.odds += other.odds;
    }
}

/// A proof that is finished, and what its forecast started from.
#[derive(Clone, Copy)]
pub(super) struct Lesson {
    pub node: Node,
    pub eval: i32,
    pub answer: bool,
    pub nodes: u64,
}

/// What each feature adds to a forecast.
#[derive(Zeroable)]
pub(super) struct Forecaster([Forecast; SLOTS]);

impl Forecaster {
    /// The forecast for `node`, which the network scores as `eval` for its mover.
    #[inline(always)]
    pub fn forecast(&self, tuning: &Tuning, node: &Node, eval: i32) -> Forecast {
        let mut forecast = first_guess(tuning, node, eval);
        for slot in slots(node) {
            forecast.add(&self.0[slot]);
        }
        forecast
    }

    /// Moves the forecasts of like positions towards how this one turned out.
    #[inline(always)]
    pub fn record(&mut self, tuning: &Tuning, lesson: &Lesson) {
        let &Lesson { ref node, eval, answer, nodes } = lesson;
        let expected = self.forecast(tuning, node, eval);
        let work = rough_log2(nodes.max(1) as f32);
        // Large proofs are few, so each teaches more.
        let weight = (1.0 + work * hundredths(tuning.large_proof_weight())) / 1000.0;
        let work_rate = (weight * tuning.work_rate() as f32).min(MAX_RATE);
        let odds_rate = weight * tuning.odds_rate() as f32;

        let mut step = Forecast::zeroed();
        step.work[usize::from(answer)] = work_rate * (work - expected.work[usize::from(answer)]);
        step.odds = odds_rate * (f32::from(answer) - expected.chance_of_yes());
        for slot in slots(node) {
            self.0[slot].add(&step);
        }
    }
}

/// The forecast before anything has been learned.
#[inline(always)]
fn first_guess(tuning: &Tuning, node: &Node, eval: i32) -> Forecast {
    let position = &node.position;
    let lead = if node.is_attackers_turn() { eval } else { -eval } as f32 / SCALE;
    let size = hundredths(tuning.square_cost()) * f32::from(position.open_squares())
        + hundredths(tuning.reply_cost()) * rough_log2(position.move_count() as f32);
    let ease = hundredths(tuning.lead_relief()) * lead.clamp(-MAX_LEAD, MAX_LEAD);
    let lines = hundredths(tuning.line_cost()) * f32::from(node.live_lines());
    // Where draws are common, a win needs more of a lead.
    let odds = if position.rules().counts_boards() { 1.3 * lead - 0.7 } else { 2.0 * lead - 2.5 };
    Forecast { work: [size + ease + lines, size - ease], odds }
}

/// Where the weights of the features of `node` are.
#[inline(always)]
fn slots(node: &Node) -> [usize; FEATURES] {
    let Node { position, attacker, .. } = node;
    let turn = (position.side_to_move() as u64) << 1 | *attacker as u64;
    let pack = |masks: &[u16]| masks.iter().fold(0, |key, &mask| key << 9 | u64::from(mask));
    let marks = |board| pack(&Mark::BOTH.map(|mark| position.cells(mark, board)));
    let won = position.won_boards(*attacker);

    let mut keys = [0; FEATURES];
    for board in Board::all() {
        let closed = pack(&[1, 0, won & board.bit()]);
        keys[board.index()] =
            std::hint::select_unpredictable(position.is_closed(board), closed, marks(board));
    }
    let lost = position.won_boards(!*attacker);
    let big_board = pack(&[won, lost, position.closed_boards(), node.winnable[*attacker]]);
    keys[9] = big_board;
    keys[10] = big_board << 9 | u64::from(position.playable_boards());
    keys[11] = position.forced_board().map_or(0, |board| marks(board) << 4 | board.index() as u64);
    keys[12] = pack(&[position.open_squares().into(), position.move_count() as u16]);

    let mut slots = [0; FEATURES];
    for (feature, (slot, key)) in (0..).zip(slots.iter_mut().zip(keys)) {
        let hash = (key << 6 | feature << 2 | turn).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        *slot = (hash >> (64 - SLOTS.ilog2())) as usize;
    }
    slots
}

#[inline(always)]
pub(super) fn hundredths(count: i32) -> f32 {
    count as f32 / 100.0
}

/// Exact at each power of two, and straight between them. It is the same on every machine.
#[inline(always)]
fn rough_log2(value: f32) -> f32 {
    value.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
