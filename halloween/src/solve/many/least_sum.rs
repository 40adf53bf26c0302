//! The least sum of costs, as far as it can be had: a first plan, and then [`Lns`] on it.
//!
//! Where there is little room, a few ghosts can hardly be routed anew among the rest. A plan with fewer
//! steps then has a smaller sum too, so the [`Schedule`] for the makespan runs beside it, as a rival.

use std::sync::Arc;

use search_core::StopReason;

use super::instance::Instance;
use super::lns::Lns;
use super::schedule::Schedule;
use crate::floor::objective::Objective;
use crate::graph::cell_graph::{CellGraph, Trip};
use crate::solve::bounds::Bounds;
use crate::solve::job::{Answer, Job};
use crate::solve::{joint, sum_of_costs};

/// With fewer cells for each ghost, the rival goes first, for so many rounds.
const DENSE_CELLS_PER_GHOST: usize = 8;
const ROUNDS_IF_DENSE: u32 = 3;
/// About how many states A* may generate, to prove the least sum of a few ghosts.
const PROOF_STATES: u64 = 1 << 22;
/// The first round of annealing has this much more work than a round of descent.
const LEAST_WORK: u64 = 1 << 18;
/// Without a time limit, the rounds double so many times, or until they have so much work. The first of
/// those that brings no gain is the last.
const PATIENT_DOUBLINGS: u32 = 6;
const PATIENT_WORK: u64 = 1 << 27;

/// Leaves its plan with the job. If no limit comes first, it ends with `ExpansionLimit`.
pub(in crate::solve) fn least_sum(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    let any_plan = &Job { objective: Objective::Makespan, gap: f64::INFINITY, ..*job };
    let first = &Instance::new(any_plan, graph, trips)?;
    Schedule::new(first)?.run(u32::MAX)?;
    if job.is_done() {
        return Err(StopReason::GoodEnough);
    }

    let short_plan = &Job { bounds: &Bounds::default(), gap: 0.0, ..*any_plan };
    let (instance, for_rival) = (&first.for_job(job), &first.for_job(short_plan));
    let mut rival = Rival { job, instance: for_rival, schedule: None, is_spent: false };
    if graph.len() < DENSE_CELLS_PER_GHOST * trips.len() {
        rival.has_better_plan(ROUNDS_IF_DENSE)?;
    }
    let mut lns = descend(instance)?;

    if let Some(puzzle) = joint::whole_steps(graph, trips).filter(|_| !job.is_done()) {
        match sum_of_costs::astar(job, &puzzle, PROOF_STATES) {
            Err(reason) if reason == StopReason::ExpansionLimit || job.can_do_without(reason) => {}
            answer => return answer,
        }
        job.bounds.method.set("A*, then LNS");
    }

    let mut work = LEAST_WORK + lns.work_of_descent();
    let patience = PATIENT_WORK.min(work << PATIENT_DOUBLINGS);
    while !job.is_done() {
        let mut has_gained = lns.anneal(work)?;
        if !has_gained && !job.is_done() && rival.has_better_plan(1)? {
            drop(lns);
            (lns, has_gained) = (descend(instance)?, true);
        }
        if job.has_time_limit || work < patience {
            work = (2 * work).min(1 << 48);
        } else if !has_gained {
            break;
        }
    }
    Err(StopReason::ExpansionLimit)
}

fn descend<'j>(instance: &'j Instance<'j>) -> Result<Lns<'j>, StopReason> {
    instance.job.bounds.method.set("LNS");
    let mut lns = Lns::new(instance, u32::MAX)?;
    lns.descend(u64::MAX, instance.job.target_sum())?;
    Ok(lns)
}

/// Seeks the fewest steps, with a best plan of its own.
struct Rival<'j> {
    job: &'j Job<'j>,
    instance: &'j Instance<'j>,
    /// Set up when it is first needed.
    schedule: Option<Schedule<'j>>,
    /// Whether it has proved its plan shortest, or has run out of memory.
    is_spent: bool,
}

impl Rival<'_> {
    /// Goes on for so many `rounds`. If its plan then has the smaller sum, the job gets a copy.
    fn has_better_plan(&mut self, rounds: u32) -> Result<bool, StopReason> {
        if self.is_spent {
            return Ok(false);
        }
        let (ours, own) = (self.job.bounds, self.instance.job.bounds);
        own.prove(ours.lower_bound());
        let result = self.run(rounds);
        ours.prove(own.lower_bound());
        let is_better = own.sum_of_costs().is_some_and(|sum| Some(sum) < ours.sum_of_costs());
        if is_better {
            ours.incumbent.replace(own.incumbent.borrow().clone());
        }
        self.is_spent = result.is_err() || self.instance.job.is_done();
        self.schedule.take_if(|_| self.is_spent);
        match result {
            Err(reason) if !self.job.can_do_without(reason) => Err(reason),
            _ => Ok(is_better),
        }
    }

    fn run(&mut self, rounds: u32) -> Result<(), StopReason> {
        match &mut self.schedule {
            Some(schedule) => schedule.run(rounds),
            none => none.insert(Schedule::new(self.instance)?).run(rounds),
        }
    }
}
