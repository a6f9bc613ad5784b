//! A closer look at the moves that begin a long proof, where a poor choice is dear.
//!
//! It sketches the top of each proof: the cheapest move for the side that wants the answer, and
//! every move for the other. The forecasts at the edge then add up to a better one, which leaves
//! out what the table has already.

use arrayvec::ArrayVec;
use libm::{exp2f, log2f};

use super::{
    forecast::{Outlook, hundredths},
    prover::{Child, Children, Prover, rank},
};
use crate::{eval::Accumulator, game::MAX_MOVES, search::queue::Queue};

const PROVEN: Outlook = Outlook { work: 0.0, odds: 5.0 };
const REFUTED_ODDS: f32 = -8.0;
/// Below this, every move will probably have to be tried, in whatever order.
const HOPELESS_ODDS: f32 = -3.0;
/// Puts the moves that were looked at before all others.
const PRECEDENCE: f32 = 100.0;

/// What a sketch is after, and how far it goes.
#[derive(Clone, Copy)]
struct Sketch {
    wanted: bool,
    /// A position that should take less work than this is left as its forecast.
    edge: f32,
}

impl Prover<'_> {
    /// Fills `queue` anew, if even the cheapest of `children` should take long.
    #[inline(never)]
    pub fn rank_by_lookahead(
        &mut self,
        children: &Children,
        accumulator: &Accumulator,
        wanted: bool,
        queue: &mut Queue,
    ) {
        let tuning = self.question.task.tuning;
        let best = self.cheapest(children.iter().map(|child| child.outlook));
        if best.work < tuning.lookahead_work() as f32 || best.odds < HOPELESS_ODDS {
            return;
        }
        let edge = hundredths(tuning.sketch_edge()) + best.work / 2.0;
        let cutoff = best.cost(tuning.doubt_cost()) + hundredths(tuning.lookahead_margin());
        *queue = Queue::default();
        for (index, child) in (0..).zip(children) {
            let mut cost = child.outlook.cost(tuning.doubt_cost());
            if cost < cutoff {
                let outlook = self.sketch(child, accumulator, Sketch { wanted, edge });
                cost = outlook.cost(tuning.sketch_doubt_cost()) - PRECEDENCE;
            }
            queue.push(index, rank(cost));
        }
    }

    fn cheapest(&self, outlooks: impl Iterator<Item = Outlook>) -> Outlook {
        let cost = |outlook: &Outlook| outlook.cost(self.question.task.tuning.doubt_cost());
        outlooks.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("there is a move")
    }

    /// The outlook of `start`, from those of the positions after it.
    fn sketch(&mut self, start: &Child, parent: &Accumulator, sketch: Sketch) -> Outlook {
        let task = self.question.task;
        let Sketch { wanted, edge } = sketch;
        let refuted = Outlook { work: start.outlook.work + 2.0, odds: REFUTED_ODDS };
        let certain = |answer: bool| if answer == wanted { PROVEN } else { refuted };
        if let Some(answer) = self.stored_answer(start) {
            return certain(answer);
        }
        if start.outlook.work < edge || self.counter.is_spent() {
            return start.outlook;
        }

        let movers_answer = start.node.is_attackers_turn();
        let mut children = Children::new();
        if self.list_children(&start.node, 0.0, &mut children) {
            return certain(movers_answer);
        }
        if children.is_empty() {
            return certain(!movers_answer);
        }
        let accumulator = task.evaluator.advance(parent, &start.node.position);
        for child in &mut children {
            self.foresee(child, Some(&accumulator), wanted);
            if self.stored_answer(child) == Some(movers_answer) {
                return certain(movers_answer);
            }
        }

        // The edge rises with each ply, so that a sketch ends even where the forecasts do not fall.
        let sketch = Sketch { wanted, edge: edge + hundredths(task.tuning.sketch_rise()) };
        if movers_answer == wanted {
            self.sketch_any(&children, &accumulator, sketch)
        } else {
            self.sketch_all(&children, &accumulator, sketch)
        }
    }

    /// The outlook when one of `children` is enough.
    fn sketch_any(&mut self, children: &Children, parent: &Accumulator, sketch: Sketch) -> Outlook {
        let tuning = self.question.task.tuning;
        let best = self.cheapest(children.iter().map(|child| child.outlook));
        let cutoff = best.cost(tuning.doubt_cost()) + hundredths(tuning.sketch_margin());
        let mut sketched = ArrayVec::<Outlook, MAX_MOVES>::new();
        let mut odds = REFUTED_ODDS;
        for child in children {
            let mut outlook = child.outlook;
            if outlook.cost(tuning.doubt_cost()) <= cutoff {
                outlook = self.sketch(child, parent, sketch);
                sketched.push(outlook);
            }
            odds = odds.max(outlook.odds);
        }
        Outlook { work: self.cheapest(sketched.into_iter()).work, odds }
    }

    /// The outlook when all of `children` are needed.
    fn sketch_all(&mut self, children: &Children, parent: &Accumulator, sketch: Sketch) -> Outlook {
        let mut nodes = children.len() as f32;
        let mut doubt = 0.0;
        for child in children {
            let outlook = self.sketch(child, parent, sketch);
            nodes += exp2f(outlook.work);
            doubt += exp2f(-2.0 * outlook.odds);
        }
        // A soft minimum: several doubtful moves are worse than one.
        Outlook { work: log2f(nodes), odds: -log2f(doubt) / 2.0 }
    }
}
