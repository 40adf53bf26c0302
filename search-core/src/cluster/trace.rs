//! Follows parents from a goal back to a start, across processes.

use super::agreement::{Portable, mismatch};
use super::error::Halt;
use super::exchange::Exchange;
use super::share::{Address, Share};
use crate::algorithms::run::Run;
use crate::contract::path::retrace;
use crate::contract::stop_reason::StopReason;

/// The states from a start to `goal`, which every process learns and checks for itself.
pub(super) fn trace<P: Portable>(
    run: &mut Run<'_, P>,
    exchange: &mut Exchange,
    share: &Share<P::State>,
    goal: Address,
) -> Result<Vec<P::State>, Halt> {
    let index = exchange.index;
    let mut trail = Vec::new();
    let mut next = Some(goal);
    while let Some(Address { process: teller, .. }) = next {
        let mut stretch = Vec::new();
        while let Some(Address { id, .. }) = next.filter(|next| next.process == index) {
            stretch.push(share.visited.states[id].clone());
            next = share.parent(id);
        }
        (stretch, next) = exchange.tell(&mut run.monitor, &(stretch, next))?.swap_remove(teller);
        let is_first = trail.is_empty();
        let joined = trail.last().into_iter().chain(&stretch).rev().cloned().collect();
        let problem = run.space.problem;
        // The teller made these moves itself. If it cannot again, the report will say so.
        if teller != index
            && (is_first && !problem.is_goal(&stretch[0])
                || matches!(retrace(problem, joined), Err(StopReason::MissingMove)))
        {
            return Err(mismatch(teller, index, "problems: the path of one fails in the other"));
        }
        trail.append(&mut stretch);
    }
    trail.reverse();
    Ok(trail)
}
