//! The arena that holds the tree, in a fixed amount of memory.
//!
//! The arena has two halves. New nodes go into the active one, and children found in the other are
//! copied over when they are visited. When the active half is full the two swap, which forgets
//! whatever has not been visited since the swap before. Neither a swap nor a new root moves a
//! single node, so both take no time. A node whose children are forgotten keeps its value until it
//! is next visited, and keeps its proof for good.

use std::{
    io,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use bytemuck::Zeroable;

use super::node::Node;
use crate::{
    game::{MAX_MOVES, Position},
    platform::Block,
};

/// A link is one more than the index of the first child, below two bits that count swaps.
const INDEX_BITS: u32 = 30;
/// Nodes that a thread reserves at a time, so that threads seldom meet on the cursor.
const RESERVATION: usize = 1024;

pub(super) struct Tree {
    nodes: Block<Node>,
    /// The swaps so far, modulo 4. Its low bit names the active half.
    epoch: u32,
    /// The nodes handed out from the active half.
    used: AtomicUsize,
    root: Node,
    root_position: Option<Position>,
}

/// A thread's share of the active half.
#[derive(Default)]
pub(super) struct Reservation(Range<usize>);

/// The active half has no room left.
pub(super) struct Full;

impl Tree {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let nodes = Block::zeroed((bytes / size_of::<Node>()).min((1 << INDEX_BITS) - 2))?;
        Ok(Self {
            nodes,
            epoch: 0,
            used: AtomicUsize::new(0),
            root: Node::zeroed(),
            root_position: None,
        })
    }

    pub fn clear(&mut self) {
        self.epoch = 0;
        self.root = Node::zeroed();
        self.root_position = None;
        *self.used.get_mut() = 0;
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// Keeps the subtree of `position` if it is within two plies of the old root.
    pub fn move_root(&mut self, position: &Position) {
        let root = Node::zeroed();
        match self.root_position.and_then(|old| self.find(&self.root, &old, position, 2)) {
            Some(node) => root.copy_from(node, self.live_link(node)),
            None => self.clear(),
        }
        self.root = root;
        self.root_position = Some(*position);
    }

    fn find<'a>(
        &'a self,
        node: &'a Node,
        at: &Position,
        wanted: &Position,
        plies: u32,
    ) -> Option<&'a Node> {
        if at.key() == wanted.key() {
            return Some(node);
        }
        let children = if plies == 0 { &[] } else { self.children(node, at) };
        children
            .iter()
            .find_map(|child| self.find(child, &at.after(child.square()), wanted, plies - 1))
    }

    fn half(&self) -> usize {
        self.nodes.len() / 2
    }

    pub fn is_full(&self) -> bool {
        self.used.load(Relaxed) > self.half()
    }

    /// Swaps the halves if the active one could not serve one more thread.
    pub fn make_room(&mut self) {
        if *self.used.get_mut() + RESERVATION > self.half() {
            self.epoch = (self.epoch + 1) % 4;
            *self.used.get_mut() = 0;
        }
    }

    /// The swaps since `link` was made. Copying drops dead links, so this never wraps.
    #[inline]
    fn age(&self, link: u32) -> u32 {
        self.epoch.wrapping_sub(link >> INDEX_BITS) % 4
    }

    /// The node's link, or 0 if its children have been forgotten.
    #[inline]
    fn live_link(&self, node: &Node) -> u32 {
        let link = node.link();
        if self.age(link) < 2 { link } else { 0 }
    }

    #[inline]
    fn follow(&self, link: u32, count: usize) -> &[Node] {
        let first = (link % (1 << INDEX_BITS)) as usize;
        if first == 0 { &[] } else { &self.nodes[first - 1..][..count] }
    }

    /// The children of `node`, whose position is `position`; none if it is a leaf.
    pub fn children(&self, node: &Node, position: &Position) -> &[Node] {
        self.follow(self.live_link(node), position.move_count())
    }

    /// Like [`Self::children`], but first moves them to the active half, where they may change.
    #[inline]
    pub fn visit_children(
        &self,
        node: &Node,
        position: &Position,
        reservation: &mut Reservation,
    ) -> Result<&[Node], Full> {
        let link = self.live_link(node);
        let old = self.follow(link, position.move_count());
        if old.is_empty() || self.age(link) == 0 {
            return Ok(old);
        }
        self.attach(node, old.len(), reservation, |new| {
            new.iter().zip(old).for_each(|(new, old)| new.copy_from(old, self.live_link(old)));
        })
    }

    /// Gives `node` the `count` children that `fill` sets up, unless another thread does so first.
    #[inline]
    pub fn attach(
        &self,
        node: &Node,
        count: usize,
        reservation: &mut Reservation,
        fill: impl FnOnce(&[Node]),
    ) -> Result<&[Node], Full> {
        let old = node.link();
        if old != 0 && self.age(old) == 0 {
            return Ok(self.follow(old, count));
        }
        if reservation.0.len() < count {
            const { assert!(RESERVATION >= MAX_MOVES) };
            let offset = self.used.fetch_add(RESERVATION, Relaxed);
            if offset + RESERVATION > self.half() {
                return Err(Full);
            }
            let start = self.epoch as usize % 2 * self.half() + offset;
            reservation.0 = start..start + RESERVATION;
        }
        let link = self.epoch << INDEX_BITS | (reservation.0.start + 1) as u32;
        reservation.0.start += count;
        fill(self.follow(link, count));
        Ok(self.follow(node.relink(old, link), count))
    }
}
