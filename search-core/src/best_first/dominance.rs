//! A* with dominance pruning: the label-setting method for paths under resource limits
//! (Desrochers and Soumis, 1988).
//!
//! Each key has a Pareto front: its nodes that no other dominates at as low a cost. A path to a state
//! that the front dominates is dropped. Any other joins it, and closes the nodes that it dominates.

use super::astar::BestFirst;
use super::order::Order;
use crate::engine::context::Context;
use crate::engine::evaluator::{Heuristic, NegativeEstimates};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::Cost;
use crate::problem::sum::Sum;
use crate::problem::traits::{Dominance, dominates};
use crate::report::stop_reason::StopReason;
use crate::store::fronts::Fronts;
use crate::store::meter::Meter;
use crate::store::search_space::SearchSpace;

pub(crate) struct PrunedAstar<S, C> {
    search: BestFirst<S, C>,
    fronts: Fronts,
}

/// A*'s order, among the paths that are not dominated.
struct Undominated<'a, P> {
    problem: &'a P,
    fronts: &'a mut Fronts,
    /// That of the path that was last admitted.
    front: usize,
}

impl<P: Dominance> Order<P::State, P::Cost> for Undominated<'_, P> {
    const IS_LOWER_BOUND: bool = true;

    #[inline]
    fn admits(
        &mut self,
        nodes: &SearchSpace<P::State, P::Cost>,
        state: &P::State,
        g: Sum<P::Cost>,
    ) -> Result<bool, StopReason> {
        self.front = self.fronts.of(&self.problem.key(state))?;
        // A state that cannot be unpacked beats nothing. The search stops when it is expanded.
        let beats = |id| {
            nodes.g(id) <= g && nodes.state(id).is_ok_and(|it| dominates(self.problem, &it, state))
        };
        Ok(!self.fronts.nodes(self.front).any(beats))
    }

    #[inline]
    fn on_record(
        &mut self,
        nodes: &mut SearchSpace<P::State, P::Cost>,
        id: u32,
        _: u64,
    ) -> Result<(), StopReason> {
        let close_if_beaten = |other| {
            let is_beaten = nodes.g(id) <= nodes.g(other)
                && matches!((nodes.state(id), nodes.state(other)), (Ok(a), Ok(b)) if dominates(self.problem, &a, &b));
            if is_beaten {
                nodes.close(other);
            }
            is_beaten
        };
        self.fronts.replace(self.front, close_if_beaten, id);
        Ok(())
    }
}

impl<P: Dominance, H: Heuristic<P::State, P::Cost>> Engine<P, H>
    for PrunedAstar<P::State, P::Cost>
{
    type Goal = u32;

    #[inline(always)]
    fn step(&mut self, context: &mut Context<'_, P>, h: &mut H) -> Result<Step<u32>, StopReason> {
        let (search, mut order) = self.parts(context.domain.problem);
        search.advance(context, h, &mut order)
    }

    fn stored(&self) -> usize {
        self.search.nodes.registry.len()
    }
}

impl<S, C: Cost> PrunedAstar<S, C> {
    #[inline]
    fn parts<'a, P>(&'a mut self, problem: &'a P) -> (&'a mut BestFirst<S, C>, Undominated<'a, P>) {
        (&mut self.search, Undominated { problem, fronts: &mut self.fronts, front: 0 })
    }
}

impl<P, H> PathSearch<P, H> for PrunedAstar<P::State, P::Cost>
where
    P: Dominance,
    H: Heuristic<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        Self { search: BestFirst::empty(meter), fronts: Fronts::new(meter) }
    }

    fn start(&mut self, context: &mut Context<'_, P>, heuristic: &mut H) -> Result<(), StopReason> {
        self.fronts.reset()?;
        let (search, mut order) = self.parts(context.domain.problem);
        search.start_from(context, context.starts(), heuristic, &mut order)
    }

    fn path(&self, context: &Context<'_, P>, goal: u32) -> Result<Vec<P::State>, StopReason> {
        self.search.path_to(context, goal)
    }

    fn negative_estimates<'g>(
        &self,
        heuristic: &'g mut H,
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        self.search.evaluator.negative_estimates(heuristic)
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        self.search.closest_path(context)
    }
}
