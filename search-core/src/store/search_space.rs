//! The search space: the states that a search has reached, each with the best known path to it.

use std::hash::Hash;
use std::iter;

use prefetch_index::prefetch_index;

use super::buffer::Buffer;
use super::domain::Domain;
use super::id_table::Vacancy;
use super::meter::Meter;
use super::registry::{Index, Registry, Stored};
use super::roundings::Roundings;
use super::successor::{Edge, NO_PARENT, Successor};
use crate::problem::cost::{Cost, holds_float};
use crate::problem::sum::{Sum, may_be_below};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;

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

pub(crate) struct SearchSpace<S, C> {
    pub registry: Registry<S>,
    infos: Buffer<NodeInfo<C>>,
    /// The rest of each node's g.
    roundings: Roundings<C>,
}

impl<S: Clone + Eq + Hash, C: Cost> SearchSpace<S, C> {
    /// It must be [reset](Self::reset) before use.
    #[inline]
    pub fn new(meter: &Meter) -> Self {
        let (infos, roundings) = (Buffer::new(meter), Roundings::new(meter));
        Self { registry: Registry::new(meter), infos, roundings }
    }

    pub fn reset<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
    ) -> Result<(), StopReason> {
        self.infos.clear();
        self.roundings.truncate(0);
        self.registry.reset(domain)
    }

    /// How many nodes there are, which is also the id of the next.
    #[inline]
    pub fn len(&self) -> u32 {
        self.infos.len() as u32
    }

    #[inline]
    pub fn fits_in_cache(&self) -> bool {
        self.infos.len() < CACHED_NODES
    }

    #[inline(always)]
    pub fn state(&self, id: u32) -> Stored<'_, S> {
        self.registry.state(id as usize)
    }

    #[inline]
    pub fn parent(&self, id: u32) -> Option<u32> {
        Some(self.infos[id as usize].parent & !CLOSED).filter(|&parent| parent != NO_PARENT)
    }

    /// The cost of the best known path to node `id`.
    #[inline]
    pub fn g(&self, id: u32) -> Sum<C> {
        self.roundings.get(id as usize, self.infos[id as usize].g)
    }

    /// The exact cost of the path that ends with `edge`.
    #[inline]
    pub fn g_along(&self, edge: Edge<C>) -> Sum<C> {
        let parent = edge.parent().filter(|_| holds_float::<C>());
        parent.and_then(|id| self.g(id).plus(edge.cost)).unwrap_or(Sum::exact(edge.rough_g))
    }

    #[inline]
    pub fn is_closed(&self, id: u32) -> bool {
        self.infos[id as usize].parent & CLOSED != 0
    }

    #[inline]
    pub fn close(&mut self, id: u32) {
        self.infos[id as usize].parent |= CLOSED;
    }

    pub fn reopen(&mut self, id: u32) {
        self.infos[id as usize].parent &= !CLOSED;
    }

    /// The exact cost of a second path to node `id`, if it should replace the first. Any gain is
    /// free to take while the node is open, but one within rounding is not worth reopening it.
    #[inline(always)]
    pub fn improvement(&self, id: u32, edge: Edge<C>) -> Option<Sum<C>> {
        if !may_be_below(edge.rough_g, self.infos[id as usize].g) {
            return None;
        }
        let g = self.g_along(edge);
        (g < self.g(id) && !(self.is_closed(id) && self.is_noise(id, edge))).then_some(g)
    }

    #[inline(never)]
    fn is_noise(&self, id: u32, edge: Edge<C>) -> bool {
        self.ties_with(id, self.g_along(edge), edge.parent())
    }

    /// Whether rounding explains any difference between node `id`'s cost and `g`, the cost of a
    /// path whose last node is `via`. The moves that both paths share explain nothing, so it walks
    /// back along both until it has passed enough possible error, or they meet.
    pub fn ties_with(&self, id: u32, g: Sum<C>, via: Option<u32>) -> bool {
        let known = self.g(id);
        let Some(gap) = g.gap_to(known).map(f64::abs) else {
            return g.ties(known);
        };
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
        domain: Domain<'_, P>,
        vacancy: Vacancy,
        (key, state): (u64, &S),
    ) -> Result<Vacancy, StopReason> {
        self.roundings.reserve()?;
        self.infos.reserve(1)?;
        self.registry.reserve(domain, vacancy, (key, state))
    }

    /// Adds the open node for which room was just [reserved](Self::reserve).
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, successor: Successor<S, Edge<C>>, g: Sum<C>) {
        self.roundings.push_reserved(g);
        self.infos.push_reserved(NodeInfo { parent: successor.edge.parent, g: g.value });
        self.registry.insert(vacancy, successor.key, self.registry.shrunk(successor.state));
        debug_assert_eq!(self.infos.len(), self.registry.len());
    }

    /// Adds an open node for a state that a look-up has just missed, and returns its id.
    #[inline]
    pub fn add<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        vacancy: Vacancy,
        successor: Successor<S, Edge<C>>,
    ) -> Result<u32, StopReason> {
        let (vacancy, g) = (
            self.reserve(domain, vacancy, (successor.key, &successor.state))?,
            self.g_along(successor.edge),
        );
        self.insert(vacancy, successor, g);
        Ok(self.len() - 1)
    }

    /// Gives node `id` a cheaper path. It stays closed if it is.
    #[inline]
    pub fn reparent(&mut self, id: u32, edge: Edge<C>, g: Sum<C>) {
        debug_assert!(g < self.g(id));
        let info = &mut self.infos[id as usize];
        *info = NodeInfo { parent: edge.parent | info.parent & CLOSED, g: g.value };
        self.roundings.set(id as usize, g);
    }

    /// The states from `id` back to its root.
    pub fn ancestry(&self, id: u32) -> impl Iterator<Item = Stored<'_, S>> {
        iter::successors(Some(id), |&id| self.parent(id)).map(|id| self.state(id))
    }

    #[inline]
    pub fn prefetch_node(&self, id: usize) {
        prefetch_index(&self.infos[..], id);
        self.registry.prefetch_state(id);
    }

    /// Speeds up the look-ups of `successors`, in a pass without branches whose reads of memory
    /// overlap. With hashing it fetches the nodes that they will be compared with. With dense
    /// storage it drops those that improve nothing.
    #[inline(always)]
    pub fn prefilter<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        successors: &mut Buffer<Successor<S, Edge<C>>>,
    ) {
        match (&self.registry.index, self.infos.len().checked_sub(1)) {
            (Index::Dense(table), Some(last)) => {
                let (id_at, infos) = (table.getter(), &self.infos[..]);
                successors.retain_states(problem, 0, |it| {
                    let id = id_at(it.key);
                    (id > last) | may_be_below(it.edge.rough_g, infos[id.min(last)].g)
                });
            }
            _ if successors.len() > FEW_SUCCESSORS && !self.fits_in_cache() => {
                let Some(table) = self.registry.table() else { return };
                successors.iter().for_each(|it| self.prefetch_node(table.guess(it.key)));
            }
            _ => {}
        }
    }
}
