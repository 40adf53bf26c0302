//! A path through a state space.

use super::stop_reason::{Result, StopReason};
use crate::problem::{Cost, Direction, Forward, SearchProblem, Sum, is_valid};

/// The states visited, the actions between them, and what they cost together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path<S, A, C> {
    states: Vec<S>,
    actions: Vec<A>,
    cost: C,
}

pub(crate) type PathOf<P> =
    Path<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

impl<S, A, C: Cost> Path<S, A, C> {
    /// The sum of the moves' costs. For floats, the nearest one to the true sum.
    #[must_use]
    pub fn cost(&self) -> C {
        self.cost
    }

    /// Every state, the first and the last included. Never empty.
    #[must_use]
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// One action for each move: `actions()[i]` leads from `states()[i]` to `states()[i + 1]`.
    #[must_use]
    pub fn actions(&self) -> &[A] {
        &self.actions
    }

    /// Consumes the path, and returns its states and actions.
    #[must_use]
    pub fn into_parts(self) -> (Vec<S>, Vec<A>) {
        (self.states, self.actions)
    }

    pub(crate) fn new(states: Vec<S>, actions: Vec<A>, cost: C) -> Self {
        Self { states, actions, cost }
    }
}

/// Finds the actions and the cost along `states`, taking the cheapest of parallel moves.
pub(crate) fn retrace<P: SearchProblem>(
    problem: &P,
    states: Vec<P::State>,
) -> Result<(PathOf<P>, Sum<P::Cost>)> {
    retrace_by(problem, states, |_, _| true)
}

/// [`retrace`], using only the moves for which `allowed(step, place)` is true. `step` is the move's
/// position in the path, and `place` is its position among the state's successors.
pub(crate) fn retrace_by<P: SearchProblem>(
    problem: &P,
    states: Vec<P::State>,
    allowed: impl Fn(usize, usize) -> bool,
) -> Result<(PathOf<P>, Sum<P::Cost>)> {
    let mut actions = Vec::with_capacity(states.len().saturating_sub(1));
    let mut total = Sum::zero();
    for (step, pair) in states.windows(2).enumerate() {
        let (mut place, mut cheapest) = (0, None);
        Forward::moves(
            problem,
            &pair[0],
            #[inline(always)]
            |action, next, cost| {
                let is_match = allowed(step, place) && next == pair[1];
                if is_match && cheapest.as_ref().is_none_or(|(_, least)| cost < *least) {
                    cheapest = Some((action, cost));
                }
                place += 1;
            },
        );
        if problem.has_failed() {
            return Err(StopReason::ProblemFailed);
        }
        let (action, cost) = cheapest.ok_or(StopReason::MissingMove)?;
        if !is_valid(cost) {
            return Err(StopReason::InvalidCost);
        }
        total = total.plus(cost).ok_or(StopReason::CostOverflow)?;
        actions.push(action);
    }
    Ok((Path::new(states, actions, total.value), total))
}
