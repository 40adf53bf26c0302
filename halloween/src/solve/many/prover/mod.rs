//! Raises the lower bound by solving ever larger groups of ghosts exactly: what a group needs, the
//! whole floor needs. The group of all the ghosts settles the floor.

mod frontier_search;
mod group;
mod meta_agent;
mod tables;

use search_core::StopReason;

use self::group::GroupSolver;
use self::meta_agent::{most_members, placements};
use super::instance::Instance;
use super::repair::Repair;
use crate::solve::bounds::makespan_of;
use crate::solve::joint::{self, Ends};

pub(super) struct Prover<'j> {
    instance: &'j Instance<'j>,
    groups: GroupSolver<'j>,
}

impl<'j> Prover<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Self {
        Self { instance, groups: GroupSolver::new(instance) }
    }

    /// Takes the ghosts that conflict most in `repair`, and gives it the routes of the largest group
    /// solved. Returns false if a group has no plan, and `ExpansionLimit` if `work` ran out.
    pub fn raise_bound(
        &mut self,
        repair: &mut Repair<'j>,
        mut work: u64,
    ) -> Result<bool, StopReason> {
        let Instance { job, graph, trips, .. } = self.instance;
        let ranking = repair.most_entangled(most_members(graph));
        // Where all the placements can be listed, smaller groups would only repeat the work.
        let is_small = ranking.len() == trips.len() && placements(graph, trips.len()) / 8 <= work;
        let (mut largest, mut verdict) = (None, Ok(true));
        for size in if is_small { trips.len() } else { 2 }..=ranking.len() {
            let mut group = ranking[..size].to_vec();
            group.sort_unstable();
            match self.groups.settle(&group, &mut work) {
                Ok(Some(routes)) if size == trips.len() => job.bounds.offer(routes),
                Ok(Some(routes)) => largest = Some((group, routes)),
                other => {
                    verdict = other.map(|_| false);
                    break;
                }
            }
            if job.is_done() {
                return Ok(true);
            }
        }
        if let Some((group, routes)) = largest {
            repair.adopt(&group, &routes)?;
        }
        if verdict == Ok(true) { self.search_all(work) } else { verdict }
    }

    /// For more ghosts than one meta-agent holds. This is slow, but ends in an answer or at a limit.
    fn search_all(&self, work: u64) -> Result<bool, StopReason> {
        let Instance { job, graph, trips, .. } = self.instance;
        let expansions = work / trips.len() as u64;
        let Some(routes) = joint::decomposed_bfs(job, graph, trips, Ends::Both, expansions)? else {
            return Ok(false);
        };
        job.bounds.prove(makespan_of(&routes));
        job.bounds.offer(routes);
        Ok(true)
    }
}
