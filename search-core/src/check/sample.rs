//! The part of a state space that a check looks at.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use super::fault::Fault;
use crate::prelude::*;

/// A `T`, or a counterexample in problem `P`.
pub(super) type Checked<P, T = ()> =
    Result<T, Fault<<P as SearchProblem>::State, <P as SearchProblem>::Cost>>;
pub(super) type Moves<P> = Vec<(<P as SearchProblem>::State, <P as SearchProblem>::Cost)>;
pub(super) type Neighbours<P> =
    fn(&Sample<P>, &<P as SearchProblem>::State) -> Checked<P, Moves<P>>;

/// A set of states. It avoids the engine's tables, since they rely on the properties being checked.
pub(super) struct Sample<'a, P: SearchProblem> {
    pub problem: &'a P,
    pub states: Vec<P::State>,
    // A fixed hasher, so that a broken `Hash` gives the same counterexample on every run.
    ids: HashMap<P::State, usize, BuildHasherDefault<DefaultHasher>>,
    /// False if a state was left out because the sample was full.
    pub is_complete: bool,
    /// `None` unless the problem is checked as reversible.
    pub predecessors: Option<Neighbours<P>>,
}

impl<'a, P: SearchProblem> Sample<'a, P> {
    pub fn new(problem: &'a P) -> Self {
        Self {
            problem,
            states: Vec::new(),
            ids: HashMap::default(),
            is_complete: true,
            predecessors: None,
        }
    }

    pub fn id(&self, state: &P::State) -> Option<usize> {
        self.ids.get(state).copied()
    }

    /// Adds up to `budget` states, breadth-first from `roots`.
    pub fn spread(
        &mut self,
        roots: impl IntoIterator<Item = P::State>,
        budget: usize,
        neighbours: Neighbours<P>,
    ) -> Checked<P> {
        let mut walk = Self::new(self.problem);
        roots.into_iter().take(budget.saturating_add(1)).for_each(|root| walk.add(root, budget));
        let mut done = 0;
        while let Some(state) = walk.states.get(done).filter(|_| walk.is_complete) {
            neighbours(self, state)?.into_iter().for_each(|(next, _)| walk.add(next, budget));
            done += 1;
        }
        self.is_complete &= walk.is_complete;
        walk.states.into_iter().for_each(|state| self.add(state, usize::MAX));
        Ok(())
    }

    /// Fails if a check has tested nothing, unless that is because the space holds nothing to test.
    pub fn require(&self, has_tested: bool) -> Checked<P> {
        ensure(has_tested || self.is_complete, || Fault::Untested { states: self.states.len() })
    }

    /// Adds `state` if it is new and the sample has fewer than `budget` states.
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

    /// The moves from `state`. Fails if the problem does, or if a cost is invalid.
    pub fn successors(&self, state: &P::State) -> Checked<P, Moves<P>> {
        let mut moves = Vec::new();
        Forward::moves(self.problem, state, |_, next, cost| moves.push((next, cost)));
        ensure(!self.problem.has_failed(), || Fault::ProblemFailed { state: state.clone() })?;
        match moves.iter().find(|(_, cost)| !is_valid(*cost)).cloned() {
            Some((to, cost)) => Err(Fault::InvalidCost { from: state.clone(), to, cost }),
            None => Ok(moves),
        }
    }
}

/// Fails with `fault` unless `condition` holds.
pub(super) fn ensure<F>(condition: bool, fault: impl FnOnce() -> F) -> Result<(), F> {
    if condition { Ok(()) } else { Err(fault()) }
}
