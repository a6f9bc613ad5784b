//! Reading the tree: which moves lead, and what to report.

use arrayvec::ArrayVec;

use super::{
    node::{Node, Proof},
    tree::Tree,
};
use crate::{
    eval::centipawns,
    game::{MAX_MOVES, Position, Square},
    search::{Report, Score, Task, tuning},
};

type Nodes<'a> = ArrayVec<&'a Node, MAX_MOVES>;

/// How much a move deserves to be played: its value, less a doubt that shrinks with visits.
fn merit(node: &Node) -> f32 {
    match node.proof() {
        Some(Proof::Draw) => 0.5,
        Some(proof @ Proof::Win(_)) => f32::from(proof.rank()),
        Some(proof @ Proof::Loss(_)) => f32::from(proof.rank()) - 256.0,
        None => node.value() - tuning::doubt() / (node.visits() as f32).sqrt(),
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
        allowed(task, children).map(|c| (merit(c), c)).collect();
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
    1.7 - visits().fold(0.0, f64::max) / visits().sum::<f64>()
}

pub(super) fn report(task: &Task, tree: &Tree, depth: u32) -> Report {
    let best = ranked(task, tree.children(tree.root(), &task.position));
    let is_open = best.iter().any(|node| node.proof().is_none());
    let lines = best.into_iter().take(task.lines).enumerate().map(|(rank, node)| {
        // The first line speaks for the position, which is no draw while another move may win.
        let is_premature = rank == 0 && is_open && node.proof() == Some(Proof::Draw);
        (
            if is_premature { Score::Centipawns(0) } else { score(node) },
            line(tree, node, task.position),
        )
    });
    task.report(depth, lines)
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
fn line<'a>(tree: &'a Tree, mut node: &'a Node, mut position: Position) -> Vec<Square> {
    let mut line = Vec::new();
    loop {
        line.push(node.square());
        position = position.after(node.square());
        match tree.children(node, &position).iter().max_by(|a, b| merit(a).total_cmp(&merit(b))) {
            Some(reply) => node = reply,
            None => return line.into_iter().chain(position.winning_move()).collect(),
        }
    }
}
