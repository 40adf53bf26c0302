//! One search on a cluster, from the first connection to the exit message.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::agreement::{SerializableProblem, compare_settings};
use super::bfs::{DistributedBfs, Ending};
use super::description::Cluster;
use super::error::{ClusterError, ClusterErrorKind, Failure, Halt};
use super::exchange::Exchange;
use super::link::{Exit, PeerStatus};
use super::rendezvous::{self, Links};
use super::trace::trace;
use crate::context::Context;
use crate::engine::Finding;
use crate::prelude::*;
use crate::tables::Buffer;

/// Searches for a goal, or else through the whole space. Returns the complete layers' sizes too.
pub(crate) fn search<P: SerializableProblem>(
    context: &mut Context<P>,
    cluster: &Cluster,
    seeks_goal: bool,
    visit: impl FnMut(&P::State, usize),
) -> Result<(Finding<P::State>, Vec<u64>), ClusterError> {
    let status = Arc::new(PeerStatus::default());
    let (mut links, mut exchange, mut layers) = (Links::new(), None, Buffer::new(context.meter));
    // A panic is caught, so that the peers can be told, and then resumed.
    let ending = panic::catch_unwind(AssertUnwindSafe(|| {
        rendezvous::connect(cluster, &status, &mut links, || context.poll().map(drop))?;
        let exchange = exchange.insert(Exchange::start(cluster.index, &links, status.clone())?);
        take_part(context, exchange, cluster.job, (seeks_goal, visit), &mut layers)
    }));
    status.exit.get_or_init(|| match &ending {
        Ok(Ok(_)) => Exit::Finished,
        Ok(Err(halt)) => exit_after(halt, cluster.index),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            let predicate = format!("panicked: {}", text.escape_debug());
            Exit::Failed(Failure::of(cluster.index, ClusterErrorKind::Panicked, predicate))
        }
    });
    match exchange {
        Some(exchange) => drop(exchange),
        None => links.iter().flatten().for_each(|link| link.send_exit()),
    }
    let layers = layers.into_vec();
    match ending.unwrap_or_else(|payload| panic::resume_unwind(payload)) {
        Ok(finding) => Ok((finding, layers)),
        Err(Halt::Stopped(reason)) => Ok((Err(reason), layers)),
        Err(Halt::Failed(failure)) => Err(cluster.error(&failure, layers)),
    }
}

fn take_part<P: SerializableProblem>(
    context: &mut Context<P>,
    exchange: &mut Exchange,
    job: u64,
    (seeks_goal, visit): (bool, impl FnMut(&P::State, usize)),
    layers: &mut Buffer<u64>,
) -> Result<Finding<P::State>, Halt> {
    let starts: Vec<_> = context.starts().collect();
    compare_settings(context, exchange, (job, seeks_goal), &starts)?;
    let mut search = DistributedBfs::new(context, exchange, (seeks_goal, visit), layers)?;
    let finding = match search.search(&starts)? {
        Ending::Goal(goal) => {
            Ok(Some(trace(search.context, search.exchange, &search.shard, goal)?))
        }
        Ending::Exhausted => Ok(None),
        Ending::Stopped(reason) => Err(reason),
    };
    // No process gives an answer until all have finished their checks.
    search.exchange.all_gather(search.context, &())?;
    Ok(finding)
}

fn exit_after(halt: &Halt, index: usize) -> Exit {
    match halt {
        Halt::Stopped(StopReason::TimeLimit) => Exit::TimeLimit,
        Halt::Stopped(StopReason::Cancelled) => Exit::Cancelled,
        Halt::Stopped(reason) => {
            let predicate = format!("stopped: {reason}");
            Exit::Failed(Failure::of(index, ClusterErrorKind::Stopped, predicate))
        }
        Halt::Failed(failure) => {
            Exit::Failed(Failure { process: failure.process.or(Some(index)), ..failure.clone() })
        }
    }
}
