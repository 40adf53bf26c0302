//! A* (Hart, Nilsson and Raphael, 1968), and with h = 0 Dijkstra's algorithm (1959).
//!
//! It takes the open node with the least f = g + h. If that is a goal, its path is a cheapest one.
//! If not, it closes the node and relaxes each edge out of it. A closed node that gets a cheaper
//! path is reopened, so the heuristic need not be consistent.
//!
//! A large search does the same to several nodes at once: see `batching.rs`.

use std::hash::Hash;
use std::iter;
use std::mem::needs_drop;

use super::batch::{Batch, came_from};
use super::order::{LeastF, Order};
use super::successors::note_overflow;
use crate::engine::context::Context;
use crate::engine::evaluator::{Closest, Evaluator, Heuristic, NegativeEstimates};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::Cost;
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::domain::Domain;
use crate::store::meter::Meter;
use crate::store::open_list::OpenList;
use crate::store::queue_entry::Entry;
use crate::store::search_space::SearchSpace;
use crate::store::successor::{Edge, Successor};

pub(crate) struct BestFirst<S, C> {
    pub(super) nodes: SearchSpace<S, C>,
    pub(super) open: OpenList<C>,
    pub(super) batch: Batch<S, C>,
    pub(super) evaluator: Evaluator<C>,
    closest: Closest<C>,
}

impl<S: Clone + Eq + Hash, C: Cost> BestFirst<S, C> {
    /// Expands the best open node, unless it is a goal. A goal stays the best node until the caller
    /// [skips](Self::skip) it.
    #[inline(always)]
    pub(super) fn advance<P: SearchProblem<State = S, Cost = C>, O: Order<S, C>>(
        &mut self,
        context: &mut Context<'_, P>,
        heuristic: &mut impl Heuristic<S, C>,
        order: &mut O,
    ) -> Result<Step<u32>, StopReason> {
        let Some((best, priority)) = self.best_open::<O>() else {
            return if O::IS_LOWER_BOUND {
                self.evaluator.end(context)
            } else {
                self.evaluator.exhausted()
            };
        };
        if O::IS_LOWER_BOUND {
            context.prove(priority);
        }
        if context.is_goal(self.nodes.registry.focus(context.domain.packing, best as usize)?) {
            return Ok(Step::Goal(best));
        }
        self.expand(context, best, heuristic, order)?;
        Ok(Step::Continue)
    }

