//! Cheapest paths from both ends, by MM (Holte, Felner, Sharon and Sturtevant, 2016).
//!
//! Each side orders its states by max(f, 2g). Until a cheapest path is found, each side has an open
//! state on it, and one of the two lies in its side's half, so the smaller of the two least
//! priorities is a lower bound. That needs heuristics to be admissible, but not consistent.

use std::hash::Hash;

use super::astar::BestFirst;
use super::order::Order;
use crate::engine::context::Context;
use crate::engine::evaluator::{Evaluation, Heuristic, NegativeEstimates, pass_overflow};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::{Cost, larger, smaller};
use crate::problem::direction::{Backward, Forward};
use crate::problem::sum::Sum;
use crate::problem::traits::Reversible;
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;
use crate::store::packing::Packing;
use crate::store::search_space::SearchSpace;

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

pub(crate) struct BidirectionalAstar<S, C> {
    sides: [BestFirst<S, C>; 2],
    meeting: Meeting<C>,
    /// How many nodes each side has expanded.
    turns: [u64; 2],
}

/// The cheapest whole path so far.
struct Meeting<C> {
    /// Its cost, and the id of its middle state on each side.
    best: Option<(Sum<C>, [u32; 2])>,
    has_overflowed: bool,
}

/// MM's order on one side, which also watches for the other side's states.
struct MmOrder<'a, S, C> {
    side: usize,
    other: Option<&'a SearchSpace<S, C>>,
    packing: Option<&'a Packing<S>>,
    meeting: &'a mut Meeting<C>,
}

impl<S: Clone + Eq + Hash, C: Cost> Order<S, C> for MmOrder<'_, S, C> {
    #[inline]
    fn priority(
        &mut self,
        _: u32,
        _: &S,
        it: Evaluation<C>,
    ) -> Result<Option<(C, u32)>, StopReason> {
        // A smaller priority is still a lower bound, so f stands in when 2g overflows.
        let doubled = it.g.join(it.g).unwrap_or(it.f);
        Ok(Some((larger(it.f.value, doubled.value), it.tie)))
    }

    #[inline]
    fn on_record(
        &mut self,
        nodes: &mut SearchSpace<S, C>,
        id: u32,
        key: u64,
    ) -> Result<(), StopReason> {
        let Some(other) = self.other else { return Ok(()) };
        let state = nodes.registry.focus(self.packing, id as usize)?;
        let Ok(other_id) = other.registry.find(self.packing, key, state) else { return Ok(()) };
        match nodes.g(id).join(other.g(other_id)) {
            Some(cost) if self.meeting.best.is_none_or(|(best, _)| cost < best) => {
                let ids = if self.side == FORWARD { [id, other_id] } else { [other_id, id] };
                self.meeting.best = Some((cost, ids));
            }
            Some(_) => {}
            None => self.meeting.has_overflowed = true,
        }
        Ok(())
    }
}

impl<P, F, B> Engine<P, (F, B)> for BidirectionalAstar<P::State, P::Cost>
where
    P: Reversible,
    F: Heuristic<P::State, P::Cost>,
    B: Heuristic<P::State, P::Cost>,
{
    type Goal = [u32; 2];

    #[inline]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (to_goal, from_start): &mut (F, B),
    ) -> Result<Step<[u32; 2]>, StopReason> {
        let Self { sides: [forward, backward], meeting, turns } = self;
        if meeting.has_overflowed {
            pass_overflow::<P::Cost>()?;
        }
        let best = meeting.best.filter(|&(cost, _)| !context.exceeds_max_cost(cost));
        let heads = (forward.best_open::<MmOrder<_, _>>(), backward.best_open::<MmOrder<_, _>>());
        let (Some((_, ahead)), Some((_, behind))) = heads else {
            // One side has seen all that it can reach, but for what it dropped.
            let ended = if heads.0.is_none() { forward } else { backward };
            return match best {
                Some(best) => Ok(proved(context, best)),
                None if meeting.best.is_some() => Err(StopReason::CostLimit),
                None if meeting.has_overflowed => Err(StopReason::CostOverflow),
                None => ended.evaluator.exhausted(),
            };
        };
        let bound = smaller(behind, ahead);
        if let Some(best) = best.filter(|(cost, _)| cost.meets(bound)) {
            return Ok(proved(context, best));
        }
        if context.max_cost.is_some_and(|max| max.is_clearly_below(bound)) {
            return Err(StopReason::CostLimit);
        }
        context.prove(bound);
        let (side, packing) = (choose_side(*turns, [ahead, behind]), context.domain.packing);
        if side == FORWARD {
            let order = &mut MmOrder { side, other: Some(&backward.nodes), packing, meeting };
            forward.expand_batch::<P, Forward, _>(context, to_goal, order)?;
        } else {
            let order = &mut MmOrder { side, other: Some(&forward.nodes), packing, meeting };
            backward.expand_batch::<P, Backward, _>(context, from_start, order)?;
        }
        turns[side] += 1;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.sides.iter().map(|side| side.nodes.registry.len()).sum()
    }
}

