//! Checks of the traits' own methods.

use std::collections::{HashMap, HashSet};

use super::fault::Fault;
use super::sample::{Checked, Moves, Sample, ensure};
use crate::prelude::*;
use crate::tables::{for_each_masked, hash_of};

/// Equal states with different hashes can only be found by comparing every pair, so few are compared.
const PAIRWISE_STATES: usize = 2000;
/// `goals` must be finite, but a check must end even if it is not.
const MOST_GOALS: usize = 1 << 20;

pub(super) fn hashing<P: SearchProblem>(sample: &Sample<P>) -> Checked<P> {
    for (id, state) in sample.states.iter().enumerate().take(PAIRWISE_STATES) {
        let copy = state.clone();
        let mut others = sample.states[..id].iter().chain([&copy]);
        if let Some(first) = others.find(|&it| it == state && hash_of(it) != hash_of(state)) {
            return Err(Fault::HashDisagrees { first: first.clone(), second: copy.clone() });
        }
    }
    Ok(())
}

pub(super) fn determinism<P: SearchProblem>(sample: &Sample<P>) -> Checked<P> {
    let not_deterministic = |state: &P::State| Fault::NotDeterministic { state: state.clone() };
    // A state's twin is an equal state reached by another path. It may differ in fields that `Eq` ignores.
    let mut twins = sample.states.clone();
    for state in &sample.states {
        let moves = sample.successors(state)?;
        ensure(moves == sample.successors(state)?, || not_deterministic(state))?;
        for (next, _) in moves {
            if let Some(id) = sample.id(&next) {
                twins[id] = next;
            }
        }
    }
    for (state, twin) in sample.states.iter().zip(&twins) {
        ensure(sample.successors(state)? == sample.successors(twin)?, || not_deterministic(state))?;
    }
    Ok(())
}

pub(super) fn predecessors<P: Reversible>(problem: &P, state: &P::State) -> Moves<P> {
    let mut moves = Vec::new();
    Backward::moves(problem, state, |(), previous, cost| moves.push((previous, cost)));
    moves
}

pub(super) fn reversal<P: Reversible>(sample: &Sample<P>) -> Checked<P> {
    let problem = sample.problem;
    let goals: Vec<P::State> = problem.goals().into_iter().take(MOST_GOALS).collect();
    for goal in &goals {
        ensure(problem.is_goal(goal), || Fault::FalseGoal { state: goal.clone() })?;
    }
    let listed: HashSet<&P::State> = goals.iter().collect();
    let lists = |moves: Moves<P>, state: &P::State, cost: P::Cost| {
        moves.iter().any(|(end, other)| end == state && is_valid(*other) && is_close(*other, cost))
    };
    for state in &sample.states {
        if problem.is_goal(state) && goals.len() < MOST_GOALS && !listed.contains(state) {
            return Err(Fault::UnlistedGoal { state: state.clone() });
        }
        for (to, cost) in sample.successors(state)? {
            let is_mirrored = lists(predecessors(problem, &to), state, cost);
            ensure(is_mirrored, || Fault::MissingPredecessor { from: state.clone(), to, cost })?;
        }
        for (from, cost) in predecessors(problem, state) {
            let is_mirrored = lists(sample.successors(&from)?, state, cost);
            ensure(is_mirrored, || Fault::MissingSuccessor { from, to: state.clone(), cost })?;
        }
    }
    Ok(())
}

pub(super) fn ranks<P: Ranked>(sample: &Sample<P>) -> Checked<P> {
    let mut owners = HashMap::new();
    for state in &sample.states {
        let (rank, count) = (sample.problem.rank(state), sample.problem.rank_count());
        ensure(rank < count, || Fault::RankOutOfRange { state: state.clone(), rank })?;
        if let Some(first) = owners.insert(rank, state).filter(|&first| first != state) {
            return Err(Fault::RankCollision { first: first.clone(), second: state.clone(), rank });
        }
    }
    Ok(())
}

pub(super) fn unranking<P: Unranked>(sample: &Sample<P>) -> Checked<P> {
    let problem = sample.problem;
    for state in sample.states.iter().cloned() {
        let rank = problem.rank(&state);
        ensure(problem.unrank(rank) == state, || Fault::WrongUnrank { state, rank })?;
    }
    for from in sample.states.iter().filter(|_| problem.is_undirected()) {
        for (to, _) in sample.successors(from)? {
            let can_return = sample.successors(&to)?.iter().any(|(back, _)| back == from);
            ensure(can_return, || Fault::OneWayMove { from: from.clone(), to })?;
        }
    }
    let count = if problem.uses_every_rank() { problem.rank_count() } else { 0 };
    // The stride is odd, so that the sampled ranks have every pattern of low bits.
    for rank in (0..count).step_by((count / sample.states.len().max(1)) | 1) {
        let state = problem.unrank(rank);
        ensure(problem.rank(&state) == rank, || Fault::WrongUnrank { state, rank })?;
    }
    Ok(())
}

pub(super) fn masks<P: Masked>(sample: &Sample<P>) -> Checked<P> {
    let mut first_cost = None;
    for state in &sample.states {
        let (moves, mut masked) = (sample.successors(state)?, Vec::new());
        for_each_masked(sample.problem, state, |next| masked.push(next));
        let is_right = moves.iter().all(|&(_, cost)| cost == *first_cost.get_or_insert(cost))
            && moves.into_iter().map(|(next, _)| Some(next)).eq(masked);
        ensure(is_right, || Fault::WrongMasks { state: state.clone() })?;
    }
    Ok(())
}
