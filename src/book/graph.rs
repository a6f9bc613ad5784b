//! A book in memory, whose values are kept backed up as it changes.

use std::collections::{BTreeSet, HashMap, HashSet, hash_map};

use super::{Book, Bounds, Canonical, Edge, Entry, Key, MAX_POLLS, Outlook, format};
use crate::{
    eval::FormatError,
    game::{Position, Rules, Square},
};

#[derive(Debug, thiserror::Error)]
#[error("two proofs contradict each other, so a book is damaged")]
pub(crate) struct Contradiction;

pub(crate) struct Graph {
    rules: Rules,
    entries: HashMap<Key, Entry>,
    /// The positions whose entries have changed since they were last taken to be saved.
    changed: HashSet<Key>,
}

/// What a position tells the moves that lead to it.
#[derive(Clone, Copy)]
struct Summary {
    network: u16,
    score: i16,
    outlook: Outlook,
    bounds: Bounds,
    positions: u32,
}

impl Summary {
    fn of(entry: &Entry, ply: usize) -> Self {
        Self {
            network: entry.network,
            score: -entry.best().estimate() as i16,
            outlook: entry.outlook(ply),
            bounds: entry.bounds().for_opponent(),
            positions: entry.positions(),
        }
    }

    /// Passes it to an edge whose own estimates come from `network`. Only proofs hold for all.
    fn tell(self, edge: &mut Edge, network: u16) -> Result<(), Contradiction> {
        edge.bounds = edge.bounds.and(self.bounds).ok_or(Contradiction)?;
        // A position that was trimmed and is searched anew must first catch up with what it had told.
        if network == self.network && self.positions >= edge.positions {
            (edge.score, edge.outlook, edge.positions) = (self.score, self.outlook, self.positions);
        }
        Ok(())
    }
}

impl Graph {
    pub fn new(rules: Rules) -> Self {
        Self { rules, entries: HashMap::new(), changed: HashSet::new() }
    }

