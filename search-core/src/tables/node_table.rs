//! The states that a search has reached, each with the best known path to it.

use std::hash::Hash;
use std::iter;

use prefetch_index::prefetch_index;

use super::buffer::Buffer;
use super::packing::Packing;
use super::registry::{Index, Registry, Stored};
use super::roundings::Roundings;
use super::slots::Vacancy;
use super::successor::{Edge, NO_PARENT, Successor};
use crate::limits::Meter;
use crate::prelude::*;

const CLOSED: u32 = 1 << 31;
/// Up to this many nodes fit in the cache, where prefetching only costs time.
const CACHED_NODES: usize = 4096;
/// So few successors are not worth a pass of prefetching.
const FEW_SUCCESSORS: usize = 8;

#[derive(Clone, Copy)]
struct NodeInfo<C> {
    /// The parent's id, and in the top bit whether the state was expanded at this cost.
    parent: u32,
    g: C,
}

pub(crate) struct NodeTable<S, C> {
    pub registry: Registry<S>,
    infos: Buffer<NodeInfo<C>>,
    /// The rest of each node's g.
    roundings: Roundings<C>,
    /// Empty unless the search asks for them.
    pub notes: Buffer<Note<C>>,
    /// Successors that have been listed, and wait to be looked up.
    pub waiting: Buffer<Successor<S, Edge<C>>>,
}

pub(crate) type NodeTableOf<P> = NodeTable<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// What the searches that do not reopen nodes at once keep for each node.
#[derive(Clone, Copy)]
pub(crate) struct Note<C> {
    pub h: C,
    /// Whether it was expanded in this round, at any cost.
    pub was_expanded: bool,
}