fn proved<P: Reversible>(
    context: &mut Context<'_, P>,
    (cost, ids): (Sum<P::Cost>, [u32; 2]),
) -> Step<[u32; 2]> {
    context.prove(cost.value);
    Step::Goal(ids)
}

/// The side with the lower priority. The side that has done less gets ties, and one turn in 64
/// whatever its priority, so that a finite side comes to its end.
#[inline]
fn choose_side<C: Cost>([forward, backward]: [u64; 2], priorities: [C; 2]) -> usize {
    let all = forward + backward;
    let is_starved = forward.abs_diff(backward) > all - all / 32 + 64;
    let is_even = is_starved || priorities[FORWARD] == priorities[BACKWARD];
    let is_forward =
        if is_even { forward <= backward } else { priorities[FORWARD] < priorities[BACKWARD] };
    if is_forward { FORWARD } else { BACKWARD }
}

impl<P, F, B> PathSearch<P, (F, B)> for BidirectionalAstar<P::State, P::Cost>
where
    P: Reversible,
    F: Heuristic<P::State, P::Cost>,
    B: Heuristic<P::State, P::Cost>,
{
    fn new(meter: &Meter) -> Self {
        let sides = [BestFirst::empty(meter), BestFirst::empty(meter)];
        Self { sides, meeting: Meeting { best: None, has_overflowed: false }, turns: [0; 2] }
    }

    fn start(
        &mut self,
        context: &mut Context<'_, P>,
        (to_goal, from_start): &mut (F, B),
    ) -> Result<(), StopReason> {
        let Self { sides: [forward, backward], meeting, turns } = self;
        (*meeting, *turns) = (Meeting { best: None, has_overflowed: false }, [0; 2]);
        let packing = context.domain.packing;
        let order = &mut MmOrder { side: FORWARD, other: None, packing, meeting };
        forward.start_from(context, context.starts(), to_goal, order)?;
        let order = &mut MmOrder { side: BACKWARD, other: Some(&forward.nodes), packing, meeting };
        backward.start_from(context, context.domain.problem.goals(), from_start, order)
    }

    fn path(&self, context: &Context<'_, P>, ids: [u32; 2]) -> Result<Vec<P::State>, StopReason> {
        let half = |side: usize| self.sides[side].nodes.ancestry(ids[side]);
        context.copy_path(half(FORWARD), half(BACKWARD).skip(1))
    }

    fn negative_estimates<'g>(
        &self,
        (to_goal, _): &'g mut (F, B),
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        let sides = self.sides.iter().filter_map(|side| side.evaluator.least_unclamped());
        Some(NegativeEstimates { least_f: sides.reduce(smaller)?, heuristic: Box::new(to_goal) })
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        match self.meeting.best {
            Some((_, ids)) => PathSearch::<P, (F, B)>::path(self, context, ids).ok(),
            None => self.sides[FORWARD].closest_path(context),
        }
    }
}