    pub fn of(book: &Book) -> Result<Self, FormatError> {
        Ok(Self { entries: book.0.entries()?, ..Self::new(book.rules()) })
    }

    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, key: Key) -> Option<&Entry> {
        self.entries.get(&key)
    }

    /// Adds a search of `position`. Of an earlier one, only the proofs stay.
    pub fn insert(&mut self, position: &Position, mut entry: Entry) -> Result<(), Contradiction> {
        let canonical = Canonical::of(position);
        if let Some(old) = self.get(canonical.key) {
            add_proofs(&mut entry, old)?;
        }
        for edge in &mut entry.edges {
            let after = position.after(canonical.original(edge.square));
            if let Some(child) = self.get(Canonical::of(&after).key) {
                Summary::of(child, after.ply()).tell(edge, entry.network)?;
            }
        }
        self.entries.insert(canonical.key, entry);
        self.changed.insert(canonical.key);
        self.back_up([canonical.key])
    }

    /// Adds what has been proven of the move `square`, in a position that is in the book.
    pub fn prove(
        &mut self,
        position: &Position,
        square: Square,
        bounds: Bounds,
    ) -> Result<(), Contradiction> {
        self.amend(position, square, |edge| {
            edge.bounds = edge.bounds.and(bounds).ok_or(Contradiction)?;
            Ok(())
        })
    }

    /// Adds the vote of a plain search for `square`, in a position that is in the book.
    pub fn vote(&mut self, position: &Position, square: Square) -> Result<(), Contradiction> {
        self.amend(position, square, |edge| {
            edge.votes = MAX_POLLS.min(edge.votes + 1);
            Ok(())
        })
    }

    fn amend(
        &mut self,
        position: &Position,
        square: Square,
        change: impl FnOnce(&mut Edge) -> Result<(), Contradiction>,
    ) -> Result<(), Contradiction> {
        let canonical = Canonical::of(position);
        let entry = self.entries.get_mut(&canonical.key);
        if let Some(edge) = entry.and_then(|entry| edge_of(entry, canonical.square(square))) {
            change(edge)?;
            self.changed.insert(canonical.key);
        }
        self.back_up([canonical.key])
    }

    /// Takes the values of these positions up every line that leads to them, the latest first.
    fn back_up(&mut self, keys: impl IntoIterator<Item = Key>) -> Result<(), Contradiction> {
        let mut due: BTreeSet<_> = keys.into_iter().map(|key| (key.ply(), key)).collect();
        while let Some((ply, key)) = due.pop_last() {
            let Some(summary) = self.get(key).map(|entry| Summary::of(entry, ply)) else {
                continue;
            };
            for (parent, square) in key.parents(self.rules) {
                let Some(entry) = self.entries.get_mut(&parent) else { continue };
                let network = entry.network;
                let Some(edge) = edge_of(entry, square) else { continue };
                let before = *edge;
                summary.tell(edge, network)?;
                if *edge != before {
                    self.changed.insert(parent);
                    due.insert((ply - 1, parent));
                }
            }
        }
        Ok(())
    }

    /// Adds all that `other` knows. Where both know a position, the search with `network` counts,
    /// or else the deeper, and the proofs of both.
    pub fn merge(&mut self, other: Self, network: u16) -> Result<(), Contradiction> {
        for (key, mut theirs) in other.entries {
            match self.entries.entry(key) {
                hash_map::Entry::Vacant(place) => drop(place.insert(theirs)),
                hash_map::Entry::Occupied(place) => {
                    let own = place.into_mut();
                    let depth = |own: &Entry| (own.network == network, own.effort, own.positions());
                    if depth(&theirs) > depth(own) {
                        std::mem::swap(own, &mut theirs);
                    }
                    add_proofs(own, &theirs)?;
                    add_estimates(own, &theirs);
                }
            }
        }
        self.back_up(self.entries.keys().copied().collect::<Vec<_>>())
    }

    pub(super) fn remove(&mut self, key: Key) {
        self.entries.remove(&key);
    }

    pub(super) fn sorted_entries(&self) -> Vec<(&Key, &Entry)> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_unstable_by_key(|(key, _)| *key);
        entries
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        format::write_book(self.rules, &self.sorted_entries())
    }

    pub fn forget_changes(&mut self) {
        self.changed = HashSet::new();
    }

    /// The bytes to add to the book for all that has changed since the last call, if anything has.
    pub fn take_changes(&mut self) -> Option<Vec<u8>> {
        let changed = std::mem::take(&mut self.changed);
        let entries: Vec<_> =
            changed.iter().filter_map(|key| self.entries.get_key_value(key)).collect();
        (!entries.is_empty()).then(|| format::write_changes(self.len(), &entries))
    }
}

fn edge_of(entry: &mut Entry, square: Square) -> Option<&mut Edge> {
    entry.edges.iter_mut().find(|edge| edge.square == square)
}

fn add_proofs(entry: &mut Entry, other: &Entry) -> Result<(), Contradiction> {
    for (own, theirs) in entry.edges.iter_mut().zip(&other.edges) {
        own.bounds = own.bounds.and(theirs.bounds).ok_or(Contradiction)?;
    }
    Ok(())
}

/// Takes the longer poll, and the scores that rest on more positions. Those would be backed up
/// again, but for positions that have been trimmed.
fn add_estimates(entry: &mut Entry, other: &Entry) {
    if entry.network != other.network {
        return;
    }
    let has_fewer_polls = entry.polls() < other.polls();
    for (own, theirs) in entry.edges.iter_mut().zip(&other.edges) {
        if theirs.positions > own.positions {
            (own.score, own.outlook, own.positions) =
                (theirs.score, theirs.outlook, theirs.positions);
        }
        if has_fewer_polls {
            own.votes = theirs.votes;
        }
    }
}
