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

/// One of the moves from a state on a path to the next.
pub(crate) struct ParallelMove<C> {
    /// Its position in the path, and among all the moves of its state.
    pub step: usize,
    pub place: usize,
    pub cost: C,
    /// The cost of the move that has been chosen for this step so far.
    pub rival: Option<C>,
}

/// Finds the actions and the cost along `states`. Each step takes the last move that `is_chosen` accepts.
pub(crate) fn retrace<P: SearchProblem>(
    problem: &P,
    states: Vec<P::State>,
    is_chosen: impl Fn(ParallelMove<P::Cost>) -> bool,
) -> Result<(PathOf<P>, Sum<P::Cost>)> {
    let mut actions = Vec::with_capacity(states.len().saturating_sub(1));
    let mut total = Sum::zero();
    for (step, pair) in states.windows(2).enumerate() {
        let (mut place, mut chosen) = (0, None);
        Forward::moves(
            problem,
            &pair[0],
            #[inline(always)]
            |action, next, cost| {
                let rival = chosen.as_ref().map(|&(_, cost)| cost);
                if next == pair[1] && is_chosen(ParallelMove { step, place, cost, rival }) {
                    chosen = Some((action, cost));
                }
                place += 1;
            },
        );
        if problem.has_failed() {
            return Err(StopReason::ProblemFailed);
        }
        let (action, cost) = chosen.ok_or(StopReason::MissingMove)?;
        if !is_valid(cost) {
            return Err(StopReason::InvalidCost);
        }
        total = total.plus(cost).ok_or(StopReason::CostOverflow)?;
        actions.push(action);
    }
    Ok((Path::new(states, actions, total.value), total))
}
