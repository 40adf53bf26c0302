//! Checks that all processes are at work on the same search.

use std::any::type_name;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::codec;
use super::error::{ClusterErrorKind, Failure, Halt};
use super::exchange::Exchange;
use crate::context::Context;
use crate::prelude::*;

/// A problem whose states can travel.
pub(crate) trait SerializableProblem:
    SearchProblem<State: Serialize + DeserializeOwned>
{
}
impl<P: SearchProblem<State: Serialize + DeserializeOwned>> SerializableProblem for P {}

pub(super) fn mismatch(peer: usize, index: usize, what: &str) -> Halt {
    let predicate = format!("and process {index} have different {what}");
    Failure::of(peer, ClusterErrorKind::Mismatch, predicate).into()
}

/// Compares, before any work, all that must be the same everywhere.
pub(super) fn compare_settings<P: SearchProblem>(
    context: &mut Context<P>,
    exchange: &mut Exchange,
    (job, seeks_goal): (u64, bool),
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
    // Comparing all with the first has every process give the same message.
    for (peer, theirs) in all.iter().enumerate() {
        if let Some(setting) =
            (0..settings.len()).find(|&setting| theirs[setting] != all[0][setting])
        {
            return Err(mismatch(peer, 0, settings[setting].0));
        }
    }
    Ok(())
}

/// A state, and a digest of what its sender's problem makes of it, for the others to check.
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

    /// Checks a sample from `peer`, and returns the cost of its cheapest move. That is how costs
    /// are shared without serde impls of their own.
    pub fn check<P: SerializableProblem>(
        &self,
        context: &Context<P>,
        (peer, index): (usize, usize),
        seeks_goal: bool,
    ) -> Result<Option<P::Cost>, Halt> {
        let (digest, cheapest) = examine(context, &codec::decode(&self.state)?, seeks_goal)?;
        if digest != self.digest {
            return Err(mismatch(
                peer,
                index,
                "problems: they disagree on a state's moves or goal",
            ));
        }
        Ok(cheapest)
    }
}

fn examine<P: SearchProblem>(
    context: &Context<P>,
    state: &P::State,
    seeks_goal: bool,
) -> Result<(u64, Option<P::Cost>), StopReason> {
    let mut digest =
        digest_of(&(context.key(state)?, seeks_goal && context.problem.is_goal(state)));
    let mut cheapest = None;
    Forward::moves(context.problem, state, |_, next, cost| {
        digest = digest_of(&(digest, next, format!("{cost:?}")));
        lower(&mut cheapest, cost);
    });
    if context.problem.has_failed() {
        Err(StopReason::ProblemFailed)
    } else {
        Ok((digest, cheapest))
    }
}