    /// The best entry whose node has not been expanded at its present cost.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Entry<C>> {
        loop {
            let entry = self.open.pop()?;
            self.prefetch_upcoming();
            if !self.nodes.is_closed(entry.id) {
                return Some(entry);
            }
        }
    }

    /// Closes node `id`, and relaxes each edge out of it.
    #[inline(always)]
    fn expand<P: SearchProblem<State = S, Cost = C>, O: Order<S, C>>(
        &mut self,
        context: &mut Context<'_, P>,
        id: u32,
        heuristic: &mut impl Heuristic<S, C>,
        order: &mut O,
    ) -> Result<(), StopReason> {
        // The loop below copies the node's state, and waits for each look-up in turn.
        let is_packed = self.nodes.registry.packed().is_some();
        if (needs_drop::<S>() && !is_packed) || !self.nodes.fits_in_cache() {
            return self.expand_batch::<P, Forward, _>(context, heuristic, order);
        }
        let (domain, g) = (context.domain, self.nodes.g(id).value);
        let state = self.nodes.registry.lend(domain.packing, id as usize)?;
        let came_from = came_from(&self.nodes, id, O::SEES_ALL_EDGES);
        let came_from = self.nodes.registry.plain_state(came_from as usize).cloned();
        context.expand::<Forward>(
            &state,
            #[inline(always)]
            |_, state, cost| {
                if came_from.as_ref() == Some(&state) {
                    return Ok(());
                }
                let Some(edge) = Edge::new(id, g, cost) else {
                    return note_overflow(domain, &self.nodes, &state, &mut self.evaluator);
                };
                let key = domain.key(&state)?;
                self.relax(domain, Successor { state, key, edge }, heuristic, order)
            },
        )?;
        self.nodes.registry.give_back(id as usize, state);
        self.nodes.close(id);
        self.batch.finish();
        Ok(())
    }

    /// Records and queues a successor if this is the first path to its state, or the cheapest.
    // Its three copies are much of the time that a debug build takes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn relax<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        successor: Successor<S, Edge<C>>,
        heuristic: &mut impl Heuristic<S, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        let (Successor { state: owned, key, edge }, packing) = (successor, domain.packing);
        let state = &owned;
        let known = self.nodes.registry.find(packing, key, state);
        let (id, g) = match known {
            Ok(id) => {
                order.on_edge(edge, id);
                let Some(g) = self.nodes.improvement(id, edge) else { return Ok(()) };
                (id, g)
            }
            Err(_) => (self.nodes.len(), self.nodes.g_along(edge)),
        };
        if !order.admits(&self.nodes, state, g)? {
            return Ok(());
        }
        let Some(evaluation) = self.evaluator.evaluate(g, heuristic(state))? else { return Ok(()) };
        let Some((priority, tie)) = order.priority(id, state, evaluation)? else { return Ok(()) };
        // Whatever may be refused memory comes before the node changes.
        match known {
            Ok(_) => {
                if order.requeues(id, self.nodes.is_closed(id))? {
                    self.open.push(Entry { priority, tie, id })?;
                    self.nodes.reopen(id);
                }
                self.nodes.reparent(id, edge, g);
            }
            Err(vacancy) => {
                let vacancy = self.nodes.reserve(domain, vacancy, (key, state))?;
                let queued = self.open.push(Entry { priority, tie, id });
                queued.inspect_err(|_| self.nodes.registry.unreserve(domain.problem, state))?;
                self.nodes.insert(vacancy, Successor { state: owned, key, edge }, g);
                order.on_edge(edge, id);
            }
        }
        self.closest.update(id, (evaluation.h, g.value));
        order.on_record(&mut self.nodes, id, key)
    }

    #[inline]
    pub(super) fn empty(meter: &Meter) -> Self {
        Self {
            nodes: SearchSpace::new(meter),
            open: OpenList::new(meter),
            batch: Batch::new(meter),
            evaluator: Evaluator::new(None),
            closest: Closest::new(),
        }
    }

    /// Starts again with `roots` open, in the memory of any earlier search.
    pub(super) fn start_from<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &Context<'_, P>,
        roots: impl IntoIterator<Item = S>,
        heuristic: &mut impl Heuristic<S, C>,
        order: &mut impl Order<S, C>,
    ) -> Result<(), StopReason> {
        self.nodes.reset(context.domain)?;
        self.open.clear();
        self.batch.clear();
        (self.evaluator, self.closest) = (Evaluator::new(context.max_cost), Closest::new());
        for state in roots {
            let root = Successor { key: context.domain.key(&state)?, state, edge: Edge::none() };
            self.relax(context.domain, root, heuristic, order)?;
        }
        Ok(())
    }

    pub(super) fn path_to<P: SearchProblem<State = S>>(
        &self,
        context: &Context<'_, P>,
        id: u32,
    ) -> Result<Vec<S>, StopReason> {
        context.copy_path(self.nodes.ancestry(id), iter::empty())
    }

    /// The node with the smallest estimate, unless an expansion is under way.
    #[inline]
    pub(super) fn closest_between_batches(&self) -> Option<u32> {
        self.closest.id().filter(|_| self.batch.listed == self.batch.len)
    }

    pub(super) fn closest_path<P: SearchProblem<State = S>>(
        &self,
        context: &Context<'_, P>,
    ) -> Option<Vec<S>> {
        self.path_to(context, self.closest.id()?).ok()
    }
}

impl<P, H> Engine<P, H> for BestFirst<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    type Goal = u32;

    #[inline(always)]
    fn step(&mut self, context: &mut Context<'_, P>, h: &mut H) -> Result<Step<u32>, StopReason> {
        self.advance(context, h, &mut LeastF)
    }

    fn stored(&self) -> usize {
        self.nodes.registry.len()
    }
}

impl<P, H> PathSearch<P, H> for BestFirst<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        Self::empty(meter)
    }

    fn start(&mut self, context: &mut Context<'_, P>, heuristic: &mut H) -> Result<(), StopReason> {
        self.start_from(context, context.starts(), heuristic, &mut LeastF)
    }

    fn path(&self, context: &Context<'_, P>, goal: u32) -> Result<Vec<P::State>, StopReason> {
        self.path_to(context, goal)
    }

    fn negative_estimates<'g>(
        &self,
        heuristic: &'g mut H,
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        self.evaluator.negative_estimates(heuristic)
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        self.closest_path(context)
    }
}
