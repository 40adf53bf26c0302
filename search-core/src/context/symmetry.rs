//! Symmetry reduction (Ip and Dill, 1996).
//!
//! A search sees only canonical forms: of its starts, of its goals, and of the end of each move. A path
//! through those cannot be played, so it is walked again from the real start. At each step some move leads
//! to a state with the next canonical form.

use crate::prelude::*;

pub(crate) type Canonical<P> = fn(&P, &<P as SearchProblem>::State) -> <P as SearchProblem>::State;

/// [`Symmetric`] as function pointers, so that only the callers of `.symmetric()` compile this code.
pub(crate) struct Symmetry<P: SearchProblem> {
    pub canonical: Canonical<P>,
    /// Replaces the canonical forms on a path by real states, beginning with one of the given starts.
    pub realize: Realize<P, P::State>,
}

type Realize<P, S> = fn(&P, &mut dyn Iterator<Item = S>, &mut [S]) -> Result<()>;

impl<P: Symmetric> Symmetry<P> {
    pub fn new() -> Self {
        Self { canonical: P::canonical, realize }
    }
}

impl<P: SearchProblem> Symmetry<P> {
    /// It takes the state by value and out of line, so that other searches can keep theirs in registers.
    #[cold]
    #[inline(never)]
    pub fn apply(&self, problem: &P, state: P::State) -> P::State {
        (self.canonical)(problem, &state)
    }
}

fn realize<P: Symmetric>(
    problem: &P,
    mut starts: &mut dyn Iterator<Item = P::State>,
    path: &mut [P::State],
) -> Result<()> {
    let mut real = (&mut starts).find(|start| path.first() == Some(&problem.canonical(start)));
    for step in 0..path.len() {
        let state = real.filter(|it| problem.is_goal(it) == problem.is_goal(&path[step]));
        path[step] = state.ok_or(StopReason::MissingMove)?;
        real = path.get(step + 1).and_then(|next| cheapest_move(problem, &path[step], next));
        if problem.has_failed() {
            return Err(StopReason::ProblemFailed);
        }
    }
    Ok(())
}

/// The end of the cheapest move from `state` to a state with this `canonical` form.
fn cheapest_move<P: Symmetric>(
    problem: &P,
    state: &P::State,
    canonical: &P::State,
) -> Option<P::State> {
    let mut cheapest: Option<(P::State, P::Cost)> = None;
    Forward::moves(problem, state, |_, next, cost| {
        let is_cheaper = cheapest.as_ref().is_none_or(|(_, least)| cost < *least);
        if is_cheaper && problem.canonical(&next) == *canonical {
            cheapest = Some((next, cost));
        }
    });
    cheapest.map(|(next, _)| next)
}
