//! Any number of ghosts on any floor that has a plan: multi-agent path finding.
//!
//! For the makespan, the [`schedule`] shares the work among these methods, until the best plan meets
//! the lower bound. For the sum of costs, it only supplies the plan that [`lns`] starts from.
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
use self::lns::Lns;
use self::schedule::Schedule;
use super::job::{Answer, Job};
use super::{joint, sum_of_costs};
use crate::floor::objective::Objective;
use crate::graph::cell_graph::{CellGraph, Trip};

/// With fewer cells for each ghost, a few ghosts can hardly be routed anew among the rest. The sum then
/// falls faster if the steps are cut first, for so many rounds.
const DENSE_CELLS_PER_GHOST: usize = 4;
const ROUNDS_IF_DENSE: u32 = 3;
/// About how many states A* may generate, to prove the least sum of a few ghosts.
const PROOF_STATES: u64 = 1 << 22;

/// Leaves its plan with the job, and ends with `GoodEnough` if no limit came first.
pub(super) fn fewest_steps(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    let instance = &Instance::new(job, graph, trips)?;
    Schedule::new(instance)?.run(u32::MAX)?;
    Lns::polish(instance, u64::MAX)?;
    Err(StopReason::GoodEnough)
}

/// Leaves its plan with the job, and ends with `ExpansionLimit` if no other limit came first.
pub(super) fn least_sum(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    let [any_plan, short_plan] =
        [f64::INFINITY, 0.0].map(|gap| Job { objective: Objective::Makespan, gap, ..*job });
    let instance = Instance::new(&any_plan, graph, trips)?;
    Schedule::new(&instance)?.run(u32::MAX)?;
    let instance = instance.for_job(&short_plan);
    if !job.is_done() && graph.len() < DENSE_CELLS_PER_GHOST * trips.len() {
        Schedule::new(&instance)?.run(ROUNDS_IF_DENSE)?;
    }
    if job.is_done() {
        return Err(StopReason::GoodEnough);
    }

    let instance = &instance.for_job(job);
    job.bounds.method.set("LNS");
    let mut lns = Lns::new(instance, u32::MAX)?;
    lns.descend(u64::MAX, job.target_sum())?;
    if let Some(puzzle) = joint::whole_steps(graph, trips).filter(|_| !job.is_done()) {
        match sum_of_costs::astar(job, &puzzle, PROOF_STATES) {
            Err(reason) if reason == StopReason::ExpansionLimit || job.can_do_without(reason) => {}
            answer => return answer,
        }
        job.bounds.method.set("A*, then LNS");
    }
    lns.anneal()?;
    Err(StopReason::ExpansionLimit)
}
