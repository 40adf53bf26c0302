//! Checks that all processes are running the same search.

use std::any::type_name;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::codec;
use super::error::{ClusterErrorKind, Failure, Halt};
use super::exchange::Exchange;
use crate::context::Context;
use crate::prelude::*;

/// A problem whose states can be sent between processes.
pub(crate) trait SerializableProblem:
    SearchProblem<State: Serialize + DeserializeOwned>
{
}
impl<P: SearchProblem<State: Serialize + DeserializeOwned>> SerializableProblem for P {}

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

/// A state with a digest of its key, goal test and moves in the sender's problem. The other processes
/// compute the same digest, to detect a problem that differs from theirs.
#[derive(Serialize, Deserialize)]
pub(super) struct Sample {
    #[serde(with = "serde_bytes")]
    state: Vec<u8>,
    digest: u64,
}

impl Sample {
    pub fn of<P: SerializableProblem>(
        context: &Context<P>,
        state: &P::State,
        seeks_goal: bool,
    ) -> Result<Self, Halt> {
        let mut bytes = Vec::new();
        let copy = codec::append_state(&mut bytes, state)?;
        let digest = examine(context, state, seeks_goal)?.0;
        // The copy is equal, but may have lost a field that `Eq` ignores and the moves depend on.
        if examine(context, &copy, seeks_goal)?.0 != digest {
            return Err(codec::changed_state().into());
        }
        Ok(Self { state: bytes, digest })
    }

    /// Checks a sample from `peer`, and returns the cost of its cheapest move. Recomputing the cost
    /// here means that costs are never sent, so they need no serde impls.
    pub fn check<P: SerializableProblem>(
        &self,
        context: &Context<P>,
        peer: usize,
        index: usize,
        seeks_goal: bool,
    ) -> Result<Option<P::Cost>, Halt> {
        let (digest, cheapest) = examine(context, &codec::decode(&self.state)?, seeks_goal)?;
        if digest != self.digest {
            let what = "problems: they disagree on a state's moves or goal";
            return Err(mismatch(peer, index, what));
        }
        Ok(cheapest)
    }
}

/// The digest of a [`Sample`] of `state`, and the cost of the state's cheapest move.
fn examine<P: SearchProblem>(
    context: &Context<P>,
    state: &P::State,
    seeks_goal: bool,
) -> Result<(u64, Option<P::Cost>)> {
    let key_and_goal = (context.key(state)?, seeks_goal && context.problem.is_goal(state));
    let (mut digest, mut cheapest) = (digest_of(&key_and_goal), None);
    Forward::moves(context.problem, state, |_, next, cost| {
        digest = digest_of(&(digest, next, format!("{cost:?}")));
        lower(&mut cheapest, cost);
    });
    if context.problem.has_failed() {
        return Err(StopReason::ProblemFailed);
    }
    Ok((digest, cheapest))
}
