//! The moves of a game and of its variations, with what has been said of them.

use std::collections::BTreeMap;

use crate::{
    game::{Game, Position, Square},
    notation::Problem,
};

/// What has been said of one move, or of the start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Annotation {
    /// The comments that come before it, if it begins a variation.
    pub starting_comments: Vec<String>,
    /// PGN's numbers: 1 is `!`, and 2 is `?`.
    pub glyphs: Vec<u16>,
    pub comments: Vec<String>,
}

/// Node 0 is the start, and node *n* is the main line's *n*th move. The moves of variations have
/// the further numbers, each after its parent. So a game that is only its moves costs no more.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameTree {
    main_line: Game,
    /// The parent of each further node, and the position after its move.
    branches: Vec<(usize, Position)>,
    annotations: BTreeMap<usize, Annotation>,
}

impl GameTree {
    pub const MAX_MOVES: usize = 5000;

    pub const fn new(main_line: Game) -> Self {
        Self { main_line, branches: Vec::new(), annotations: BTreeMap::new() }
    }

    pub const fn main_line(&self) -> &Game {
        &self.main_line
    }

    /// The last node of the main line.
    pub fn end(&self) -> usize {
        self.main_line.moves().len()
    }

    /// The number of nodes, the start among them.
    pub fn len(&self) -> usize {
        self.end() + 1 + self.branches.len()
    }

    fn branch(&self, node: usize) -> Option<&(usize, Position)> {
        self.branches.get(node.checked_sub(self.end() + 1)?)
    }

    pub fn position(&self, node: usize) -> Position {
        match self.branch(node) {
            Some(&(_, position)) => position,
            None if node == self.end() => *self.main_line.position(),
            None => {
                let moves = self.main_line.moves()[..node].iter();
                moves.fold(*self.main_line.start(), |position, &square| position.after(square))
            }
        }
    }

    /// The node before `node`, and the start for the start.
    #[cfg(feature = "page")]
    pub fn parent(&self, node: usize) -> usize {
        self.branch(node).map_or(node.saturating_sub(1), |&(parent, _)| parent)
    }

    /// The moves that follow `node`, each with its own. The first goes on with its line.
    pub fn children(&self, node: usize) -> impl Iterator<Item = (Square, usize)> {
        let main = self.main_line.moves().get(node).map(|&square| (square, node + 1));
        let branches = self.branches.iter().zip(self.end() + 1..);
        let own = branches.filter(move |((parent, _), _)| *parent == node);
        main.into_iter()
            .chain(own.filter_map(|((_, after), child)| Some((after.last_move()?, child))))
    }

    /// The first child of `node` that has `square` for its move.
    #[cfg(feature = "cli")]
    pub fn child(&self, node: usize, square: Square) -> Option<usize> {
        self.children(node).find(|&(own, _)| own == square).map(|(_, child)| child)
    }

    /// Adds `square` as the last child of `parent`, and returns its node. No move can follow the
    /// main line's last, since it would be a part of that line.
    pub fn add(&mut self, parent: usize, square: Square) -> Result<usize, Problem> {
        if parent == self.end() || parent >= self.len() {
            return Err(Problem::Malformed("variation", "it takes the place of no move".into()));
        }
        if self.len() > Self::MAX_MOVES {
            return Err(Problem::TooManyMoves(Self::MAX_MOVES));
        }
        self.branches.push((parent, self.position(parent).play(square)?));
        Ok(self.len() - 1)
    }

    pub fn annotation(&self, node: usize) -> Option<&Annotation> {
        self.annotations.get(&node)
    }

    pub fn annotate(&mut self, node: usize) -> &mut Annotation {
        self.annotations.entry(node).or_default()
    }

    /// The first `plies` of the main line, with the variations that branch from those.
    #[cfg(feature = "cli")]
    pub fn truncated(&self, plies: usize) -> Self {
        let mut main_line = self.main_line.clone();
        main_line.truncate(plies);
        let mut tree = Self::new(main_line);
        let mut kept: BTreeMap<usize, usize> = (0..=tree.end()).map(|node| (node, node)).collect();
        for (&(parent, position), node) in self.branches.iter().zip(self.end() + 1..) {
            if let Some(&parent) = kept.get(&parent).filter(|&&parent| parent != tree.end()) {
                kept.insert(node, tree.len());
                tree.branches.push((parent, position));
            }
        }
        let annotations = self.annotations.iter();
        let moved = annotations.filter_map(|(node, own)| Some((*kept.get(node)?, own.clone())));
        Self { annotations: moved.collect(), ..tree }
    }
}
