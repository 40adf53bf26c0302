//! A problem whose states own memory, so that `.packed()` does not leave them as they are.

use search_core::{Reversible, SearchProblem, Symmetric};

/// The same problem, with each state in a `Box`.
#[derive(Debug)]
pub struct Boxed<P>(pub P);

impl<P: SearchProblem> SearchProblem for Boxed<P> {
    type State = Box<P::State>;
    type Action = P::Action;
    type Cost = P::Cost;

    fn start(&self) -> Self::State {
        Box::new(self.0.start())
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        self.0.is_goal(state)
    }

    fn successors(
        &self,
        state: &Self::State,
        mut emit: impl FnMut(P::Action, Self::State, P::Cost),
    ) {
        self.0.successors(state, |action, next, cost| emit(action, Box::new(next), cost));
    }
}

impl<P: Reversible> Reversible for Boxed<P> {
    fn goals(&self) -> impl IntoIterator<Item = Self::State> {
        self.0.goals().into_iter().map(Box::new)
    }

    fn predecessors(&self, state: &Self::State, mut emit: impl FnMut(Self::State, P::Cost)) {
        self.0.predecessors(state, |before, cost| emit(Box::new(before), cost));
    }
}

impl<P: Symmetric> Symmetric for Boxed<P> {
    fn canonical(&self, state: &Self::State) -> Self::State {
        Box::new(self.0.canonical(state))
    }
}
