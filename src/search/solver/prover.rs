//! One thread's depth-first proof that an attacker can, or cannot, force a win.

use std::sync::{MutexGuard, OnceLock};

use arrayvec::ArrayVec;

use super::{
    forecast::{Forecaster, Lesson, Outlook},
    node::Node,
    team::{Inboxes, Member, SHARED_SQUARES},
};
use crate::{
    eval::Accumulator,
    game::{Board, MAX_MOVES, grid},
    search::{
        Table, Task, budget::NodeCounter, per_thread::PerThread, queue::Queue, table::WORD_LIMIT,
    },
};

/// The low bits of a word in the table. The rest hold the nodes that the answer took.
const NO: u64 = 1;
const YES: u64 = 2;
pub(super) const UNANSWERED: u64 = 3;
/// The word for a position that a thread is working on.
pub(super) const BUSY: u64 = 4 | UNANSWERED;
/// With fewer open squares, no proof is long enough to be worth looking ahead for.
const LOOKAHEAD_SQUARES: u8 = 20;
/// The nodes of the first try at a question. Each later one gets half as many again.
const FIRST_TRY: u64 = 1 << 14;
/// The nodes between two reports of progress.
const REPORT_INTERVAL: u64 = 1 << 18;

/// What is already known of whether the attacker wins.
pub(super) fn recall(table: &Table, node: &Node) -> Option<bool> {
    node.obvious_answer().or_else(|| stored_answer(table.get(node.key())))
}

pub(super) fn stored_answer(word: Option<u64>) -> Option<bool> {
    word.filter(|word| word & 3 != UNANSWERED).map(|word| word & 3 == YES)
}

/// The place in a queue of a move of this `cost`.
#[inline(always)]
pub(super) fn rank(cost: f32) -> i32 {
    (-256.0 * cost) as i32
}

/// Can the attacker force a win from `root`? All threads work on it until one has the answer.
pub(super) struct Question<'a> {
    pub task: &'a Task<'a>,
    pub table: &'a Table,
    pub root: Node,
    pub inboxes: Inboxes,
    pub answer: OnceLock<bool>,
}

pub(super) struct Prover<'a> {
    pub question: &'a Question<'a>,
    table: &'a Table,
    pub member: Member,
    pub forecaster: MutexGuard<'a, Box<Forecaster>>,
    pub counter: NodeCounter<'a>,
    /// The count of nodes at which this try ends.
    next_restart: u64,
    has_company: bool,
    report: &'a mut dyn FnMut(),
    next_report: u64,
}

/// Where a move leads, when the answer there is not obvious.
pub(super) struct Child {
    pub node: Node,
    key: u64,
    /// The score that its forecast started from, if it has had one.
    eval: Option<i32>,
    /// For the answer that is being looked for.
    pub outlook: Outlook,
}

pub(super) type Children = ArrayVec<Child, MAX_MOVES>;

impl<'a> Prover<'a> {
    pub fn new(
        question: &'a Question<'a>,
        thread: usize,
        forecasters: &'a PerThread<Forecaster>,
        report: &'a mut dyn FnMut(),
    ) -> Self {
        Self {
            question,
            table: question.table,
            member: Member::new(thread),
            forecaster: forecasters.of(thread),
            counter: question.task.budget.counter(),
            next_restart: 0,
            has_company: question.task.pool.size() > 1,
            report,
            next_report: REPORT_INTERVAL,
        }
    }

    /// Answers the question, unless the budget runs out or another thread is first.
    ///
    /// The first choices matter most, and are made when the forecasts know least. So it starts again
    /// from time to time, which costs little because the table keeps what has been proven.
    pub fn answer(mut self) {
        let Question { task, table, root, answer, .. } = self.question;
        let accumulator = task.evaluator.accumulate(&root.position);
        let mut nodes = FIRST_TRY;
        let mut found = recall(table, root);
        while found.is_none() && !self.is_over() {
            self.next_restart = self.counter.count() + nodes;
            nodes += nodes / 2;
            found = self.prove(root, &accumulator, 0.0);
        }
        if let Some(wins) = found {
            answer.get_or_init(|| wins);
        }
    }

    #[inline]
    fn is_over(&self) -> bool {
        self.counter.is_spent() || self.question.answer.get().is_some()
    }

    #[inline]
    pub fn stored_answer(&self, child: &Child) -> Option<bool> {
        stored_answer(self.table.get(child.key))
    }

    pub fn store(&self, node: &Node, word: u64) {
        self.table.insert(node.key(), word, |old| (old >> 2).min(1 << 28) as i32);
    }

    /// Whether the attacker wins from `node`, or `None` if this try is to end or the answer is no
    /// longer needed. The mover has the log-odds `hope` of getting the answer that it wants.
    #[inline(always)]
    fn prove(&mut self, node: &Node, accumulator: &Accumulator, hope: f32) -> Option<bool> {
        let before = self.counter.count();
        if before >= self.next_restart || self.is_over() {
            return None;
        }
        if before >= self.next_report {
            self.next_report = before + REPORT_INTERVAL;
            (self.report)();
        }
        if self.has_company && node.position.open_squares() >= SHARED_SQUARES {
            return self.settle_together(node, accumulator, hope);
        }
        self.settle(node, accumulator, hope)
    }

