//! A game with its variations.

use super::{NamedGame, Problem, move_number};
use crate::game::{Game, Mark, Position, Square};

/// Node 0 is the start. A node comes after its parent, and its first child is the main line.
pub(crate) struct MoveTree {
    pub nodes: Vec<Node>,
}

pub(crate) struct Node {
    pub parent: usize,
    pub position: Position,
    children: Vec<(Square, usize)>,
}

impl MoveTree {
    pub const MAX_MOVES: usize = 5000;

    pub fn new(start: Position) -> Self {
        Self { nodes: vec![Node { parent: 0, position: start, children: Vec::new() }] }
    }

    pub fn of(named: &NamedGame) -> Result<Self, Problem> {
        let mut tree = Self::new(*named.game.start());
        for game in [&named.game].into_iter().chain(&named.variations) {
            game.moves().iter().try_fold(0, |node, &square| tree.add(node, square))?;
        }
        Ok(tree)
    }

    /// The node after `square` is played at `parent`, which is made if it is new.
    pub fn add(&mut self, parent: usize, square: Square) -> Result<usize, Problem> {
        let index = self.nodes.len();
        let missing =
            || Problem::Malformed("tree", "a move comes before the one that it follows".into());
        let node = self.nodes.get_mut(parent).ok_or_else(missing)?;
        if let Some(&(_, child)) = node.children.iter().find(|&&(own, _)| own == square) {
            return Ok(child);
        }
        if index > Self::MAX_MOVES {
            return Err(Problem::TooManyMoves);
        }
        let position = node.position.play(square)?;
        node.children.push((square, index));
        self.nodes.push(Node { parent, position, children: Vec::new() });
        Ok(index)
    }

    pub fn main_line(&self) -> Game {
        let mut game = Game::new(self.nodes[0].position);
        let mut node = 0;
        while let Some(&(square, child)) = self.nodes[node].children.first() {
            game.play(square).expect("the tree holds legal moves");
            node = child;
        }
        game
    }

    /// The moves as the words of PGN.
    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        self.write_from(0, false, &mut words);
        words
    }

    /// Writes all that follows `node`. A move of O needs its number unless it `follows_move`.
    fn write_from(&self, node: usize, follows_move: bool, words: &mut Vec<String>) {
        let Node { position, children, .. } = &self.nodes[node];
        let Some((&(square, main), others)) = children.split_first() else { return };
        if !follows_move || position.side_to_move() == Mark::X {
            words.push(move_number(position));
        }
        words.push(square.to_string());
        for &(square, child) in others {
            words.extend([format!("({}", move_number(position)), square.to_string()]);
            self.write_from(child, true, words);
            words.last_mut().into_iter().for_each(|word| word.push(')'));
        }
        self.write_from(main, others.is_empty(), words);
    }
}
