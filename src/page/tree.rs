//! A game's tree as the page holds it: a list of moves, each after the node that it is played at.

use std::collections::HashSet;

use super::{request::Moves, square};
use crate::{
    game::{Game, Position},
    notation::Problem,
    records::{GameTree, Reason, Record},
};

/// The tree of `moves`, and its node for the start and for each of them. A node's first child
/// goes on with its line.
pub(super) fn build(start: Position, moves: &Moves) -> Result<(GameTree, Vec<usize>), Problem> {
    let mut main_line = Game::new(start);
    let mut is_main = vec![false; moves.len()];
    let mut tip = 0;
    for (place, &(parent, index)) in moves.iter().enumerate() {
        if parent == tip {
            main_line.play(square(index)?)?;
            is_main[place] = true;
            tip = place + 1;
        }
    }
    let mut tree = GameTree::new(main_line);
    let mut nodes = vec![0];
    for (&(parent, index), is_main) in moves.iter().zip(is_main) {
        let too_early =
            || Problem::Malformed("tree", "a move comes before the one that it follows".into());
        let parent = *nodes.get(parent).ok_or_else(too_early)?;
        nodes.push(if is_main { parent + 1 } else { tree.add(parent, square(index)?)? });
    }
    Ok((tree, nodes))
}

/// `origin` with the moves of `tree`. Whatever it said of a move that is still there is kept, and
/// its result too, unless the main line has changed.
pub(super) fn graft(mut origin: Record, mut tree: GameTree) -> Record {
    let start = tree.main_line().start();
    if origin.game().start().with_rules(start.rules()).as_ref() != Some(start) {
        origin = Record { players: origin.players, ..Record::default() };
    }
    let mut unvisited = vec![(0, 0)];
    let mut taken = HashSet::new();
    while let Some((old, new)) = unvisited.pop() {
        if let Some(annotation) = origin.tree.annotation(old) {
            tree.annotate(new).clone_from(annotation);
        }
        for (square, child) in tree.children(new) {
            let same =
                origin.tree.children(old).find(|&(own, twin)| own == square && taken.insert(twin));
            unvisited.extend(same.map(|(_, twin)| (twin, child)));
        }
    }

    let moves = origin.game().moves().iter().zip(tree.main_line().moves());
    let shared = moves.take_while(|(old, new)| old == new).count();
    // Other rules may give the last position another result, but cannot undo a resignation.
    let outcomes = [origin.game(), tree.main_line()].map(|game| game.position().outcome());
    if origin.game().moves() != tree.main_line().moves() || outcomes[0] != outcomes[1] {
        origin = origin.truncated(shared);
        origin.other_tags.remove("Termination");
        origin = Record {
            result: tree.main_line().position().outcome(),
            reason: Reason::Normal,
            detail: None,
            ..origin
        };
    }
    Record { tree, ..origin }
}
