//! Choosing the next position to search, by playing a game through the book until it runs out.
//!
//! Each side takes a role for the game, and picks its moves at random as that role would. So a line
//! gets positions in proportion to how often it would be met, and strong play is covered deeply.

use std::collections::HashSet;

use fastrand::Rng;

use crate::{
    book::{
        Canonical, Edge, Entry, Graph, Key, MAX_POLLS,
        outlook::{points, temperature},
    },
    eval::MAX_EVAL,
    game::{ByMark, Position},
    shard::Shard,
};

/// The fall in score that makes a player with a book *e* times less likely to play a move.
const RIVAL_TEMPERATURE: f32 = 16.0;
/// The same for the analyst and a move with no position under it. It shrinks as those grow.
const DOUBT: f32 = 14.0;
/// What the owner's moves gain by being little tried, in temperatures. Only a line that has been
/// looked into shows its traps, so without this the first to be tried would stay the best.
const CURIOSITY: f32 = 3.0;
/// One game in this many is between players with books, and looks for the truth.
const ANALYSIS: u32 = 2;
/// One game in this many begins with any move, so that every move of the root gets its value.
const ANY_FIRST_MOVE: u32 = 16;
/// With so few open squares a search needs little help, and narrow lines would take all the effort.
const ENDGAME_SQUARES: u8 = 44;
/// So a game that gets that far is played again, up to this many times.
const REPLAYS: usize = 5;
/// Every shard searches the positions of this many plies. Those further on have one owner.
const TRUNK_PLIES: usize = 3;
/// After this many games that end in others' positions, a shard takes one of those.
const PATIENCE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Tries each move as often as that may turn out to be the best.
    Analyst,
    /// A good player with a book of its own.
    Rival,
    /// Plays from this book against a searcher, and looks for what that gets wrong.
    Owner,
    /// A good player with no book, who goes by what a search sees.
    Searcher,
}

impl Role {
    /// A move's score with Gumbel noise. The greatest of those is a sample from their softmax.
    fn appeal(self, entry: &Entry, edge: &Edge, ply: usize, rng: &mut Rng) -> f32 {
        let tries = 1.0 + edge.positions as f32;
        let temperature = temperature(ply);
        let (score, spread) = match self {
            Self::Analyst => (edge.estimate() as f32, DOUBT / libm::powf(tries, 0.2)),
            Self::Rival => (edge.estimate() as f32, RIVAL_TEMPERATURE),
            Self::Owner => {
                let novelty = (libm::logf(entry.positions() as f32) / tries).sqrt();
                let bonus = CURIOSITY * temperature * novelty;
                let is_sound = entry.sound().any(|sound| sound.square == edge.square);
                let hope = if is_sound { edge.hope() } else { edge.estimate() - MAX_EVAL };
                (hope as f32 + bonus, temperature / libm::powf(tries, 0.3))
            }
            Self::Searcher => (libm::logf(entry.likelihood(ply)(edge)), 1.0),
        };
        score - spread * libm::logf(-libm::logf(rng.f32()))
    }
}

/// The more that hangs on a choice, the more often it is polled.
fn lacks_polls(entry: &Entry) -> bool {
    let wanted = (1 + 2 * entry.positions().ilog2() as u8).min(MAX_POLLS);
    entry.edges.len() > 1 && entry.polls() < wanted
}

pub(super) enum Next {
    Search(Position),
    /// Ask what a player with no book does in a position that has had so many polls.
    Poll(Position, u8),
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
    /// Its polls, if the book has it and lacks only more of those.
    polls: Option<u8>,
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
            if leaf.position.open_squares() <= ENDGAME_SQUARES && attempt <= REPLAYS {
                continue;
            }
            if let Some(polls) = leaf.polls {
                self.busy.insert(leaf.key);
                return Next::Poll(leaf.position, polls);
            }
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

    /// Plays on to a position that the book lacks, has from another network, or should poll.
    fn descend(&mut self, graph: &Graph) -> Option<Leaf> {
        let roles = self.cast(graph);
        let mut position = self.root;
        let mut is_claimed = self.shard == Shard::WHOLE;
        let mut plies = 0;
        loop {
            let canonical @ Canonical { key, .. } = Canonical::of(&position);
            is_claimed |= self.claimed.contains(&key);
            let Some(entry) = graph.get(key).filter(|entry| entry.network == self.network) else {
                let leaf = Leaf { position, key, plies, is_claimed, polls: None };
                return (!position.is_over()).then_some(leaf);
            };
            let role = roles[position.side_to_move()];
            if role == Role::Searcher && lacks_polls(entry) && !self.busy.contains(&key) {
                let position = position.transformed(canonical.symmetry());
                return Some(Leaf { position, key, plies, is_claimed, polls: Some(entry.polls()) });
            }
            let edge = self.pick(entry, role, position.ply(), plies == 0)?;
            position.make(canonical.original(edge.square));
            plies += 1;
        }
    }

    /// The roles for one game. A side is the owner as often as it has points left to gain.
    fn cast(&mut self, graph: &Graph) -> ByMark<Role> {
        let root = graph.get(Canonical::of(&self.root).key);
        let Some(root) = root.filter(|_| self.rng.u32(..ANALYSIS) != 0) else {
            return ByMark::from_fn(|_| {
                if self.rng.u8(..3) == 0 { Role::Rival } else { Role::Analyst }
            });
        };
        let outlook = root.outlook(self.root.ply());
        let [mover, waiter] =
            [outlook.without, -outlook.with_book].map(|score| points(score.into()));
        let mover_owns = self.rng.f32() * (mover + waiter) < mover;
        let is_owner = |mark| (mark == self.root.side_to_move()) == mover_owns;
        ByMark::from_fn(|mark| if is_owner(mark) { Role::Owner } else { Role::Searcher })
    }

    /// A move that is not proven, and that may matter to the value.
    fn pick<'a>(
        &mut self,
        entry: &'a Entry,
        role: Role,
        ply: usize,
        is_root: bool,
    ) -> Option<&'a Edge> {
        let secured = entry.bounds().lower;
        let is_open = |edge: &&Edge| {
            edge.bounds.value().is_none() && (is_root || edge.bounds.upper > secured)
        };
        let is_any = is_root && self.rng.u32(..ANY_FIRST_MOVE) == 0;
        let appeals = entry.edges.iter().filter(is_open).map(|edge| {
            (
                if is_any { self.rng.f32() } else { role.appeal(entry, edge, ply, &mut self.rng) },
                edge,
            )
        });
        appeals.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge)
    }
}
