//! Batches of nodes, which speed up a large best-first search.
//!
//! Such a search would wait for memory at every look-up, so it lists successors first and prefetches
//! their slots. A* goes further: it lists those of all the nodes in a batch that ties for the best
//! priority. Where few costs tie, Dijkstra's algorithm adds each next node that is cheaper than all
//! the successors listed, since none of them can come before it. In any other search a batch is one node.

use std::hash::Hash;

use super::astar::BestFirst;
use super::batch::{Batch, MAX_NODES, came_from};
use super::order::Order;
use super::successors::list;
use crate::engine::context::Context;
use crate::engine::evaluator::Heuristic;
use crate::problem::cost::{Cost, lower};
use crate::problem::direction::Direction;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::domain::Domain;
use crate::store::queue_entry::Entry;

/// A search with fewer nodes than this gains nothing from batches.
const BATCHES_START: u32 = 8192;
/// Among nodes with equal f, A* normally goes depth first and reaches the goal early. Batching
/// spoils that, so it is turned off once one f value has made the search this many times larger.
const BATCHES_GROWTH: u32 = 8;

impl<S: Clone + Eq + Hash, C: Cost> BestFirst<S, C> {
    /// The open node that is next to be expanded, and its priority.
    #[inline(always)]
    pub(super) fn best_open<O: Order<S, C>>(&mut self) -> Option<(u32, C)> {
        if self.batch.listed < self.batch.len {
            return Some((self.batch.ids[self.batch.listed], self.batch.priority));
        }
        debug_assert!(self.batch.successors.is_empty());
        let best = self.pop()?;
        let batch = &mut self.batch;
        (batch.ids[0], batch.priority, batch.len, batch.listed) = (best.id, best.priority, 1, 0);
        batch.may_grow = false;
        if O::IS_LOWER_BOUND && !self.nodes.fits_in_cache() {
            self.add_ties(best);
            let is_blind = || best.priority == self.nodes.g(best.id).value;
            (self.batch.may_grow, self.batch.least_g) = (self.batch.len == 1 && is_blind(), None);
        }
        Some((best.id, best.priority))
    }

    #[inline]
    fn add_ties(&mut self, best: Entry<C>) {
        let size = self.nodes.len();
        if best.priority > self.batch.plateau.0 {
            let end = if size < BATCHES_START { 0 } else { size.saturating_mul(BATCHES_GROWTH) };
            self.batch.plateau = (best.priority, end);
        }
        while size < self.batch.plateau.1
            && self.batch.len < MAX_NODES
            && let Some(id) = self.open.pop_equal(best)
        {
            self.prefetch_upcoming();
            if !self.nodes.is_closed(id) {
                self.batch.ids[self.batch.len] = id;
                self.batch.len += 1;
                self.nodes.prefetch_node(came_from(&self.nodes, id, false) as usize);
            }
        }
    }

    #[inline]
    pub(super) fn prefetch_upcoming(&self) {
        if let Some(soon) = self.open.upcoming(4) {
            self.nodes.prefetch_node(soon as usize);
        }
    }

    /// Expands the rest of the batch, but stops short of a goal.
    #[inline]
    pub(super) fn expand_batch<P, D: Direction<P>, O: Order<S, C>>(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut impl Heuristic<S, C>,
        order: &mut O,
    ) -> Result<(), StopReason>
    where
        P: SearchProblem<State = S, Cost = C>,
    {
        self.list_batch::<P, D>(context, O::SEES_ALL_EDGES)?;
        self.relax_if_listed(context.domain, heuristic, order)
    }

    /// Closes the [best open](Self::best_open) node without listing its successors.
    pub(super) fn skip<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        heuristic: &mut impl Heuristic<S, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        self.nodes.close(self.batch.ids[self.batch.listed]);
        self.batch.listed += 1;
        self.relax_if_listed(domain, heuristic, order)
    }

    /// It depends on no heuristic or order, so all searches of a problem share one copy.
    #[inline(never)]
    fn list_batch<P: SearchProblem<State = S, Cost = C>, D: Direction<P>>(
        &mut self,
        context: &mut Context<'_, P>,
        lists_all: bool,
    ) -> Result<(), StopReason> {
        let mut id = self.batch.ids[self.batch.listed];
        loop {
            let Self { nodes, batch, evaluator, .. } = self;
            let (ids, first) = ([id, came_from(nodes, id, lists_all)], batch.successors.len());
            list::<P, D>(context, nodes, ids, evaluator, &mut batch.successors)?;
            nodes.close(id);
            batch.listed += 1;
            if batch.may_grow && batch.listed == batch.len {
                self.add_next(first);
            }
            let Self { nodes, batch, .. } = self;
            id = batch.ids[batch.listed % MAX_NODES];
            if batch.listed == batch.len
                || context.is_goal(nodes.registry.focus(context.domain.packing, id as usize)?)
            {
                return Ok(());
            }
        }
    }

    /// Adds the best open node, if it is sure to stay the best. The successors from `first` on are new.
    #[inline]
    fn add_next(&mut self, first: usize) {
        let Batch { successors, least_g, .. } = &mut self.batch;
        successors[first..].iter().for_each(|it| lower(least_g, it.edge.rough_g));
        let least_g = *least_g;
        let is_safe = |priority: C| least_g.is_none_or(|g| priority.is_clearly_below(g));
        while self.batch.len < MAX_NODES
            && self.open.least().is_some_and(is_safe)
            && let Some(Entry { id, priority, .. }) = self.open.pop()
        {
            self.prefetch_upcoming();
            if !self.nodes.is_closed(id) {
                (self.batch.ids[self.batch.len], self.batch.priority) = (id, priority);
                self.batch.len += 1;
                return;
            }
        }
    }

    #[inline(never)]
    fn relax_if_listed<P: SearchProblem<State = S>, O: Order<S, C>>(
        &mut self,
        domain: Domain<'_, P>,
        heuristic: &mut impl Heuristic<S, C>,
        order: &mut O,
    ) -> Result<(), StopReason> {
        if self.batch.listed < self.batch.len {
            return Ok(());
        }
        if !O::SEES_ALL_EDGES {
            self.nodes.prefilter(domain.problem, &mut self.batch.successors);
        }
        let mut successors = self.batch.successors.take();
        let relaxed = successors.drain(..).try_for_each(
            #[inline(always)]
            |successor| self.relax(domain, successor, heuristic, order),
        );
        self.batch.successors.give_back(successors);
        if relaxed.is_err() {
            // The whole batch is expanded again. The edges that were relaxed then change nothing.
            (self.batch.listed, self.batch.may_grow) = (0, false);
            self.batch.ids[..self.batch.len].iter().for_each(|&id| self.nodes.reopen(id));
        }
        relaxed
    }

    /// Lets go of the [best open](Self::best_open) node, which has been queued again.
    pub(super) fn put_back(&mut self) {
        debug_assert_eq!((self.batch.listed, self.batch.len), (0, 1));
        self.batch.len = 0;
    }
}
