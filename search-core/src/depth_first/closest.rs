//! The best path that a depth-first search has been on.

use std::hash::Hash;

use crate::engine::context::Context;
use crate::problem::cost::Cost;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Meter;
use crate::store::trail::Trail;

/// A copy of the trail at the smallest estimate so far.
pub(super) struct ClosestPath<S, C> {
    pub states: Buffer<S>,
    h: Option<C>,
    /// How many of `states` are still on the trail. Copying only the rest keeps deep paths linear.
    shared: usize,
}

impl<S: Clone + Eq + Hash, C: Cost> ClosestPath<S, C> {
    pub fn new(meter: &Meter) -> Self {
        Self { states: Buffer::new(meter), h: None, shared: 0 }
    }

    pub fn clear(&mut self) {
        self.states.clear();
        (self.h, self.shared) = (None, 0);
    }

    /// To be called whenever the trail is cut back to `len` states.
    #[inline]
    pub fn note_retreat(&mut self, len: usize) {
        self.shared = self.shared.min(len);
    }

    #[inline]
    pub fn is_beaten_by(&self, h: C) -> bool {
        self.h.is_none_or(|least| h < least)
    }

    /// Becomes `trail`, whose estimate is `h`. If that is refused memory, the old path stays whole.
    #[cold]
    pub fn copy<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        trail: &Trail<S>,
        h: C,
    ) -> Result<(), StopReason> {
        let (len, states) = (self.states.len(), &mut self.states);
        let copied = trail
            .states_from(self.shared)
            .try_for_each(|it| states.push_state(problem, it.clone()));
        copied.inspect_err(|_| states.truncate_states(problem, len))?;
        states.remove_states(problem, self.shared..len);
        (self.h, self.shared) = (Some(h), trail.len());
        Ok(())
    }

    /// Takes the path of another search, if its estimate is smaller.
    #[cfg(feature = "parallel")]
    pub fn take_if_closer(&mut self, other: &mut Self) {
        if other.h.is_some_and(|h| self.is_beaten_by(h)) {
            std::mem::swap(&mut self.states, &mut other.states);
            (self.h, self.shared, other.shared) = (other.h, 0, 0);
        }
    }

    /// `None` before the first copy, and if there is no room for another.
    pub fn to_vec<P: SearchProblem<State = S>>(&self, context: &Context<'_, P>) -> Option<Vec<S>> {
        context.copy_states(&self.states).ok().filter(|states| !states.is_empty())
    }
}
