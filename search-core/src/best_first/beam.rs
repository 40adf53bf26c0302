//! Beam search (Lowerre, 1976): breadth-first, keeping only the most promising states of each layer.

use std::borrow::Borrow;
use std::hash::Hash;
use std::iter;

use super::successors::{Successors, list};
use crate::engine::context::Context;
use crate::engine::evaluator::{Closest, Evaluator, Heuristic, NegativeEstimates};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::{Cost, Ordered, lower};
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::domain::Domain;
use crate::store::meter::Meter;
use crate::store::search_space::SearchSpace;
use crate::store::successor::{Edge, Successor};

pub(crate) struct Beam<S, C> {
    nodes: SearchSpace<S, C>,
    /// The nodes from this one on are the rest of the current layer.
    unexpanded: u32,
    successors: Successors<S, C>,
    /// The new states that compete for the next layer.
    candidates: Buffer<Candidate<S, C>>,
    evaluator: Evaluator<C>,
    closest: Closest<C>,
    /// The least f among cheaper paths to known states. Those are not followed.
    least_ignored: Option<C>,
}

struct Candidate<S, C> {
    successor: Successor<S, Edge<C>>,
    h: C,
    f: C,
    tie: u32,
    /// Its place in the order of generation, which settles the last ties.
    serial: usize,
}

impl<S, C> Borrow<S> for Candidate<S, C> {
    fn borrow(&self) -> &S {
        &self.successor.state
    }
}

impl<P, H> Engine<P, (usize, H)> for Beam<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    type Goal = u32;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (width, heuristic): &mut (usize, H),
    ) -> Result<Step<u32>, StopReason> {
        let (domain, id) = (context.domain, self.unexpanded);
        if id == self.nodes.len() {
            self.select(context, *width)?;
            if id == self.nodes.len() {
                return self.evaluator.exhausted();
            }
            let goal = self
                .nodes
                .registry
                .first_from(domain.packing, id as usize, |it| Ok(context.is_goal(it)))?;
            return Ok(goal.map_or(Step::Continue, |id| Step::Goal(id as u32)));
        }
        let ids = [id, self.nodes.parent(id).unwrap_or(id)];
        list::<P, Forward>(context, &self.nodes, ids, &mut self.evaluator, &mut self.successors)?;
        self.unexpanded += 1;
        let mut successors = self.successors.take();
        let entered = successors.drain(..).try_for_each(|it| self.enter(domain, it, heuristic));
        self.successors.give_back(successors);
        entered.map(|()| Step::Continue)
    }

    fn stored(&self) -> usize {
        self.nodes.registry.len()
    }
}

impl<S: Clone + Eq + Hash, C: Cost> Beam<S, C> {
    /// Makes a candidate of a successor whose state is new.
    fn enter<P: SearchProblem<State = S>>(
        &mut self,
        domain: Domain<'_, P>,
        successor: Successor<S, Edge<C>>,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let known = self.nodes.registry.find(domain.packing, successor.key, &successor.state).ok();
        let g = self.nodes.g_along(successor.edge);
        if known.is_none_or(|id| g < self.nodes.g(id))
            && let Some(it) = self.evaluator.evaluate(g, heuristic(&successor.state))?
        {
            let (h, f, tie, serial) = (it.h, it.f.value, it.tie, self.candidates.len());
            if known.is_none() {
                let state = self.candidates.shrunk(successor.state);
                let candidate =
                    Candidate { successor: Successor { state, ..successor }, h, f, tie, serial };
                return self.candidates.push_state(domain.problem, candidate);
            }
            lower(&mut self.least_ignored, f);
        }
        Ok(())
    }

    /// Makes nodes of the `width` best distinct candidates, and drops the rest.
    fn select<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
        mut width: usize,
    ) -> Result<(), StopReason> {
        self.candidates.sort_unstable_by_key(|it| (Ordered(it.f), it.tie, it.serial));
        let best = self.candidates.first().map(|best| best.f);
        let bounds = [best, self.least_ignored, self.evaluator.least_dropped()];
        if let Some(Ordered(bound)) = bounds.into_iter().flatten().map(Ordered).min() {
            context.prove(bound);
        }
        self.candidates.drain_with(|candidates| {
            for Candidate { successor, h, f, .. } in candidates {
                match self.nodes.registry.find(
                    context.domain.packing,
                    successor.key,
                    &successor.state,
                ) {
                    Err(vacancy) if width > 0 => {
                        let id = self.nodes.add(context.domain, vacancy, successor)?;
                        self.closest.update(id, (h, self.nodes.g(id).value));
                        width -= 1;
                    }
                    Err(_) => self.evaluator.note_drop(StopReason::BeamExhausted, f),
                    Ok(_) => {}
                }
            }
            Ok(())
        })
    }
}

impl<P, H> PathSearch<P, (usize, H)> for Beam<P::State, P::Cost>
where
    P: SearchProblem,
    H: Heuristic<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        Self {
            nodes: SearchSpace::new(meter),
            unexpanded: 0,
            successors: Buffer::new(meter),
            candidates: Buffer::new(meter),
            evaluator: Evaluator::new(None),
            closest: Closest::new(),
            least_ignored: None,
        }
    }

    fn start(
        &mut self,
        context: &mut Context<'_, P>,
        (_, heuristic): &mut (usize, H),
    ) -> Result<(), StopReason> {
        debug_assert_eq!(self.nodes.len(), 0, "a beam is kept in no workspace");
        self.nodes.reset(context.domain)?;
        self.evaluator = Evaluator::new(context.max_cost);
        context.starts().try_for_each(|state| {
            let root = Successor { key: context.domain.key(&state)?, state, edge: Edge::none() };
            self.enter(context.domain, root, heuristic)
        })
    }

    fn path(&self, context: &Context<'_, P>, goal: u32) -> Result<Vec<P::State>, StopReason> {
        context.copy_path(self.nodes.ancestry(goal), iter::empty())
    }

    fn negative_estimates<'g>(
        &self,
        (_, heuristic): &'g mut (usize, H),
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        self.evaluator.negative_estimates(heuristic)
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        context.copy_path(self.nodes.ancestry(self.closest.id()?), iter::empty()).ok()
    }
}
