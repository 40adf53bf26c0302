//! The part of a state space that a check looks at.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::hash::DefaultHasher;

use super::fault::Fault;
use crate::prelude::*;

pub(super) type FaultOf<P> = Fault<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;
pub(super) type Moves<P> = Vec<(<P as SearchProblem>::State, <P as SearchProblem>::Cost)>;

/// Kept apart from the engine's own tables, which assume what is being checked.
pub(super) struct Sample<P: SearchProblem> {
    pub states: Vec<P::State>,
    // A fixed hasher, so that a broken `Hash` gives the same counterexample on every run.
    ids: HashMap<P::State, usize, BuildHasherDefault<DefaultHasher>>,
    pub is_complete: bool,
}

impl<P: SearchProblem> Sample<P> {
    pub fn new() -> Self {
        Self { states: Vec::new(), ids: HashMap::default(), is_complete: true }
    }

    pub fn id(&self, state: &P::State) -> Option<usize> {
        self.ids.get(state).copied()
    }

    /// Adds up to `budget` states, breadth-first from `roots`.
    pub fn spread(
        &mut self,
        roots: impl IntoIterator<Item = P::State>,
        budget: usize,
        mut neighbours: impl FnMut(&P::State) -> Result<Moves<P>, FaultOf<P>>,
    ) -> Result<(), FaultOf<P>> {
        let mut walk = Self::new();
        roots.into_iter().take(budget.saturating_add(1)).for_each(|root| walk.add(root, budget));
        let mut done = 0;
        while let Some(state) = walk.states.get(done).filter(|_| walk.is_complete) {
            neighbours(state)?.into_iter().for_each(|(next, _)| walk.add(next, budget));
            done += 1;
        }
        self.is_complete &= walk.is_complete;
        walk.states.into_iter().for_each(|state| self.add(state, usize::MAX));
        Ok(())
    }

    /// Fails if a check has tested nothing, unless that is because the space holds nothing to test.
    pub fn require(&self, has_tested: bool) -> Result<(), FaultOf<P>> {
        let untested = Fault::Untested { states: self.states.len() };
        (has_tested || self.is_complete).then_some(()).ok_or(untested)
    }

    /// Adds `state` if it is new, and there are fewer than `budget`.
    pub fn add(&mut self, state: P::State, budget: usize) {
        if self.ids.contains_key(&state) {
            return;
        }
        if self.states.len() == budget {
            self.is_complete = false;
            return;
        }
        self.ids.insert(state.clone(), self.states.len());
        self.states.push(state);
    }
}

/// The moves from `state`, all of them valid.
pub(super) fn successors<P: SearchProblem>(
    problem: &P,
    state: &P::State,
) -> Result<Moves<P>, FaultOf<P>> {
    let mut moves = Vec::new();
    Forward::moves(problem, state, |_, next, cost| moves.push((next, cost)));
    if problem.has_failed() {
        return Err(Fault::ProblemFailed { state: state.clone() });
    }
    match moves.iter().find(|(_, cost)| !is_valid(*cost)).cloned() {
        Some((to, cost)) => Err(Fault::InvalidCost { from: state.clone(), to, cost }),
        None => Ok(moves),
    }
}
