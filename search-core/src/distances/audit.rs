//! Tests a loaded table against its problem, by Bellman's equation: a state's distance is the least,
//! over its moves, of the move's cost plus the distance after it.
//!
//! Testing every state would take as long as building the table. So it tests those nearest the goals,
//! and then those on random walks.

use std::hash::Hash;

use super::entries::Entries;
use super::error::TableError;
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::problem::cost::{Cost, lower};
use crate::problem::direction::{Backward, Direction, Forward};
use crate::problem::traits::Reversible;
use crate::report::stop_reason::StopReason;
use crate::store::bitmap::Bitmap;
use crate::store::domain::Domain;
use crate::store::hash::hash_of;
use crate::store::registry::Registry;

const NEAREST_STATES: usize = 10_000;
/// The walks take one step for so many of the table's states.
const STATES_A_STEP: usize = 4096;

pub(crate) fn audit<P: Reversible>(
    driver: &mut Driver<'_, '_, P>,
    entries: &Entries<P::State, P::Cost>,
) -> Result<(), TableError> {
    let Context { domain, meter, .. } = driver.context;
    let hashed = Domain { ranking: None, ..domain };
    let mut nearest = Registry::<_, Bitmap>::new(meter);
    nearest.reset(hashed)?;
    let mut before: Vec<_> = domain.problem.goals().into_iter().take(NEAREST_STATES + 1).collect();
    let has_all_goals = before.len() <= NEAREST_STATES;
    for id in 0..=NEAREST_STATES {
        while nearest.len() <= NEAREST_STATES
            && let Some(state) = before.pop()
        {
            nearest.add(hashed, hash_of(&state), state)?;
        }
        match nearest.states().get(id) {
            Some(state) => audit_state(driver, entries, state, &mut before)?,
            None if id == entries.len || !has_all_goals => return Ok(()),
            None => return Err(differs("it has distances for states that reach no goal")),
        }
    }
    let mut state = nearest.states()[NEAREST_STATES].clone();
    for step in 0..entries.len / STATES_A_STEP {
        audit_state(driver, entries, &state, &mut before)?;
        state = pick(&before, step).or(pick(nearest.states(), step)).unwrap_or(&state).clone();
    }
    Ok(())
}

/// `state` must be able to reach a goal. Its predecessors are left in `before`.
fn audit_state<P: Reversible>(
    driver: &mut Driver<'_, '_, P>,
    entries: &Entries<P::State, P::Cost>,
    state: &P::State,
    before: &mut Vec<P::State>,
) -> Result<(), TableError> {
    driver.poll()?;
    let domain = driver.context.domain;
    let distance = |state: &P::State| Some(entries.get(domain.key(state).ok()?, state)?.value);
    let mut least = domain.problem.is_goal(state).then(P::Cost::zero);
    Forward::moves(domain.problem, state, |_, next, cost| {
        let through = distance(&next).and_then(|after| after.checked_add(cost));
        through.into_iter().for_each(|through| lower(&mut least, through));
    });
    before.clear();
    Backward::moves(domain.problem, state, |(), previous, _| before.push(previous));
    if domain.problem.has_failed() {
        return Err(StopReason::ProblemFailed.into());
    }
    match (distance(state), least) {
        (Some(a), Some(b)) if !a.is_clearly_below(b) && !b.is_clearly_below(a) => Ok(()),
        _ => Err(differs("its distances do not fit this one's moves and goals")),
    }
}

fn pick<S>(states: &[S], seed: impl Hash) -> Option<&S> {
    states.get((hash_of(&hash_of(&seed)) >> 32) as usize % states.len().max(1))
}

fn differs(difference: &str) -> TableError {
    TableError::OtherProblem { difference: difference.into() }
}
