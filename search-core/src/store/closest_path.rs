//! The best path that a depth-first search has been on.

use std::hash::Hash;

use crate::context::Context;
use crate::limits::Meter;
use crate::prelude::*;
use crate::tables::{Buffer, PathStack};

/// How near a path comes to a goal: its estimate, and among equal estimates its cost.
pub(super) type Nearness<C> = (C, C);

/// A copy of the search's path at the least [`Nearness`] so far.
pub(crate) struct ClosestPath<S, C> {
    pub states: Buffer<S>,
    nearness: Option<Nearness<C>>,
    /// How many of `states` are still on the path. Copying only the rest keeps deep paths linear.
    shared: usize,
}

impl<S: Clone + Eq + Hash, C: Cost> ClosestPath<S, C> {
    pub fn new(meter: &Meter) -> Self {
        Self { states: Buffer::new(meter), nearness: None, shared: 0 }
    }

    /// To be called whenever the path is cut back to `len` states.
    pub fn note_retreat(&mut self, len: usize) {
        self.shared = self.shared.min(len);
    }

    pub fn is_beaten_by(&self, nearness: Nearness<C>) -> bool {
        self.nearness.is_none_or(|least| nearness < least)
    }

    /// Becomes `path`. If that is refused memory, the old path stays whole.
    #[cold]
    pub fn copy<P: SearchProblem<State = S>>(
        &mut self,
        problem: &P,
        path: &PathStack<S>,
        nearness: Nearness<C>,
    ) -> Result<()> {
        let (len, states) = (self.states.len(), &mut self.states);
        let copied =
            path.states_from(self.shared).try_for_each(|it| states.push_state(problem, it.clone()));
        copied.inspect_err(|_| states.truncate_states(problem, len))?;
        states.remove_states(problem, self.shared..len);
        (self.nearness, self.shared) = (Some(nearness), path.len());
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
    pub fn to_vec<P: SearchProblem<State = S>>(&self, context: &Context<P>) -> Option<Vec<S>> {
        context.copy_states(&self.states).ok().filter(|states| !states.is_empty())
    }
}
