//! Iterative-deepening A* (Korf, 1985): a depth-first [`dive`] under each of some rising [`thresholds`]
//! on f.
//!
//! A threshold may be above the proved bound. A goal then need not be the cheapest, and the iteration
//! goes on as branch and bound.

mod dive;
#[cfg(feature = "parallel")]
pub(crate) mod parallel;
mod thresholds;

use std::hash::Hash;

use self::dive::{Dive, Pause};
use self::thresholds::Thresholds;
use crate::engine::context::Context;
use crate::engine::evaluator::{Evaluator, Heuristic, NegativeEstimates};
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::cost::Cost;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;
use crate::store::transpositions::Transpositions;

/// How many nodes are expanded between two looks at the iteration's budget.
const SLICE: usize = 512;

pub(crate) struct IdaStar<S, C> {
    starts: Vec<S>,
    dive: Dive<S, C>,
    thresholds: Thresholds<C>,
}

/// Where the path to a goal is.
pub(crate) enum Found {
    OnTrail,
    AsBest,
}

pub(crate) type DiveOf<P> = Dive<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// Takes a dive onward: on this thread, or on several.
pub(crate) trait Diver<P: SearchProblem> {
    fn heuristic(&mut self) -> impl Heuristic<P::State, P::Cost>;

    /// Expands `count` nodes, or more if threads help.
    fn advance(
        &mut self,
        dive: &mut DiveOf<P>,
        context: &mut Context<'_, P>,
        count: usize,
    ) -> Result<Pause, StopReason>;

    /// Drops what is left of an iteration.
    fn clear(&mut self) {}

    /// How many dives share the bytes of the transposition tables.
    fn dives(&self) -> usize {
        1
    }
}

/// With a heuristic.
pub(crate) struct OneThread<H>(pub H);

impl<P: SearchProblem, H: Heuristic<P::State, P::Cost>> Diver<P> for OneThread<H> {
    fn heuristic(&mut self) -> impl Heuristic<P::State, P::Cost> {
        &mut self.0
    }

    #[inline]
    fn advance(
        &mut self,
        dive: &mut DiveOf<P>,
        context: &mut Context<'_, P>,
        count: usize,
    ) -> Result<Pause, StopReason> {
        dive.run(context, &mut self.0, count)
    }
}

/// Its guide is a diver, and the bytes for transpositions.
impl<P: SearchProblem, D: Diver<P>> Engine<P, (D, usize)> for IdaStar<P::State, P::Cost> {
    type Goal = Found;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (diver, _): &mut (D, usize),
    ) -> Result<Step<Found>, StopReason> {
        let (dive, thresholds) = (&mut self.dive, &mut self.thresholds);
        // A slice ends at the budget, so that the work done does not depend on when the clock is read.
        let count = thresholds.budget_left(context.work().expanded).min(SLICE as u64) as usize;
        let threshold = match diver.advance(dive, context, count)? {
            Pause::AtGoal => return self.take_goal(context),
            Pause::Unfinished if thresholds.budget_left(context.work().expanded) == 0 => {
                thresholds.after_giving_up(context.work().expanded)
            }
            Pause::Unfinished => return Ok(Step::Continue),
            Pause::Finished => match (dive.best, dive.stack.least_beyond) {
                (Some((cost, _)), bound) if bound.is_none_or(|bound| cost.meets(bound)) => {
                    context.prove(cost.value);
                    return Ok(Step::Goal(Found::AsBest));
                }
                (_, Some(bound)) => {
                    context.prove(bound);
                    thresholds.after_finishing(context.work().expanded, bound, context.max_cost)
                }
                // No path repeats a state, so in a finite space they run out.
                (_, None) => return dive.stack.evaluator.end(context),
            },
        };
        diver.clear();
        dive.begin(threshold, dive.iteration + 1);
        self.push_starts(context.domain.problem, &mut diver.heuristic())?;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.dive.most_stored
    }
}

impl<S: Clone + Eq + Hash, C: Cost> IdaStar<S, C> {
    fn push_starts<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        heuristic: &mut impl Heuristic<S, C>,
    ) -> Result<(), StopReason> {
        let mut starts = self.starts.iter().rev().cloned();
        starts.try_for_each(|state| {
            self.dive.stack.offer::<P, false>(problem, state, (Sum::zero(), 0), heuristic)
        })
    }

    fn take_goal<P: SearchProblem<State = S, Cost = C>>(
        &mut self,
        context: &mut Context<'_, P>,
    ) -> Result<Step<Found>, StopReason> {
        let (problem, dive) = (context.domain.problem, &mut self.dive);
        let cost = dive.step_onto_goal(problem)?;
        if cost.meets(context.lower_bound()) {
            context.prove(cost.value);
            return Ok(Step::Goal(Found::OnTrail));
        }
        dive.closest.copy_goal(problem, &dive.trail)?;
        (dive.best, context.best_cost) = (Some((cost, dive.trail.len() - 1)), Some(cost.value));
        Ok(Step::Continue)
    }
}

impl<P: SearchProblem, D: Diver<P>> PathSearch<P, (D, usize)> for IdaStar<P::State, P::Cost> {
    fn new(meter: &Meter) -> Self {
        Self { starts: Vec::new(), dive: Dive::new(meter), thresholds: Thresholds::new() }
    }

    fn start(
        &mut self,
        context: &mut Context<'_, P>,
        (diver, bytes): &mut (D, usize),
    ) -> Result<(), StopReason> {
        debug_assert_eq!(self.dive.most_stored, 0, "IDA* is kept in no workspace");
        self.starts = context.starts().collect();
        self.dive.stack.evaluator = Evaluator::new(context.max_cost);
        // The tables are only an aid, so they leave room for the rest.
        let bytes = (*bytes).min(context.meter.room() / 4 * 3) / diver.dives();
        self.dive.table = Transpositions::new(bytes, context.meter);
        self.push_starts(context.domain.problem, &mut diver.heuristic())
    }

    fn path(&self, context: &Context<'_, P>, found: Found) -> Result<Vec<P::State>, StopReason> {
        match found {
            Found::OnTrail => Ok(self.dive.trail.states_from(0).cloned().collect()),
            Found::AsBest => context.copy_states(&self.dive.closest.states),
        }
    }

    fn negative_estimates<'g>(
        &self,
        (diver, _): &'g mut (D, usize),
    ) -> Option<NegativeEstimates<'g, P::State, P::Cost>> {
        self.dive.stack.evaluator.negative_estimates(|state: &_| diver.heuristic()(state))
    }

    fn closest(&self, context: &Context<'_, P>) -> Option<Vec<P::State>> {
        self.dive.closest.to_vec(context)
    }
}
