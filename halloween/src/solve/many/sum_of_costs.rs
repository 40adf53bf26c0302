//! Lets ghosts arrive sooner in a plan whose makespan is settled.
//!
//! This is a large neighbourhood search (Li et al., 2021). A late ghost is planned again, and then the
//! few that it would cross on its shortest way. The new routes stay if they are shorter in all.

use std::cmp::Reverse;
use std::iter;

use search_core::StopReason;

use super::instance::Instance;
use super::sipp::{ReservationTable, Sipp};
use crate::graph::cell_graph::Node;

/// The work allowed: so much, and so much more for each step of the ghosts' shortest ways.
const LEAST_WORK: u64 = 2_000;
const WORK_PER_STEP: u64 = 8;
/// It also ends once the delays are no more than this many percent of those steps.
const NEGLIGIBLE_PERCENT: u64 = 2;
/// The most ghosts that give way to a late one.
const MOST_NEIGHBOURS: usize = 2;

/// Shortens the routes of the job's best plan, which stays legal if this is stopped.
pub(super) fn shorten(instance: &Instance<'_>) -> Result<(), StopReason> {
    let Instance { job, graph, .. } = instance;
    let least = instance.sum_of_distances();
    let best = job.bounds.incumbent.borrow();
    let cost: u64 = best.iter().flatten().map(|route| route.len() as u64 - 1).sum();
    let excess = (cost - least).saturating_sub(least * NEGLIGIBLE_PERCENT / 100);
    if excess == 0 {
        return Ok(());
    }
    let mut table = ReservationTable::new(job.budget, graph.len(), instance.ghosts())?;
    for (ghost, route) in best.iter().flatten().enumerate() {
        job.budget.check()?;
        table.insert(ghost, route.clone())?;
    }
    drop(best);
    let mut search = Neighbourhoods {
        instance,
        sipp: Sipp::new(instance)?,
        table,
        makespan: job.bounds.upper_bound().unwrap_or(0),
        work: LEAST_WORK + WORK_PER_STEP * least,
        excess,
    };
    while search.pass()? {
        job.bounds.incumbent.replace(Some(search.table.routes().clone()));
    }
    Ok(())
}

struct Neighbourhoods<'j> {
    instance: &'j Instance<'j>,
    sipp: Sipp<'j>,
    table: ReservationTable,
    makespan: u32,
    work: u64,
    /// The delay that is still worth working on.
    excess: u64,
}

impl Neighbourhoods<'_> {
    /// Tries each late ghost, the latest first. Returns whether that gained anything.
    fn pass(&mut self) -> Result<bool, StopReason> {
        let instance = self.instance;
        let delay = |table: &ReservationTable, ghost: usize| {
            table.routes()[ghost].len() as u32 - 1 - instance.distances[ghost]
        };
        let mut ghosts: Vec<usize> = (0..instance.ghosts()).collect();
        ghosts.sort_by_key(|&ghost| Reverse(delay(&self.table, ghost)));
        let mut has_gained = false;
        for ghost in ghosts {
            if self.work > 0 && self.excess > 0 && delay(&self.table, ghost) > 0 {
                let start = instance.trips[ghost].start;
                let way = Vec::from_iter(instance.gradients[ghost].descent(instance.graph, start));
                // The last to be crossed are those that pass its goal, and so keep it from staying.
                let crossed = self.table.crossed_by(&way).into_iter().rev();
                let others = crossed.filter(|&other| other != ghost).take(MOST_NEIGHBOURS);
                let group = Vec::from_iter(iter::once(ghost).chain(others));
                has_gained |= self.replan(&group)?;
            }
        }
        Ok(has_gained)
    }

    /// Plans the ghosts of `group` in turn, and keeps the result only if it is shorter.
    fn replan(&mut self, group: &[usize]) -> Result<bool, StopReason> {
        let distances = &self.instance.distances;
        let old: Vec<Vec<Node>> = group.iter().map(|&ghost| self.table.remove(ghost)).collect();
        let delay = |ghost: usize, route: &[Node]| route.len() as u32 - 1 - distances[ghost];
        let old_delay: u64 =
            group.iter().zip(&old).map(|(&it, old)| u64::from(delay(it, old))).sum();
        let mut spare = old_delay - 1;
        for (index, &ghost) in group.iter().enumerate() {
            let deadline = (u64::from(distances[ghost]) + spare).min(self.makespan.into()) as u32;
            let Some(route) =
                self.sipp.plan(&self.table, (ghost, deadline), None, &mut self.work)?
            else {
                group[..index].iter().for_each(|&ghost| drop(self.table.remove(ghost)));
                for (&ghost, route) in group.iter().zip(old) {
                    self.work = self.work.saturating_sub(route.len() as u64);
                    self.table.insert(ghost, route)?;
                }
                return Ok(false);
            };
            spare -= u64::from(delay(ghost, &route));
            self.table.insert(ghost, route)?;
        }
        self.excess = self.excess.saturating_sub(spare + 1);
        Ok(true)
    }
}