impl<S: Clone + Eq + Hash, C: Cost> NodeTable<S, C> {
    /// It must be [reset](Self::reset) before use.
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        Self {
            registry: Registry::new(meter),
            infos: Buffer::new(meter),
            roundings: Roundings::new(meter),
            notes: Buffer::new(meter),
            waiting: Buffer::new(meter),
        }
    }

    pub fn reset(&mut self, ranks: Option<usize>, packing: Option<Packing<S>>) -> Result<()> {
        self.infos.clear();
        self.roundings.truncate(0);
        self.notes.clear();
        self.waiting.clear();
        self.registry.reset(ranks, packing)
    }

    /// How many nodes there are, which is also the id of the next.
    pub fn len(&self) -> u32 {
        self.infos.len() as u32
    }

    pub fn fits_in_cache(&self) -> bool {
        self.infos.len() < CACHED_NODES
    }

    #[inline(always)]
    pub fn state(&self, id: u32) -> Stored<'_, S> {
        self.registry.state(id as usize)
    }

    pub fn parent(&self, id: u32) -> Option<u32> {
        Some(self.infos[id as usize].parent & !CLOSED).filter(|&parent| parent != NO_PARENT)
    }

    /// The cost of the best known path to node `id`.
    pub fn g(&self, id: u32) -> Sum<C> {
        self.roundings.get(id as usize, self.infos[id as usize].g)
    }

    /// The exact cost of the path that ends with `edge`.
    #[inline(always)]
    pub fn g_along(&self, edge: Edge<C>) -> Sum<C> {
        if const { holds_float::<C>() }
            && let Some(g) = edge.parent().and_then(|id| self.g(id).plus(edge.cost))
        {
            return g;
        }
        Sum::exact(edge.rough_g)
    }

    pub fn is_closed(&self, id: u32) -> bool {
        self.infos[id as usize].parent & CLOSED != 0
    }

    pub fn close(&mut self, id: u32) {
        self.infos[id as usize].parent |= CLOSED;
    }

    pub fn reopen(&mut self, id: u32) {
        self.infos[id as usize].parent &= !CLOSED;
    }

    /// A quick test of whether a path that ends with `edge` may be cheaper than node `id`'s own.
    #[inline(always)]
    pub fn may_improve(&self, id: u32, edge: Edge<C>) -> bool {
        may_be_below(edge.rough_g, self.infos[id as usize].g)
    }

    /// Whether a path of cost `g` should replace node `id`'s own. Any gain is free to take while the
    /// node is open, but a gain that may be only rounding is not worth reopening it.
    #[inline(always)]
    pub fn improves(&self, id: u32, g: Sum<C>, via: Option<u32>) -> bool {
        g < self.g(id) && !(self.is_closed(id) && self.ties_with(id, g, via))
    }

    /// Whether rounding explains any difference between node `id`'s cost and `g`, the cost of a
    /// path whose last node is `via`. Moves that both paths share add the same error to both. So it
    /// walks back along the two paths until their errors could explain the difference, or they meet.
    pub fn ties_with(&self, id: u32, g: Sum<C>, via: Option<u32>) -> bool {
        let known = self.g(id);
        if const { !is_float::<C>() } {
            return g.ties(known);
        }
        let gap = g.gap_to(known).map_or(0.0, f64::abs);
        if gap > g.rounding.error_bound + known.rounding.error_bound {
            return false;
        }
        let mut ends = [via, Some(id)];
        loop {
            let sums = ends.map(|end| end.map_or(Sum::zero(), |id| self.g(id)));
            let passed = (g.rounding.error_bound - sums[0].rounding.error_bound)
                + (known.rounding.error_bound - sums[1].rounding.error_bound);
            if passed >= gap || ends[0] == ends[1] {
                return passed >= gap;
            }
            let later = usize::from((sums[0], ends[0]) < (sums[1], ends[1]));
            ends[later] = ends[later].and_then(|id| self.parent(id));
        }
    }

    /// As [`Registry::reserve`].
    #[inline(always)]
    pub fn reserve<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        vacancy: Vacancy,
        (key, state): (u64, &S),
    ) -> Result<Vacancy> {
        self.roundings.reserve()?;
        self.infos.reserve(1)?;
        self.registry.reserve(problem, vacancy, (key, state))
    }

    /// Adds the open node for which room was just [reserved](Self::reserve).
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, successor: Successor<S, Edge<C>>, g: Sum<C>) {
        self.roundings.push_reserved(g);
        self.infos.push_reserved(NodeInfo { parent: successor.edge.parent, g: g.value });
        self.registry.insert(vacancy, successor.key, self.registry.shrunk(successor.state));
        debug_assert_eq!(self.infos.len(), self.registry.len());
    }

    /// Gives node `id` a cheaper path, and opens it.
    pub fn reparent(&mut self, id: u32, edge: Edge<C>, g: Sum<C>) {
        debug_assert!(g < self.g(id));
        self.infos[id as usize] = NodeInfo { parent: edge.parent, g: g.value };
        self.roundings.set(id as usize, g);
    }

    /// The states from `id` back to its root.
    pub fn ancestry(&self, id: u32) -> impl Iterator<Item = Stored<'_, S>> {
        iter::successors(Some(id), |&id| self.parent(id)).map(|id| self.state(id))
    }

    pub fn prefetch_node(&self, id: usize) {
        prefetch_index(&self.infos[..], id);
        self.registry.prefetch_state(id);
    }

    /// Starts to fetch the nodes that the waiting successors will be compared with, if they are hashed.
    pub fn prefetch_matches(&self) {
        if let Some(table) = self.registry.table().filter(|_| self.waiting.len() > FEW_SUCCESSORS) {
            self.waiting.iter().for_each(|it| self.prefetch_node(table.guess(it.key)));
        }
    }

    /// Drops the waiting successors that improve nothing, if storage is dense. The pass has no branches,
    /// so its reads of memory overlap.
    pub fn drop_needless(&mut self, problem: &impl SearchProblem<State = S>) {
        if let (Index::Dense(table), Some(last)) =
            (&self.registry.index, self.infos.len().checked_sub(1))
        {
            let (id_at, infos) = (table.getter(), &self.infos[..]);
            self.waiting.retain_states(problem, 0, |it| {
                let id = id_at(it.key);
                (id > last) | may_be_below(it.edge.rough_g, infos[id.min(last)].g)
            });
        }
    }
}
