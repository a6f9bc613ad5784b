//! Finding the next part of a proof: a move whose answer is needed, and that leaves the book.

use std::cmp::Reverse;

use crate::{
    book::{Bounds, Canonical, Edge, Graph},
    game::{Mark, Position, Square},
    search::Value,
    shard::Shard,
};

/// A move's head start, in centipawns for each doubling of the positions under it. It keeps a proof
/// from hopping between moves that look equal.
const PERSISTENCE: i32 = 6;
/// The progress of a proof is estimated from this many plies.
const PROGRESS_PLIES: usize = 10;

/// Whether `attacker` can force a win. Two of these settle a value.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub graph: &'a Graph,
    pub attacker: Mark,
    /// The side that is expected to get its way, and so needs only one move in each position.
    pub favourite: Mark,
    pub shard: Shard,
}

/// The move `square`, in a position that is in the book.
pub(super) struct Part {
    pub position: Position,
    pub square: Square,
    /// Whether it must be split at once, as the shards share out only what lies further on.
    pub is_trunk: bool,
}

/// The answer that `bounds` give, if they are those of a move of `mover`.
pub(super) fn answer(attacker: Mark, mover: Mark, bounds: Bounds) -> Option<bool> {
    let own = if mover == attacker { bounds } else { bounds.for_opponent() };
    (own.lower == Value::Win || own.upper < Value::Win).then_some(own.lower == Value::Win)
}

/// What that answer says of a move of `mover`.
pub(super) fn bounds(attacker: Mark, mover: Mark, wins: bool) -> Bounds {
    let no_win = Bounds { lower: Value::Loss, upper: Value::Draw };
    let own = if wins { Bounds::exact(Value::Win) } else { no_win };
    if mover == attacker { own } else { own.for_opponent() }
}

impl Question<'_> {
    /// The moves of `position`, or `only` that one, or none if it is not in the book.
    fn moves(&self, position: &Position, only: Option<Square>) -> Vec<(Square, Edge)> {
        let canonical = Canonical::of(position);
        let edges = self.graph.get(canonical.key).into_iter().flat_map(|entry| &entry.edges);
        let wanted =
            edges.filter(|edge| only.is_none_or(|only| canonical.square(only) == edge.square));
        wanted.map(|edge| (canonical.original(edge.square), *edge)).collect()
    }

    /// The plies that every shard splits alike. The positions that follow each have one owner.
    fn trunk_plies(&self) -> usize {
        match self.shard.count() {
            1 => 0,
            2..=8 => 4,
            _ => 6,
        }
    }

    /// The most urgent part of this shard under `position`, which is `plies` from the root.
    ///
    /// Each side tries its best move first: that is the likeliest to settle the matter, and if it
    /// fails, the scores that come back from it soon turn the proof to another.
    pub fn next_part(
        &self,
        position: &Position,
        only: Option<Square>,
        plies: usize,
    ) -> Option<Part> {
        let mover = position.side_to_move();
        let mut moves = self.moves(position, only);
        moves.retain(|(_, edge)| answer(self.attacker, mover, edge.bounds).is_none());
        if plies < self.trunk_plies() {
            // Shards must agree, so they go by what no part changes.
            moves.sort_by_key(|(_, edge)| Reverse(edge.searched));
            moves.truncate(if mover == self.favourite { 1 } else { usize::MAX });
        } else {
            let head_start = |edge: &Edge| PERSISTENCE * (edge.positions | 1).ilog2() as i32;
            moves.sort_by_key(|(_, edge)| Reverse(i32::from(edge.score) + head_start(edge)));
        }
        moves.into_iter().find_map(|(square, _)| {
            let after = position.after(square);
            let key = Canonical::of(&after).key;
            if plies + 1 == self.trunk_plies() {
                self.shard.place_of(key.digest().into())?;
            }
            let is_trunk = plies + 1 < self.trunk_plies();
            match self.graph.get(key) {
                Some(_) => self.next_part(&after, None, plies + 1),
                None => Some(Part { position: *position, square, is_trunk }),
            }
        })
    }

    /// The share of the nearer answer's proof that is done, with each move of a position alike.
    pub fn progress(&self, root: &Position, only: Option<Square>) -> f32 {
        let [yes, no] = [true, false].map(|wins| self.share(root, only, wins, PROGRESS_PLIES));
        yes.max(no)
    }

    fn share(&self, position: &Position, only: Option<Square>, wins: bool, plies: usize) -> f32 {
        let mover = position.side_to_move();
        let moves = self.moves(position, only);
        let shares =
            moves.iter().map(|&(square, edge)| match answer(self.attacker, mover, edge.bounds) {
                Some(answer) => f32::from(answer == wins),
                None if plies == 0 => 0.0,
                None => self.share(&position.after(square), None, wins, plies - 1),
            });
        if (mover == self.attacker) == wins {
            shares.fold(0.0, f32::max)
        } else {
            shares.sum::<f32>() / moves.len().max(1) as f32
        }
    }
}
