//! Reading the tree: which moves lead, and what to report.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::{
    node::{Node, Proof},
    tree::Tree,
};
use crate::{
    eval::centipawns,
    game::{MAX_MOVES, Square},
    search::{Report, Score, Task},
};

type Nodes<'a> = ArrayVec<&'a Node, MAX_MOVES>;

/// How much a move deserves to be played: its value, less a margin that shrinks with visits.
fn lower_confidence_bound(task: &Task, node: &Node) -> f32 {
    match node.proof() {
        Some(Proof::Draw) => 0.5,
        Some(proof @ Proof::Win(_)) => f32::from(proof.rank()),
        Some(proof @ Proof::Loss(_)) => f32::from(proof.rank()) - 256.0,
        None => {
            let doubt = task.tuning.doubt() as f32 / 100.0;
            node.value() - doubt / (node.visits() as f32).sqrt()
        }
    }
}

fn allowed<'a>(task: &Task, children: &'a [Node]) -> impl Iterator<Item = &'a Node> {
    let all = task.moves.len() == children.len();
    children.iter().filter(move |child| all || task.moves.contains(&child.square()))
}

/// The root's children that the task allows, best first.
pub(super) fn ranked<'a>(task: &Task, children: &'a [Node]) -> Nodes<'a> {
    // Other threads change the nodes, and a sort needs keys that hold still.
    let mut keyed: ArrayVec<(f32, &Node), MAX_MOVES> =
        allowed(task, children).map(|c| (lower_confidence_bound(task, c), c)).collect();
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    keyed.into_iter().map(|(_, node)| node).collect()
}

/// The root's children that are still worth searching, or `None` once enough of them win.
pub(super) fn undecided<'a>(task: &Task, children: &'a [Node]) -> Option<Nodes<'a>> {
    let wins = allowed(task, children).filter(|child| matches!(child.proof(), Some(Proof::Win(_))));
    (wins.count() < task.lines)
        .then(|| allowed(task, children).filter(|c| c.proof().is_none()).collect())
}

/// How much of the usual time to spend: less, the more one move has drawn the visits.
pub(super) fn effort(task: &Task, tree: &Tree) -> f64 {
    if task.moves.len() == 1 {
        return 0.0;
    }
    let visits =
        || tree.children(tree.root(), &task.position).iter().map(|c| f64::from(c.visits()));
    let share = visits().fold(0.0, f64::max) / visits().sum::<f64>();
    f64::from(task.tuning.mcts_effort()) / 100.0 - share
}

pub(super) fn report(task: &Task, tree: &Tree, depth: u32) -> Report {
    let best = ranked(task, tree.children(tree.root(), &task.position));
    let is_open = best.iter().any(|node| node.proof().is_none());
    let chosen = best.into_iter().take(task.lines);
    let mut lines: Vec<_> = chosen.map(|node| (score(node), line(task, tree, node))).collect();
    // Several lines each get a share of the visits, so their own scores can rank them.
    lines.sort_by_key(|(score, _)| Reverse(score.centipawns()));
    // The first line speaks for the position, which is no draw while another move may win.
    if is_open && let Some((score @ Score::Draw, _)) = lines.first_mut() {
        *score = Score::Centipawns(0);
    }
    task.report(depth, lines.into_iter())
}

fn score(node: &Node) -> Score {
    match node.proof() {
        Some(Proof::Win(plies)) => Score::win_in(plies.into()),
        Some(Proof::Loss(plies)) => Score::loss_in(plies.into()),
        Some(Proof::Draw) => Score::Draw,
        None => Score::Centipawns(centipawns(node.value().clamp(0.0, 1.0))),
    }
}

/// The move of `node`, and then the best reply for as long as the tree has one.
fn line<'a>(task: &Task, tree: &'a Tree, mut node: &'a Node) -> Vec<Square> {
    let mut position = task.position;
    let mut line = Vec::new();
    loop {
        line.push(node.square());
        position = position.after(node.square());
        let replies = tree.children(node, &position).iter();
        match replies.max_by(|a, b| {
            lower_confidence_bound(task, a).total_cmp(&lower_confidence_bound(task, b))
        }) {
            Some(reply) => node = reply,
            None => return line.into_iter().chain(position.winning_move()).collect(),
        }
    }
}
