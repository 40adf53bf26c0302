//! Earlier arrivals, by large neighbourhood search (MAPF-LNS; Li et al., 2021).
//!
//! A [`neighbourhood`] is a late ghost and a few that are in its way. They are taken out of the [`plan`]
//! and routed again one by one, each by a [`wavefront`] through the others' [`timetable`]. The new
//! routes stay if their sum is no larger, or under simulated annealing if it is only a little larger.
//!
//! Work is counted in tiles that a wavefront visits.

mod neighbourhood;
mod plan;
mod tiles;
mod timetable;
mod wavefront;

use fastrand::Rng;
use search_core::StopReason;

use self::plan::WorkingPlan;
use super::instance::Instance;

/// The work of a round of descent, for each step of the ghosts' shortest ways.
const WORK_PER_STEP: u64 = 256;
/// A descent ends with the first round that takes less than this many percent off the sum.
const LEAST_PERCENT: u64 = 2;
/// At the start of a round of annealing, the chance in 256 that a change may cost one step more. And
/// then the same chance again for each further step.
const FIRST_HEAT: u64 = 160;

/// Improves the job's best plan, which stays legal if this is stopped.
pub(super) struct Lns<'j> {
    instance: &'j Instance<'j>,
    plan: WorkingPlan<'j>,
    rng: Rng,
}

impl<'j> Lns<'j> {
    /// Lowers the sum of costs without adding a step, while that is quickly done and `work` lasts.
    pub fn polish(instance: &'j Instance<'j>, work: u64) -> Result<(), StopReason> {
        let (job, least) = (instance.job, instance.sum_of_distances());
        match job.bounds.upper_bound().zip(job.bounds.sum_of_costs()) {
            Some((steps, sum)) if job.wants_early_arrivals() && !is_slight(sum, least) => {
                Self::new(instance, steps)?.descend(work, least)
            }
            _ => Ok(()),
        }
    }

    /// The job must have a plan. No route will take more than `most_steps`.
    pub fn new(instance: &'j Instance<'j>, most_steps: u32) -> Result<Self, StopReason> {
        let plan = WorkingPlan::new(instance, most_steps as usize)?;
        Ok(Self { instance, plan, rng: Rng::with_seed(instance.job.seed) })
    }

    /// Takes the easy gains, until `work` is spent or the sum is down to `target`.
    pub fn descend(&mut self, mut work: u64, target: u64) -> Result<(), StopReason> {
        loop {
            let (before, share) = (self.plan.best_sum, work.min(self.work_of_descent()));
            self.round(share, 0, target)?;
            work -= share;
            if is_slight(before, self.plan.best_sum) {
                return Ok(());
            }
        }
    }

    /// One round of simulated annealing (Kirkpatrick et al., 1983), which cools to zero as `work` is spent.
    /// Returns whether it took more than a thousandth off the sum.
    pub fn anneal(&mut self, work: u64) -> Result<bool, StopReason> {
        let before = self.plan.best_sum;
        self.round(work, FIRST_HEAT, self.instance.job.target_sum())?;
        Ok(before - self.plan.best_sum > before / 1000)
    }

    pub fn work_of_descent(&self) -> u64 {
        WORK_PER_STEP * self.instance.sum_of_distances()
    }

    fn round(&mut self, whole_work: u64, first_heat: u64, target: u64) -> Result<(), StopReason> {
        let mut work = whole_work;
        while work > 0 && self.plan.best_sum > target {
            let heat = first_heat * work / whole_work;
            let allowance = (0..).take_while(|_| self.rng.u64(..256) < heat).count();
            let group = neighbourhood::pick(self.instance, &self.plan, &mut self.rng, &mut work);
            self.plan.reroute(&group, allowance, &mut self.rng, &mut work)?;
        }
        Ok(())
    }
}

/// Whether it is hardly a gain to go from the sum `before` to `after`.
fn is_slight(before: u64, after: u64) -> bool {
    100 * (before - after) <= LEAST_PERCENT * before
}
