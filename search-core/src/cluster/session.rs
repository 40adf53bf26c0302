//! One search on a cluster, from the first connection to the exit message.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::description::Cluster;
use super::exchange::Exchange;
use super::link::{Exit, PeerStatus};
use super::prelude::*;
use super::{bfs, rendezvous};
use crate::engine::Finding;

/// Searches for a goal if `seeks_goal`, and otherwise explores the whole space. Also returns the sizes
/// of the complete layers.
pub(crate) fn search<P: SearchProblem<State: Serialize + DeserializeOwned>>(
    context: &mut Context<P>,
    cluster: &Cluster,
    seeks_goal: bool,
    visit: &mut dyn FnMut(&P::State, usize),
) -> Result<(Finding<P::State>, Vec<u64>), ClusterError> {
    let status = Arc::new(PeerStatus::default());
    let (mut links, mut exchange, mut layers) = (Vec::new(), None, context.buffer());
    // A panic is caught, so that the peers can be told, and then resumed.
    let ending = panic::catch_unwind(AssertUnwindSafe(|| {
        rendezvous::connect(cluster, &status, &mut links, || context.poll())?;
        let exchange = exchange.insert(Exchange::start(cluster.index, &links, status.clone())?);
        bfs::search(context, exchange, cluster.job, seeks_goal, visit, &mut layers)
    }));
    status.exit.get_or_init(|| match &ending {
        Ok(Ok(_)) => Exit::Finished,
        Ok(Err(halt)) => exit_after(halt, cluster.index),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            let detail = format!("panicked: {}", text.escape_debug());
            Exit::Failed(Failure::of(cluster.index, ClusterErrorKind::Panicked, detail))
        }
    });
    // Either way, each link sends the exit message.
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

fn exit_after(halt: &Halt, index: usize) -> Exit {
    match halt {
        Halt::Stopped(StopReason::TimeLimit) => Exit::TimeLimit,
        Halt::Stopped(StopReason::Cancelled) => Exit::Cancelled,
        Halt::Stopped(reason) => {
            let detail = format!("stopped: {reason}");
            Exit::Failed(Failure::of(index, ClusterErrorKind::Stopped, detail))
        }
        Halt::Failed(failure) => {
            Exit::Failed(Failure { process: failure.process.or(Some(index)), ..failure.clone() })
        }
    }
}
