//! The nodes that have left the open list, and are next to be expanded.

use std::hash::Hash;

use super::successors::Successors;
use crate::problem::cost::Cost;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::search_space::SearchSpace;

pub(super) const MAX_NODES: usize = 32;

pub(super) struct Batch<S, C> {
    pub ids: [u32; MAX_NODES],
    pub len: usize,
    /// How many of the nodes have had their successors listed.
    pub listed: usize,
    pub priority: C,
    /// Whether more nodes may join once these are listed, and the least g among the successors.
    pub may_grow: bool,
    pub least_g: Option<C>,
    /// The highest priority so far, and the number of nodes up to which it is served in batches.
    pub plateau: (C, u32),
    pub successors: Successors<S, C>,
}

impl<S, C: Cost> Batch<S, C> {
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        let (priority, successors) = (C::zero(), Buffer::new(meter));
        Self {
            ids: [0; MAX_NODES],
            len: 0,
            listed: 0,
            priority,
            may_grow: false,
            least_g: None,
            plateau: (priority, 0),
            successors,
        }
    }

    /// Ends a batch of one node, which was expanded without listing its successors.
    #[inline]
    pub fn finish(&mut self) {
        debug_assert_eq!(self.len, 1);
        self.listed = 1;
    }

    pub fn clear(&mut self) {
        (self.len, self.listed, self.plateau) = (0, 0, (C::zero(), 0));
        self.successors.clear();
    }
}

/// A node to which the moves from `id` need not be followed, since none can be cheaper.
#[inline]
pub(super) fn came_from<S: Clone + Eq + Hash, C: Cost>(
    nodes: &SearchSpace<S, C>,
    id: u32,
    lists_all: bool,
) -> u32 {
    nodes.parent(id).filter(|_| !lists_all).unwrap_or(id)
}
