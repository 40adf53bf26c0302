//! Follows parents from a goal back to a start, across processes.

use super::agreement::{SerializableProblem, mismatch};
use super::error::Halt;
use super::exchange::Exchange;
use super::shard::{Address, Shard};
use crate::engine::driver::Driver;
use crate::report::path::retrace;
use crate::report::stop_reason::StopReason;

/// The states from a start to `goal`, which every process learns and checks for itself.
pub(super) fn trace<P: SerializableProblem>(
    driver: &mut Driver<'_, '_, P>,
    exchange: &mut Exchange,
    shard: &Shard<P::State>,
    goal: Address,
) -> Result<Vec<P::State>, Halt> {
    let index = exchange.index;
    let mut trail = Vec::new();
    let mut next = Some(goal);
    while let Some(Address { process: owner, .. }) = next {
        let mut stretch = Vec::new();
        while let Some(Address { id, .. }) = next.filter(|next| next.process == index) {
            stretch.push(shard.registry.state(id)?.into_owned());
            next = shard.parent(id);
        }
        (stretch, next) = exchange.all_gather(driver, &(stretch, next))?.swap_remove(owner);
        let is_first = trail.is_empty();
        let joined = trail.last().into_iter().chain(&stretch).rev().cloned().collect();
        let problem = driver.context.domain.problem;
        // The owner skips this check, since the whole path is retraced at the end.
        if owner != index
            && (is_first && !problem.is_goal(&stretch[0])
                || matches!(retrace(problem, joined), Err(StopReason::MissingMove)))
        {
            return Err(mismatch(owner, index, "problems: the path of one fails in the other"));
        }
        trail.append(&mut stretch);
    }
    trail.reverse();
    Ok(trail)
}
