//! Cutting a book down to a size, by leaving out the positions that matter least.

use std::{cmp::Reverse, collections::HashMap};

use super::{Entry, Graph, Key, format};
use crate::game::Square;

/// The chances of meeting a position, in a game where only one side has the book.
#[derive(Clone, Copy, Default)]
struct Reach {
    by_owner: f32,
    by_opponent: f32,
}

impl Reach {
    /// That of the position after `square`, by way of `entry` at `ply`.
    fn after(self, entry: &Entry, ply: usize, square: Square) -> Self {
        let playable = entry.playable();
        let is_played = playable.iter().any(|edge| edge.square == square);
        let chance = entry.edge(square).map_or(0.0, entry.likelihood(ply));
        Self {
            by_owner: self.by_opponent * chance,
            by_opponent: if is_played { self.by_owner / playable.len() as f32 } else { 0.0 },
        }
    }
}

impl Graph {
    /// Drops positions until the book has no more than `bytes`. What they backed up stays with the
    /// moves that led to them.
    pub fn trim(&mut self, bytes: usize) {
        let importance = self.importance();
        // The bits of a float that is not negative are in its order.
        let rank = |key: &Key| (importance[key].to_bits(), Reverse(key.ply()), *key);
        let entries = self.sorted_entries();
        let mut ranks: Vec<_> = entries.iter().map(|(key, _)| rank(key)).collect();
        ranks.sort_unstable();
        let dropped = ranks.partition_point(|least| {
            let kept = entries.iter().filter(|(key, _)| rank(key) >= *least);
            format::write_book(self.rules(), &kept.copied().collect::<Vec<_>>()).len() > bytes
        });
        ranks[..dropped].iter().for_each(|(.., key)| self.remove(*key));
    }

    /// For each position, the share of the book that lies under it, or else the chance that play
    /// from the book meets it, if that is more.
    fn importance(&self) -> HashMap<Key, f32> {
        let mut entries = self.sorted_entries();
        entries.sort_by_cached_key(|(key, _)| key.ply());
        let mut reaches: HashMap<Key, Reach> = HashMap::new();
        let mut importance = HashMap::new();
        for (&key, entry) in entries {
            let share = (entry.positions() as f32 / self.len() as f32).min(1.0);
            let mut parents = key.parents(self.rules());
            parents.sort_unstable();
            parents.dedup();
            let ways = parents.into_iter().filter_map(|(parent, square)| {
                Some(reaches.get(&parent)?.after(self.get(parent)?, parent.ply(), square))
            });
            let join = |a: Reach, b: Reach| Reach {
                by_owner: a.by_owner + b.by_owner,
                by_opponent: a.by_opponent + b.by_opponent,
            };
            let reach = ways.reduce(join).unwrap_or(Reach { by_owner: share, by_opponent: share });
            importance.insert(key, share.max(reach.by_owner).max(reach.by_opponent));
            reaches.insert(key, reach);
        }
        importance
    }
}
