//! The Pareto fronts of dominance pruning.

use std::hash::Hash;
use std::iter;

use super::buffer::Buffer;
use super::hash::hash_of;
use super::id_table::IdTable;
use super::meter::Meter;
use crate::report::stop_reason::StopReason;

/// A linked list of nodes for each hash of a key. Keys cannot be kept, since they may borrow.
pub(crate) struct Fronts {
    table: IdTable,
    hashes: Buffer<u64>,
    /// Each front's first node.
    heads: Buffer<u32>,
    /// The node after each node of a front.
    links: Buffer<u32>,
}

const END: u32 = u32::MAX;

impl Fronts {
    /// It must be [reset](Self::reset) before use.
    pub fn new(meter: &Meter) -> Self {
        let (hashes, heads, links) = (Buffer::new(meter), Buffer::new(meter), Buffer::new(meter));
        Self { table: IdTable::default(), hashes, heads, links }
    }

    pub fn reset(&mut self) -> Result<(), StopReason> {
        self.hashes.clear();
        self.heads.clear();
        self.links.clear();
        self.table.reset(self.hashes.meter())
    }

    /// The front of a key, which is made if there is none. It also makes room for one new node.
    #[inline]
    pub fn of(&mut self, key: &impl Hash) -> Result<usize, StopReason> {
        self.links.reserve(1)?;
        let hash = hash_of(key);
        let slot = hash_of(&hash);
        let mut vacancy = match self.table.find_in(&self.hashes, slot, &hash) {
            Ok(front) => return Ok(front as usize),
            Err(vacancy) => vacancy,
        };
        self.heads.reserve(1)?;
        self.hashes.reserve(1)?;
        if self.hashes.len() >= self.table.capacity {
            vacancy = self.table.grow(self.hashes.len(), |id| hash_of(&self.hashes[id]), slot)?;
        }
        self.table.insert(vacancy, slot, self.hashes.len());
        self.hashes.push_reserved(hash);
        self.heads.push_reserved(END);
        Ok(self.heads.len() - 1)
    }

    #[inline]
    pub fn nodes(&self, front: usize) -> impl Iterator<Item = u32> {
        let node = |id: u32| Some(id).filter(|&id| id != END);
        iter::successors(node(self.heads[front]), move |&id| node(self.links[id as usize]))
    }

    /// Takes the nodes that `leave` out of a front, and adds node `id`, for which there must be room.
    #[inline]
    pub fn replace(&mut self, front: usize, mut leave: impl FnMut(u32) -> bool, id: u32) {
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
