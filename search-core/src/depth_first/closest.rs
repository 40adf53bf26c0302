//! The best path that a depth-first search has been on.

use std::hash::Hash;

use crate::engine::context::Context;
use crate::engine::evaluator::Nearness;
use crate::problem::cost::Cost;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::trail::Trail;

/// A copy of the trail at the least [`Nearness`] so far.
pub(super) struct ClosestPath<S, C> {
    pub states: Buffer<S>,
    nearness: Option<Nearness<C>>,
    /// How many of `states` are still on the trail. Copying only the rest keeps deep paths linear.
    shared: usize,
}

impl<S: Clone + Eq + Hash, C: Cost> ClosestPath<S, C> {
    pub fn new(meter: &Meter) -> Self {
        Self { states: Buffer::new(meter), nearness: None, shared: 0 }
    }

    pub fn clear(&mut self) {
        self.states.clear();
        (self.nearness, self.shared) = (None, 0);
    }

    /// To be called whenever the trail is cut back to `len` states.
    #[inline]
    pub fn note_retreat(&mut self, len: usize) {
        self.shared = self.shared.min(len);
    }

    #[inline]
    pub fn is_beaten_by(&self, nearness: Nearness<C>) -> bool {
        self.nearness.is_none_or(|least| nearness < least)
    }

    /// Becomes `trail`, which ends at a goal. Only another goal can then replace it.
    pub fn copy_goal<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        trail: &Trail<S>,
    ) -> Result<(), StopReason> {
        self.copy(problem, trail, (C::zero(), C::zero()))
    }

    /// Becomes `trail`. If that is refused memory, the old path stays whole.
    #[cold]
    pub fn copy<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        trail: &Trail<S>,
        nearness: Nearness<C>,
    ) -> Result<(), StopReason> {
        let (len, states) = (self.states.len(), &mut self.states);
        let copied = trail
            .states_from(self.shared)
            .try_for_each(|it| states.push_state(problem, it.clone()));
        copied.inspect_err(|_| states.truncate_states(problem, len))?;
        states.remove_states(problem, self.shared..len);
        (self.nearness, self.shared) = (Some(nearness), trail.len());
        Ok(())
    }

    /// Takes the path of another search, if it is closer.
    #[cfg(feature = "parallel")]
    pub fn take_if_closer(&mut self, other: &mut Self) {
        if other.nearness.is_some_and(|it| self.is_beaten_by(it)) {
            std::mem::swap(&mut self.states, &mut other.states);
            (self.nearness, self.shared, other.shared) = (other.nearness, 0, 0);
        }
    }

    /// `None` before the first copy, and if there is no room for another.
    pub fn to_vec<P: SearchProblem<State = S>>(&self, context: &Context<'_, P>) -> Option<Vec<S>> {
        context.copy_states(&self.states).ok().filter(|states| !states.is_empty())
    }
}
