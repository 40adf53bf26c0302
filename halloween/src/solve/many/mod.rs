//! Any number of ghosts on any floor that has a plan: multi-agent path finding.
//!
//! For the makespan, the [`schedule`] shares the work among these methods, until the best plan meets
//! the lower bound. For the sum of costs, [`least_sum`](mod@least_sum) does.
//!
//! | Job | Method |
//! |---|---|
//! | a first plan | [`lacam`] |
//! | shorter plans | [`repair`], which plans one ghost at a time by [`sipp`]; and [`negotiation`], for dense crowds |
//! | a higher bound | [`bottleneck`] and the [`prover`] |
//! | earlier arrivals | [`lns`] |
//!
//! Each counts its work in moves, not in time, so the result is the same on every machine,
//! unless memory runs out.

mod bottleneck;
mod halt;
mod instance;
mod lacam;
mod least_sum;
mod lns;
mod negotiation;
mod prover;
mod repair;
mod schedule;
mod sipp;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use search_core::StopReason;

use self::instance::Instance;
pub(super) use self::least_sum::least_sum;
use self::lns::Lns;
use self::schedule::Schedule;
use super::job::{Answer, Job};
use crate::graph::cell_graph::{CellGraph, Trip};

/// Leaves its plan with the job. If no limit comes first, it ends with `GoodEnough`.
pub(super) fn fewest_steps(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    let instance = &Instance::new(job, graph, trips)?;
    Schedule::new(instance)?.run(u32::MAX)?;
    Lns::polish(instance, u64::MAX)?;
    Err(StopReason::GoodEnough)
}
