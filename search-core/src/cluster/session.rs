//! One search on a cluster, from the first connection to the farewell.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::agreement::{Portable, agree_on_terms};
use super::description::Cluster;
use super::error::{ClusterError, ClusterErrorKind, Failure, Halt};
use super::exchange::Exchange;
use super::link::{Farewell, Noticeboard};
use super::rendezvous::{self, Links};
use super::sweep::{Sweep, Verdict};
use super::trace::trace;
use crate::algorithms::run::{Finding, Run};
use crate::contract::stop_reason::StopReason;

/// Searches for a goal, or else through the whole space. Returns the complete layers' sizes too.
pub(crate) fn search<P: Portable>(
    run: &mut Run<'_, P>,
    cluster: &Cluster,
    seeks_goal: bool,
    visit: impl FnMut(&P::State, usize),
) -> Result<(Finding<P::State>, Vec<u64>), ClusterError> {
    let board = Arc::new(Noticeboard::default());
    let (mut links, mut exchange, mut layers) = (Links::new(), None, Vec::new());
    // A panic is held up, not swallowed: the peers are told, and then it goes on to the caller.
    let ending = panic::catch_unwind(AssertUnwindSafe(|| {
        rendezvous::connect(cluster, &board, &mut links, || run.monitor.check_in().map(drop))?;
        let exchange = exchange.insert(Exchange::start(cluster.index, &links, board.clone())?);
        take_part(run, exchange, cluster.job, (seeks_goal, visit), &mut layers)
    }));
    board.farewell.get_or_init(|| match &ending {
        Ok(Ok(_)) => Farewell::Finished,
        Ok(Err(halt)) => farewell_after(halt, cluster.index),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            let predicate = format!("panicked: {}", text.escape_debug());
            Farewell::Failed(Failure::of(cluster.index, ClusterErrorKind::Panicked, predicate))
        }
    });
    match exchange {
        Some(exchange) => drop(exchange),
        None => links.iter().flatten().for_each(|link| link.say_farewell()),
    }
    match ending.unwrap_or_else(|payload| panic::resume_unwind(payload)) {
        Ok(finding) => Ok((finding, layers)),
        Err(Halt::Stopped(reason)) => Ok((Err(reason), layers)),
        Err(Halt::Failed(failure)) => Err(cluster.error(&failure, layers)),
    }
}

fn take_part<P: Portable>(
    run: &mut Run<'_, P>,
    exchange: &mut Exchange,
    job: u64,
    (seeks_goal, visit): (bool, impl FnMut(&P::State, usize)),
    layers: &mut Vec<u64>,
) -> Result<Finding<P::State>, Halt> {
    let starts: Vec<_> = run.take_starts().collect();
    agree_on_terms(run, exchange, (job, seeks_goal), &starts)?;
    let mut sweep = Sweep::new(run, exchange, (seeks_goal, visit), layers)?;
    let finding = match sweep.search(&starts)? {
        Verdict::Goal(goal) => Ok(Some(trace(sweep.run, sweep.exchange, &sweep.share, goal)?)),
        Verdict::Exhausted => Ok(None),
        Verdict::Stopped(reason) => Err(reason),
    };
    // No process gives an answer until all have finished their checks.
    sweep.exchange.tell(&mut sweep.run.monitor, &())?;
    Ok(finding)
}

fn farewell_after(halt: &Halt, index: usize) -> Farewell {
    match halt {
        Halt::Stopped(StopReason::TimeLimit) => Farewell::TimeLimit,
        Halt::Stopped(StopReason::Cancelled) => Farewell::Cancelled,
        Halt::Stopped(reason) => {
            let predicate = format!("stopped: {reason}");
            Farewell::Failed(Failure::of(index, ClusterErrorKind::Stopped, predicate))
        }
        Halt::Failed(failure) => Farewell::Failed(Failure {
            process: failure.process.or(Some(index)),
            ..failure.clone()
        }),
    }
}
