//! Tests a loaded table against its problem.

use super::error::TableError;
use crate::context::Context;
use crate::prelude::*;
use crate::store::EntriesOf;
use crate::tables::hash_of;

/// The spot check's random walk takes `FEWEST_STEPS`, plus one step for this many states in the table.
const STATES_PER_STEP: usize = 4096;
const FEWEST_STEPS: usize = 16;
const MOST_GOALS: usize = 1000;
/// How many entries are compared between checks of the limits.
const RANKS_PER_POLL: usize = 1 << 16;

const MISFIT: &str = "its distances do not fit this one's moves and goals";
const SURPLUS: &str = "it has distances for states that reach no goal";

/// Compares every entry of the `saved` table with that of one that was `built` just now.
pub(crate) fn compare<P: SearchProblem>(
    context: &mut Context<P>,
    [saved, built]: [&EntriesOf<P>; 2],
    ranks: usize,
) -> Result<(), TableError> {
    for rank in 0..ranks {
        if rank % RANKS_PER_POLL == 0 {
            context.poll()?;
        }
        match [saved, built].map(|entries| entries.distance_at(rank)) {
            [None, None] => {}
            [Some(saved), Some(built)] if is_same(saved, built) => {}
            [Some(_), None] => return Err(TableError::other_problem(SURPLUS)),
            _ => return Err(TableError::other_problem(MISFIT)),
        }
    }
    Ok(())
}

/// Another machine or release may have rounded a float's last digit the other way.
fn is_same<C: Cost>(a: Sum<C>, b: Sum<C>) -> bool {
    let Some((primitive, precision)) = as_float() else { return a == b };
    let [a, b] = [a.value, b.value].map(primitive.to_f64);
    (a - b).abs() <= b * precision.epsilon
}

/// Checks the goals, and the states on a random walk backward from them. This often catches an
/// `identified_by` key that leaves out part of the problem.
pub(crate) fn spot_check<P: Reversible>(
    context: &mut Context<P>,
    entries: &EntriesOf<P>,
) -> Result<(), TableError> {
    let goals: Vec<_> = context.goals().take(MOST_GOALS).collect();
    let mut before = Vec::new();
    goals.iter().try_for_each(|goal| check_state(context, entries, goal, &mut before))?;
    for step in 0..FEWEST_STEPS + entries.len / STATES_PER_STEP {
        let Some(state) = pick(&before, step).or(pick(&goals, step)).cloned() else { break };
        check_state(context, entries, &state, &mut before)?;
    }
    Ok(())
}

/// Checks Bellman's equation: a state's distance is the minimum, over its moves, of the move's cost
/// plus the successor's distance.
///
/// `state` must be able to reach a goal. Its predecessors are left in `before`.
fn check_state<P: Reversible>(
    context: &mut Context<P>,
    entries: &EntriesOf<P>,
    state: &P::State,
    before: &mut Vec<P::State>,
) -> Result<(), TableError> {
    context.poll()?;
    let distance = |state: P::State| {
        let state = context.settings.canonical(context.problem, state);
        Some(entries.get(context.key(&state).ok()?, &state)?.value)
    };
    let mut least = context.problem.is_goal(state).then(P::Cost::zero);
    Forward::moves(context.problem, state, |_, next, cost| {
        let through = distance(next).and_then(|after| after.checked_add(cost));
        through.into_iter().for_each(|through| lower(&mut least, through));
    });
    before.clear();
    Backward::moves(context.problem, state, |(), previous, _| before.push(previous));
    if context.problem.has_failed() {
        return Err(StopReason::ProblemFailed.into());
    }
    match (distance(state.clone()), least) {
        (Some(a), Some(b)) if is_close(a, b) => Ok(()),
        _ => Err(TableError::other_problem(MISFIT)),
    }
}

/// A pseudorandom one of `states`, if there are any.
fn pick<S>(states: &[S], seed: usize) -> Option<&S> {
    states.get((hash_of(&hash_of(&seed)) >> 32) as usize % states.len().max(1))
}
