//! Checks that all processes are running the same search.

use std::any::type_name;

use super::exchange::Exchange;
use super::prelude::*;

pub(super) fn mismatch(peer: usize, index: usize, what: &str) -> Halt {
    let detail = format!("and process {index} have different {what}");
    Failure::of(peer, ClusterErrorKind::Mismatch, detail).into()
}

/// Checks, before the search starts, that every process has the same problem and settings.
pub(super) fn compare_settings<P: SearchProblem>(
    context: &mut Context<P>,
    exchange: &mut Exchange,
    job: u64,
    seeks_goal: bool,
    starts: &[P::State],
) -> Result<(), Halt> {
    let settings = [
        ("word sizes", usize::BITS.into()),
        ("byte orders", 1_u64.to_le()),
        ("problems: their jobs differ", job),
        ("problems: their states differ in type", digest_of(type_name::<P::State>())),
        ("searches: only one is symmetric", context.settings.is_symmetric().into()),
        ("problems: their starts differ", digest_of(starts)),
        ("searches: one seeks a goal and one explores", seeks_goal.into()),
        ("storage: dense and hashed, or unequal ranks", digest_of(&context.settings.rank_count())),
        ("limits on expansions", context.monitor.limits.expansions),
        ("cost limits", digest_of(&format!("{:?}", context.settings.max_cost))),
    ];
    let all = exchange.all_gather(context, &settings.map(|(_, value)| value))?;
    // Each process is compared with process 0, so that they all report the same mismatch.
    for (peer, theirs) in all.iter().enumerate() {
        if let Some(at) = (0..settings.len()).find(|&at| theirs[at] != all[0][at]) {
            return Err(mismatch(peer, 0, settings[at].0));
        }
    }
    Ok(())
}
