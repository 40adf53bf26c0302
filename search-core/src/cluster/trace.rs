//! Follows parents from a goal back to a start, across processes.

use super::agreement::{SerializableProblem, mismatch};
use super::error::Halt;
use super::exchange::Exchange;
use super::shard::{Address, Shard};
use crate::context::Context;
use crate::prelude::*;

/// The states from a start to `goal`, which every process learns and checks for itself.
pub(super) fn trace<P: SerializableProblem>(
    context: &mut Context<P>,
    exchange: &mut Exchange,
    shard: &Shard<P::State>,
    goal: Address,
) -> Result<Vec<P::State>, Halt> {
    let index = exchange.index;
    let mut path = Vec::new();
    let mut next = Some(goal);
    while let Some(Address { process: owner, .. }) = next {
        let mut stretch = Vec::new();
        while let Some(Address { id, .. }) = next.filter(|next| next.process == index) {
            stretch.push(shard.registry.state(id)?.into_owned());
            next = shard.parent(id);
        }
        (stretch, next) = exchange.all_gather(context, &(stretch, next))?.swap_remove(owner);
        let is_first = path.is_empty();
        let joined = path.last().into_iter().chain(&stretch).rev().cloned().collect();
        let problem = context.problem;
        // The owner skips this check, since the whole path is retraced at the end.
        if owner != index
            && (is_first && !problem.is_goal(&stretch[0])
                || matches!(retrace(problem, joined), Err(StopReason::MissingMove)))
        {
            return Err(mismatch(owner, index, "problems: the path of one fails in the other"));
        }
        path.append(&mut stretch);
    }
    path.reverse();
    Ok(path)
}
