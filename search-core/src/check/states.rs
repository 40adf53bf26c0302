//! Checks of the traits' own methods.

use std::collections::{HashMap, HashSet};

use super::fault::Fault;
use super::sample::{FaultOf, Moves, Sample, successors};
use crate::prelude::*;
use crate::tables::hash_of;

/// Equal states with different hashes can only be found by comparing every pair.
const PAIRWISE_STATES: usize = 2000;
/// `goals` must be finite, but a check must end even if it is not.
const MOST_GOALS: usize = 1 << 20;

pub(super) fn hashing<P: SearchProblem>(sample: &Sample<P>) -> Result<(), FaultOf<P>> {
    let states = &sample.states[..sample.states.len().min(PAIRWISE_STATES)];
    for (id, second) in states.iter().enumerate() {
        let copy = second.clone();
        let mut others = states[..id].iter().chain([&copy]);
        if let Some(first) =
            others.find(|&first| first == second && hash_of(first) != hash_of(second))
        {
            return Err(Fault::HashDisagrees { first: first.clone(), second: copy.clone() });
        }
    }
    Ok(())
}

pub(super) fn determinism<P: SearchProblem>(
    problem: &P,
    sample: &Sample<P>,
) -> Result<(), FaultOf<P>> {
    // A twin is equal, but came by the latest path, and may differ in what `Eq` ignores.
    let mut twins = sample.states.clone();
    for state in &sample.states {
        let moves = successors(problem, state)?;
        if moves != successors(problem, state)? {
            return Err(Fault::NotDeterministic { state: state.clone() });
        }
        for (next, _) in moves {
            if let Some(id) = sample.id(&next) {
                twins[id] = next;
            }
        }
    }
    for (state, twin) in sample.states.iter().zip(&twins) {
        if successors(problem, state)? != successors(problem, twin)? {
            return Err(Fault::NotDeterministic { state: state.clone() });
        }
    }
    Ok(())
}

pub(super) fn predecessors<P: Reversible>(problem: &P, state: &P::State) -> Moves<P> {
    let mut moves = Vec::new();
    Backward::moves(problem, state, |(), previous, cost| moves.push((previous, cost)));
    moves
}

pub(super) fn reversal<P: Reversible>(problem: &P, sample: &Sample<P>) -> Result<(), FaultOf<P>> {
    let goals: Vec<P::State> = problem.goals().into_iter().take(MOST_GOALS).collect();
    if let Some(state) = goals.iter().find(|goal| !problem.is_goal(goal)).cloned() {
        return Err(Fault::FalseGoal { state });
    }
    let listed: HashSet<&P::State> = goals.iter().collect();
    let lists = |moves: Moves<P>, state: &P::State, cost: P::Cost| {
        let is_same = |other: P::Cost| {
            is_valid(other) && !other.is_clearly_below(cost) && !cost.is_clearly_below(other)
        };
        moves.iter().any(|(end, other)| end == state && is_same(*other))
    };
    for state in &sample.states {
        if problem.is_goal(state) && goals.len() < MOST_GOALS && !listed.contains(state) {
            return Err(Fault::UnlistedGoal { state: state.clone() });
        }
        for (to, cost) in successors(problem, state)? {
            if !lists(predecessors(problem, &to), state, cost) {
                return Err(Fault::MissingPredecessor { from: state.clone(), to, cost });
            }
        }
        for (from, cost) in predecessors(problem, state) {
            if !lists(successors(problem, &from)?, state, cost) {
                return Err(Fault::MissingSuccessor { from, to: state.clone(), cost });
            }
        }
    }
    Ok(())
}

pub(super) fn ranks<P: Ranked>(problem: &P, sample: &Sample<P>) -> Result<(), FaultOf<P>> {
    let mut owners = HashMap::new();
    for state in &sample.states {
        let rank = problem.rank(state);
        if rank >= problem.rank_count() {
            return Err(Fault::RankOutOfRange { state: state.clone(), rank });
        }
        if let Some(first) = owners.insert(rank, state).filter(|&first| first != state) {
            return Err(Fault::RankCollision { first: first.clone(), second: state.clone(), rank });
        }
    }
    Ok(())
}

pub(super) fn unranking<P: Unranked>(problem: &P, sample: &Sample<P>) -> Result<(), FaultOf<P>> {
    for state in &sample.states {
        let rank = problem.rank(state);
        if problem.unrank(rank) != *state {
            return Err(Fault::WrongUnrank { state: state.clone(), rank });
        }
    }
    for from in sample.states.iter().filter(|_| problem.is_undirected()) {
        for (to, _) in successors(problem, from)? {
            if !successors(problem, &to)?.iter().any(|(back, _)| back == from) {
                return Err(Fault::OneWayMove { from: from.clone(), to });
            }
        }
    }
    let count = if problem.uses_every_rank() { problem.rank_count() } else { 0 };
    // An odd stride meets the low digits of a rank in every form.
    for rank in (0..count).step_by((count / sample.states.len().max(1)) | 1) {
        let state = problem.unrank(rank);
        if problem.rank(&state) != rank {
            return Err(Fault::WrongUnrank { state, rank });
        }
    }
    Ok(())
}

#[cfg(feature = "serde")]
pub(super) fn packing<P>(sample: &Sample<P>) -> Result<(), FaultOf<P>>
where
    P: SearchProblem<State: serde::Serialize + serde::de::DeserializeOwned>,
{
    let packing = crate::tables::Packing::postcard();
    let lost =
        sample.states.iter().find(|&state| packing.round_trip(state).as_ref() != Some(state));
    lost.map_or(Ok(()), |state| Err(Fault::NotPackable { state: state.clone() }))
}