    /// Searches for the answer, and stores it.
    pub fn settle(&mut self, node: &Node, accumulator: &Accumulator, hope: f32) -> Option<bool> {
        let before = self.counter.count();
        let wins = self.has_good_move(node, accumulator, hope)? == node.is_attackers_turn();
        let work = (self.counter.count() - before).min(WORD_LIMIT / 4 - 1);
        self.store(node, work << 2 | if wins { YES } else { NO });
        Some(wins)
    }

    /// Whether some move gives the answer that the mover wants.
    #[inline(always)]
    fn has_good_move(&mut self, node: &Node, accumulator: &Accumulator, hope: f32) -> Option<bool> {
        let tuning = self.question.task.tuning;
        let wanted = node.is_attackers_turn();

        // 1. A move may settle it without a search.
        let mut children = Children::new();
        if self.list_children(node, hope, &mut children) {
            return Some(true);
        }

        // 2. So may the table, which arrives while the moves are ranked. If all of them are likely
        // to fail, their order hardly matters.
        let is_hopeless = hope * 100.0 < tuning.least_hope() as f32
            && i32::from(node.position.open_squares()) < tuning.ranked_squares();
        let is_ranked = children.len() > 1 && !is_hopeless;
        let evaluated = self.is_worth_evaluating(node).then_some(accumulator);
        let mut queue = Queue::default();
        for (index, child) in (0..).zip(&mut children) {
            let mut cost = 0.0;
            if is_ranked {
                self.foresee(child, evaluated, wanted);
                cost = child.outlook.cost(tuning.doubt_cost());
            }
            if self.stored_answer(child) == Some(wanted) {
                return Some(true);
            }
            queue.push(index, rank(cost));
        }
        if is_ranked && node.position.open_squares() >= LOOKAHEAD_SQUARES {
            self.rank_by_lookahead(&children, accumulator, wanted, &mut queue);
        }

        // 3. Search the cheapest first, and last those that other threads are busy with.
        let mut deferred = ArrayVec::<&Child, MAX_MOVES>::new();
        let mut is_first = true;
        while let Some((index, _)) = queue.pop() {
            let child = &children[index as usize];
            if !is_first && self.has_company && self.table.get(child.key) == Some(BUSY) {
                deferred.push(child);
            } else if self.prove_child(accumulator, child)? == wanted {
                return Some(true);
            }
            is_first = false;
        }
        for child in deferred {
            if self.prove_child(accumulator, child)? == wanted {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Fills `children`, unless a move obviously gives the mover its answer. Says whether one does.
    #[inline(always)]
    pub fn list_children(&mut self, node: &Node, hope: f32, children: &mut Children) -> bool {
        let outlook = Outlook { work: 0.0, odds: hope };
        for board in Board::each_of(node.position.playable_boards()) {
            for cell in grid::cells(node.position.safe_cells(board)) {
                self.counter.tick();
                // The move is made in place, for the reason that `Position::make` gives.
                children.push(Child { node: *node, key: 0, eval: None, outlook });
                let child = children.last_mut().expect("one has just been pushed");
                child.node.make(board.square(cell));
                match child.node.obvious_answer() {
                    Some(wins) if wins == node.is_attackers_turn() => return true,
                    Some(_) => drop(children.pop()),
                    None => {
                        child.key = child.node.key();
                        self.table.prefetch(child.key);
                    }
                }
            }
        }
        false
    }

    /// Gives `child` its outlook for the answer `wanted`.
    #[inline(always)]
    pub fn foresee(&self, child: &mut Child, parent: Option<&Accumulator>, wanted: bool) {
        let Task { evaluator, tuning, .. } = self.question.task;
        let eval = match parent {
            Some(accumulator) => evaluator.evaluate_child(accumulator, &child.node.position),
            None => 0,
        };
        child.eval = Some(eval);
        child.outlook = self.forecaster.forecast(tuning, &child.node, eval).of(wanted);
    }

    /// Whether the network is asked about the moves at `node`, which then needs an accumulator.
    #[inline(always)]
    fn is_worth_evaluating(&self, node: &Node) -> bool {
        i32::from(node.position.open_squares()) >= self.question.task.tuning.evaluated_squares()
    }

    #[inline(always)]
    fn prove_child(&mut self, parent: &Accumulator, child: &Child) -> Option<bool> {
        let Task { evaluator, tuning, .. } = self.question.task;
        let node = &child.node;
        let hope = -child.outlook.odds;
        if let Some(wins) = self.stored_answer(child) {
            return Some(wins);
        }
        let before = self.counter.count();
        let wins = match self.is_worth_evaluating(node) {
            true => self.prove(node, &evaluator.advance(parent, &node.position), hope)?,
            false => self.prove(node, parent, hope)?,
        };
        if let Some(eval) = child.eval {
            let nodes = self.counter.count() - before;
            let lesson = &Lesson { node: *node, eval, answer: wins, nodes };
            self.forecaster.record(tuning, lesson);
            if self.has_company {
                self.question.inboxes.tell(self.member.number, lesson);
            }
        }
        Some(wins)
    }
}
