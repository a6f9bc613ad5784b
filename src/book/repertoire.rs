//! One move for a side in each position that it is likely to meet.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use super::{Book, BookMove, Canonical, Edge, Key};
use crate::{
    game::{Game, Mark, Position, Square},
    records::{GameTree, Record},
};

/// Each reply makes a line as much less likely as giving up this many centipawns does.
const REPLY_COST: i32 = 20;
/// The most answers that one game's variations have room for.
const MOST_IN_A_GAME: usize = GameTree::MAX_MOVES / 2 - 1;

/// The side's move in the position at the end of `game`.
pub(crate) struct Answer {
    pub game: Game,
    pub choice: BookMove,
}

pub(crate) struct Repertoire<'a> {
    pub book: &'a Book,
    pub side: Mark,
    /// No line is longer, counted from the start.
    pub plies: usize,
    pub positions: usize,
}

impl Repertoire<'_> {
    /// The answers from `start` on, the likeliest first, in each mirror image that play can reach.
    pub fn answers(&self, start: &Position) -> Vec<Answer> {
        let mut seen: HashSet<Position> = HashSet::new();
        self.walk(start, |position| seen.insert(*position))
    }

    /// One image of each, as a game with variations, and whether that lacked room for some.
    pub fn record(&self, start: &Position) -> (Record, bool) {
        let mut seen: HashSet<Key> = HashSet::new();
        let answers = self.walk(start, |position| seen.insert(Canonical::of(position).key));
        let line = |answer: &Answer| {
            let mut game = answer.game.clone();
            game.play(answer.choice.square).expect("a book's moves are legal");
            game
        };
        let lines: Vec<Game> = answers.iter().take(MOST_IN_A_GAME).map(line).collect();
        let longer = |main: Game, line: &Game| {
            if line.moves().starts_with(main.moves()) { line.clone() } else { main }
        };
        let mut record = Record::from(lines.iter().fold(Game::new(*start), longer));
        for line in &lines {
            let tree = &mut record.tree;
            line.moves().iter().try_fold(0, |node, &square| {
                tree.child(node, square).or_else(|| tree.add(node, square).ok())
            });
        }
        record.other_tags.insert("Event".into(), format!("A repertoire for {}", self.side));
        (record, lines.len() < answers.len())
    }

    /// Each reply with its cost, which is low if it is good or if a search is likely to choose it.
    fn replies(&self, position: &Position) -> Vec<(Square, i32)> {
        let Some((_, entry)) = self.book.probe(position) else { return Vec::new() };
        let likelihood = entry.likelihood(position.ply());
        let cost = |edge: &Edge| {
            let surprise = -REPLY_COST as f32 * libm::logf(likelihood(edge));
            REPLY_COST + (entry.best().estimate() - edge.estimate()).min(surprise as i32)
        };
        self.book.edges(position).iter().map(|(square, edge)| (*square, cost(edge))).collect()
    }

    fn walk(&self, start: &Position, mut is_new: impl FnMut(&Position) -> bool) -> Vec<Answer> {
        let mut answers = Vec::new();
        let mut lines: BinaryHeap<Reverse<(i32, Vec<Square>)>> = [Reverse((0, vec![]))].into();
        while let Some(Reverse((cost, moves))) = lines.pop() {
            let mut game = Game::new(*start);
            moves.iter().for_each(|&square| game.play(square).expect("a book's moves are legal"));
            let position = *game.position();
            if answers.len() == self.positions || moves.len() >= self.plies || !is_new(&position) {
                continue;
            }
            let mut follow = |square, more: i32| {
                lines.push(Reverse((cost + more, [&moves[..], &[square]].concat())));
            };
            if position.side_to_move() != self.side {
                for (square, more) in self.replies(&position) {
                    follow(square, more);
                }
            } else if let Some((square, edge)) = self.book.playable(&position).first() {
                follow(*square, 0);
                answers.push(Answer { game, choice: self.book.describe(&position, *square, edge) });
            }
        }
        answers
    }
}
