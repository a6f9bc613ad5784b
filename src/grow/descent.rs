//! Choosing the next position to search, by playing a game through the book until it runs out.
//!
//! Each side takes a role for the game, and picks its moves at random as that role would. So a line
//! gets positions in proportion to how often it would be met, and strong play is covered deeply.

use std::collections::HashSet;

use fastrand::Rng;

use crate::{
    book::{Canonical, Edge, Entry, Graph, Key},
    game::{ByMark, Position},
    shard::Shard,
};

/// The fall in score that makes a good player *e* times less likely to play a move. Two searches
/// of one move differ by about this much.
const TEMPERATURE: f32 = 16.0;
/// The same for the book's owner and a move with no position under it. It shrinks as those grow.
const DOUBT: f32 = 14.0;
/// One game in this many begins with any move, so that every move of the root gets its value.
const ANY_FIRST_MOVE: u32 = 16;
/// Every shard searches the positions of this many plies. Those further on have one owner.
const TRUNK_PLIES: usize = 3;
/// After this many games that end in others' positions, a shard takes one of those.
const PATIENCE: usize = 256;

#[derive(Clone, Copy)]
enum Role {
    /// The book's owner. It tries each move as often as that may turn out to be the best.
    Owner,
    /// A good player with no book, who goes by what a search sees.
    Searcher,
    /// A good player with a book of its own.
    Rival,
}

impl Role {
    /// A move's score with Gumbel noise. The greatest of those is a sample from their softmax.
    fn appeal(self, edge: &Edge, rng: &mut Rng) -> f32 {
        let (score, spread) = match self {
            Self::Owner => (edge.estimate(), DOUBT / libm::powf(1.0 + edge.positions as f32, 0.2)),
            Self::Searcher => (edge.searched.into(), TEMPERATURE),
            Self::Rival => (edge.estimate(), TEMPERATURE),
        };
        score as f32 - spread * libm::logf(-libm::logf(rng.f32()))
    }
}

pub(super) enum Next {
    Search(Position),
    /// All that is wanted is being searched.
    Wait,
    /// Every move of the root is proven.
    Done,
}

/// The end of one game through the book.
struct Leaf {
    position: Position,
    key: Key,
    plies: usize,
    /// Whether the way led through a position that this shard has claimed.
    is_claimed: bool,
}

pub(super) struct Explorer {
    root: Position,
    network: u16,
    shard: Shard,
    rng: Rng,
    /// The positions that are being searched.
    pub busy: HashSet<Key>,
    /// Those of this shard that it has added. No other shard gets to the ones under them.
    claimed: HashSet<Key>,
}

impl Explorer {
    pub fn new(root: Position, network: u16, shard: Shard, rng: Rng) -> Self {
        Self { root, network, shard, rng, busy: HashSet::new(), claimed: HashSet::new() }
    }

    pub fn next(&mut self, graph: &Graph) -> Next {
        for attempt in 1..=PATIENCE {
            let Some(leaf) = self.descend(graph) else { return Next::Done };
            let is_open = leaf.is_claimed || leaf.plies < TRUNK_PLIES || attempt == PATIENCE;
            let is_own = self.shard.place_of(leaf.key.digest().into()).is_some();
            if (is_open || is_own) && self.busy.insert(leaf.key) {
                if !is_open {
                    self.claimed.insert(leaf.key);
                }
                return Next::Search(leaf.position);
            }
        }
        Next::Wait
    }

    /// Plays on to a position that the book lacks, or has from another network.
    fn descend(&mut self, graph: &Graph) -> Option<Leaf> {
        let roles = [Role::Owner, Role::Owner, Role::Searcher, Role::Rival];
        let roles = ByMark::from_fn(|_| roles[self.rng.u8(..4) as usize]);
        let mut position = self.root;
        let mut is_claimed = self.shard == Shard::WHOLE;
        let mut plies = 0;
        loop {
            let canonical @ Canonical { key, .. } = Canonical::of(&position);
            is_claimed |= self.claimed.contains(&key);
            let Some(entry) = graph.get(key).filter(|entry| entry.network == self.network) else {
                return (!position.is_over()).then_some(Leaf { position, key, plies, is_claimed });
            };
            let edge = self.pick(entry, roles[position.side_to_move()], plies == 0)?;
            position.make(canonical.original(edge.square));
            plies += 1;
        }
    }

    /// A move that is not proven, and that may matter to the value.
    fn pick<'a>(&mut self, entry: &'a Entry, role: Role, is_root: bool) -> Option<&'a Edge> {
        let secured = entry.bounds().lower;
        let is_open = |edge: &&Edge| {
            edge.bounds.value().is_none() && (is_root || edge.bounds.upper > secured)
        };
        let is_any = is_root && self.rng.u32(..ANY_FIRST_MOVE) == 0;
        let appeals = entry.edges.iter().filter(is_open).map(|edge| {
            (if is_any { self.rng.f32() } else { role.appeal(edge, &mut self.rng) }, edge)
        });
        appeals.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge)
    }
}
