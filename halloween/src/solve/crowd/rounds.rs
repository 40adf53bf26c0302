//! Shares the work between finding plans and raising the bound, until the two meet.

use std::cmp::Reverse;
use std::sync::Arc;

use search_core::StopReason;

use super::guides::Guides;
use super::prover::Prover;
use super::repair::{Repair, Scene};
use super::router::Router;
use super::squad::{most_members, placements};
use crate::graph::cell_graph::{CellGraph, Trip};
use crate::solve::bounds::{Routes, makespan_of};
use crate::solve::job::{Answer, Job};
use crate::solve::joint::{self, Ends};

const FIRST_BUDGET: u64 = 20_000;
/// How long repair goes on alone once the prover is out of memory, if no time limit will end it.
const ROUNDS_WITHOUT_PROVER: u32 = 3;

pub(in crate::solve) fn solve(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    job.bounds.method.set("repair");
    let guides = Guides::new(job, graph, trips)?;
    let scene = Scene { job, graph, trips, guides: &guides };
    let mut rounds = Rounds {
        scene,
        router: Router::new(job, graph.len())?,
        tight: Repair::new(scene)?,
        loose: None,
        prover: Prover::new(job, graph, trips),
    };
    let ways: u64 = guides.ways.iter().copied().map(u64::from).sum();
    let (mut budget, mut rounds_without_prover) = (FIRST_BUDGET + 16 * ways, 0);
    rounds.aim_at_bound(budget)?;
    // The fewer the ghosts, the likelier that a search of them all is what settles the floor.
    let ghosts = trips.len() as u64;
    while !job.bounds.is_optimal() {
        let repair_share = budget * ghosts.min(32) / 32;
        let has_plan = job.bounds.upper_bound().is_some();
        rounds.find_any_plan(if has_plan { repair_share / 4 } else { 2 * repair_share })?;
        if !job.bounds.is_optimal() {
            let share = budget * 16 / ghosts.clamp(8, 128);
            match rounds.raise_bound(share) {
                Ok(false) => return Ok(None),
                Ok(true) | Err(StopReason::ExpansionLimit) => {}
                Err(StopReason::MemoryLimit | StopReason::OutOfResources)
                    if !job.has_only_a_share
                        && (job.has_time_limit
                            || rounds_without_prover < ROUNDS_WITHOUT_PROVER) =>
                {
                    rounds_without_prover += 1;
                }
                Err(reason) => return Err(reason),
            }
        }
        if !job.bounds.is_optimal() {
            rounds.aim_at_bound(2 * repair_share)?;
        }
        budget = (budget * 2).min(1 << 56);
    }
    Ok(job.bounds.incumbent.take())
}

struct Rounds<'j> {
    scene: Scene<'j>,
    router: Router<'j>,
    /// Aims at the lower bound.
    tight: Repair<'j>,
    /// Aims at any plan, and then at shorter ones, so that a stopped run has something to show.
    loose: Option<Repair<'j>>,
    prover: Prover<'j>,
}

impl Rounds<'_> {
    fn aim_at_bound(&mut self, mut budget: u64) -> Result<(), StopReason> {
        let job = self.scene.job;
        let plan = self.tight.pursue(&mut self.router, job.bounds.lower_bound(), &mut budget)?;
        plan.into_iter().for_each(|routes| job.bounds.offer(routes));
        Ok(())
    }

    fn find_any_plan(&mut self, mut budget: u64) -> Result<(), StopReason> {
        let Scene { job, graph, .. } = self.scene;
        let loose = match &mut self.loose {
            Some(loose) => loose,
            none => none.insert(Repair::new(self.scene)?),
        };
        let bound = job.bounds.lower_bound();
        while !job.bounds.is_optimal() {
            let deadline = match job.bounds.upper_bound() {
                Some(steps) => steps - (steps - bound).div_ceil(4),
                None => bound.saturating_mul(4).saturating_add(graph.len() as u32).min(1 << 31),
            };
            let Some(routes) = loose.pursue(&mut self.router, deadline, &mut budget)? else {
                break;
            };
            job.bounds.offer(routes);
        }
        Ok(())
    }

    /// Settles ever larger groups of the ghosts that quarrel most. False if one has no plan at all.
    fn raise_bound(&mut self, mut budget: u64) -> Result<bool, StopReason> {
        let Scene { job, graph, trips, .. } = self.scene;
        job.bounds.method.set("repair, and searches of groups");
        let mut group = Vec::new();
        let mut largest = None;
        let ranking = self.ranking(most_members(graph));
        // Where all the placements can be listed, smaller groups would only repeat the work.
        let is_small = ranking.len() == trips.len() && placements(graph, trips.len()) / 8 <= budget;
        let smallest = if is_small { trips.len() } else { 2 };
        let mut verdict = Ok(true);
        for ghost in ranking {
            group.insert(group.partition_point(|&member| member < ghost), ghost);
            if group.len() < smallest {
                continue;
            }
            match self.prover.settle(&group, &mut budget) {
                Ok(Some(routes)) if group.len() == trips.len() => job.bounds.offer(routes),
                Ok(Some(routes)) => largest = Some((group.clone(), routes)),
                other => {
                    verdict = other.map(|_| false);
                    break;
                }
            }
        }
        if let Some((group, routes)) = largest {
            self.tight.adopt(&group, &routes)?;
        }
        if matches!(verdict, Ok(true)) && group.len() < trips.len() {
            // Too many ghosts for one squad. This is slow, but ends in an answer or at a limit.
            let expansions = budget / trips.len() as u64;
            let answer = joint::decomposed_bfs(job, graph, trips, Ends::Both, expansions)?;
            return Ok(answer.map(|routes| self.accept_shortest(routes)).is_some());
        }
        verdict
    }

    fn accept_shortest(&self, routes: Routes) {
        self.scene.job.bounds.prove(makespan_of(&routes));
        self.scene.job.bounds.offer(routes);
    }

    /// Up to `count` ghosts: the most evicted, and then always the one that quarrels most with those.
    fn ranking(&self, count: usize) -> Vec<usize> {
        let Repair { evictions, quarrels, .. } = &self.tight;
        let mut candidates: Vec<(usize, u32)> =
            (0..evictions.len()).map(|ghost| (ghost, 0)).collect();
        let mut ranking = Vec::new();
        while ranking.len() < count
            && let Some(best) = (0..candidates.len()).min_by_key(|&index| {
                let (ghost, with_group) = candidates[index];
                Reverse((with_group, evictions[ghost]))
            })
        {
            let (member, _) = candidates.remove(best);
            ranking.push(member);
            for (ghost, with_group) in &mut candidates {
                *with_group += quarrels.get(&[member, *ghost]).copied().unwrap_or(0);
            }
        }
        ranking
    }
}
