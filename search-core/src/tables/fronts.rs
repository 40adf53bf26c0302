//! Dominance pruning, as in the label-setting method for paths under resource limits (Desrochers and
//! Soumis, 1988).
//!
//! Each key has a Pareto front: its nodes that no other dominates at as low a cost. A path to a state
//! that the front dominates is dropped. Any other joins the front, and closes the nodes that it
//! dominates.

use std::hash::Hash;
use std::iter;

use super::buffer::Buffer;
use super::hash::hash_of;
use super::id_table::IdTable;
use super::node_table::{NodeTable, NodeTableOf};
use super::successor::NodeId;
use crate::limits::Meter;
use crate::prelude::*;

/// [`Dominance`] as function pointers, so that only the callers of `.prune_dominated()` compile it.
pub(crate) struct Pruning<P: SearchProblem> {
    /// False if a path to a state is dominated.
    pub admit: Admit<P, P::State, P::Cost>,
    /// Adds the node of the path that was last admitted to its front, and closes those that it dominates.
    pub join_front: fn(&P, &mut Fronts, &mut NodeTableOf<P>, NodeId),
}

type Admit<P, S, C> = fn(&P, &mut Fronts, &NodeTable<S, C>, &S, Sum<C>) -> Result<bool>;

impl<P: Dominance> Pruning<P> {
    pub fn new() -> Self {
        // A state that cannot be unpacked dominates nothing. The search stops when it is expanded.
        Self {
            admit: |problem, fronts, nodes, state, g| {
                fronts.last = fronts.of(&problem.key(state))?;
                let is_dominated = fronts.nodes(fronts.last).any(|id| {
                    nodes.g(id) <= g
                        && nodes.state(id).is_ok_and(|it| dominates(problem, &it, state))
                });
                Ok(!is_dominated)
            },
            join_front: |problem, fronts, nodes, id| {
                fronts.replace(fronts.last, id, |other| {
                    let is_dominated = nodes.g(id) <= nodes.g(other)
                        && matches!((nodes.state(id), nodes.state(other)), (Ok(a), Ok(b)) if dominates(problem, &a, &b));
                    if is_dominated {
                        nodes.close(other);
                    }
                    is_dominated
                });
            },
        }
    }
}

/// A linked list of nodes for each hash of a key. Keys cannot be kept, since they may borrow.
pub(crate) struct Fronts {
    table: IdTable,
    hashes: Buffer<u64>,
    /// Each front's first node.
    heads: Buffer<u32>,
    /// The node after each node of a front.
    links: Buffer<u32>,
    /// The front of the path that was last admitted.
    last: usize,
}

const END: u32 = u32::MAX;

impl Fronts {
    /// It must be [reset](Self::reset) before use.
    pub fn new(meter: &Meter) -> Self {
        let (hashes, heads, links) = (Buffer::new(meter), Buffer::new(meter), Buffer::new(meter));
        Self { table: IdTable::default(), hashes, heads, links, last: 0 }
    }

    pub fn reset(&mut self) -> Result<()> {
        self.hashes.clear();
        self.heads.clear();
        self.links.clear();
        self.table.reset(self.hashes.meter())
    }

    /// The front of a key, which is made if there is none. It also makes room for one new node.
    fn of(&mut self, key: &impl Hash) -> Result<usize> {
        self.links.reserve(1)?;
        let hash = hash_of(key);
        let slot = hash_of(&hash);
        if let Ok(front) = self.table.find_in(&self.hashes, slot, &hash) {
            return Ok(front as usize);
        }
        self.heads.reserve(1)?;
        self.hashes.reserve(1)?;
        self.table.append(slot, self.hashes.len(), &|id| hash_of(&self.hashes[id]))?;
        self.hashes.push_reserved(hash);
        self.heads.push_reserved(END);
        Ok(self.heads.len() - 1)
    }

    #[inline]
    fn nodes(&self, front: usize) -> impl Iterator<Item = u32> {
        let node = |id: u32| Some(id).filter(|&id| id != END);
        iter::successors(node(self.heads[front]), move |&id| node(self.links[id as usize]))
    }

    /// Takes the nodes that `leave` out of a front, and adds node `id`, for which there must be room.
    fn replace(&mut self, front: usize, id: u32, mut leave: impl FnMut(u32) -> bool) {
        if id as usize == self.links.len() {
            self.links.push_reserved(END);
        }
        let (mut last, mut next) = (id, std::mem::replace(&mut self.heads[front], id));
        // The node's own link is overwritten first, but may be needed to pass it in the old list.
        let own_link = self.links[id as usize];
        while next != END {
            let node = next;
            next = if node == id { own_link } else { self.links[node as usize] };
            if node != id && !leave(node) {
                (self.links[last as usize], last) = (node, node);
            }
        }
        self.links[last as usize] = END;
    }
}
