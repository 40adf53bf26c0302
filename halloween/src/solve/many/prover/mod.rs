//! Raises the lower bound by solving ever larger groups of ghosts exactly: what a group needs, the
//! whole floor needs. The group of all the ghosts settles the floor.

mod frontier_search;
mod group;
mod meta_agent;
mod next_layer;
mod tables;

use search_core::StopReason;

use self::group::GroupSolver;
use self::meta_agent::{most_members, placements};
use super::halt::Halt;
use super::instance::Instance;
use super::repair::Repair;
use crate::solve::bounds::{Routes, makespan_of};
use crate::solve::joint::{self, Ends};

pub(super) struct Prover<'j> {
    instance: &'j Instance<'j>,
    groups: GroupSolver<'j>,
    /// The last group that was solved, and its routes.
    pub largest_group: Option<(Vec<usize>, Routes)>,
}

impl<'j> Prover<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Self {
        Self { instance, groups: GroupSolver::new(instance), largest_group: None }
    }

    /// Solves the first 2, 3, … of the ghosts that conflict most in `repair`, until the job's best plan
    /// is good enough.
    pub fn raise_bound(&mut self, repair: &Repair<'j>, mut work: u64) -> Result<(), Halt> {
        let Instance { job, graph, trips, .. } = self.instance;
        let ranking = repair.most_entangled(most_members(graph));
        // Where all the placements can be listed, smaller groups would only repeat the work.
        let is_small = ranking.len() == trips.len() && placements(graph, trips.len()) / 8 <= work;
        for size in if is_small { trips.len() } else { 2 }..=ranking.len() {
            let mut group = ranking[..size].to_vec();
            group.sort_unstable();
            match self.groups.settle(&group, &mut work)? {
                routes if size == trips.len() => job.bounds.offer(routes),
                routes => self.largest_group = Some((group, routes)),
            }
            if job.is_done() {
                return Ok(());
            }
        }
        // There are more ghosts than one meta-agent holds. This is slow, but needs no packing.
        let expansions = work / trips.len() as u64;
        let routes = match joint::decomposed_bfs(job, graph, trips, Ends::Both, expansions) {
            Ok(routes) => routes.expect("the floor has a plan"),
            Err(StopReason::ExpansionLimit) => return Err(Halt::OutOfWork),
            Err(reason) => return Err(reason.into()),
        };
        job.bounds.prove(makespan_of(&routes));
        job.bounds.offer(routes);
        Ok(())
    }
}
