//! The smallest group of ghosts that has the whole floor's answer.
//!
//! Taking a ghost away never adds a step. So if a group has the answer, every larger one has.

use std::time::Instant;

use itertools::Itertools;
use search_core::StopReason;

use crate::floor::Floor;
use crate::floor::plan::Plan;
use crate::graph::cell_graph::CellGraph;
use crate::solve::feasibility::{Obstacle, obstacle};
use crate::solve::solution::Solution;
use crate::solve::solver::Solver;

/// The most groups that are tried one by one. It covers all the groups of ten ghosts.
const MOST_GROUPS: usize = 2000;

pub(super) struct Group {
    pub members: Vec<usize>,
    /// A shortest plan for two or more members alone, if they have one.
    pub plan: Option<Plan>,
    /// Why the members have no plan, in words, if they have none.
    pub obstacle: Option<String>,
    /// No group with fewer members has the answer.
    pub least_size: usize,
    pub stop_reason: Option<StopReason>,
}

pub(super) struct GroupSearch<'a, 's> {
    pub floor: &'a Floor,
    pub solver: &'a Solver<'s>,
    pub started: Instant,
    /// Optimal or unsolvable.
    pub whole: &'a Solution,
}

impl GroupSearch<'_, '_> {
    pub fn smallest(&self, distances: &[Option<usize>]) -> Group {
        let alone = distances.iter().position(|&steps| steps == self.whole.steps());
        let mut group = Group {
            members: alone.map_or_else(|| (0..distances.len()).collect(), |ghost| vec![ghost]),
            plan: self.whole.plan().filter(|_| alone.is_none()).cloned(),
            obstacle: None,
            least_size: if alone.is_some() { 1 } else { 2 },
            stop_reason: None,
        };
        group.stop_reason = self.shrink(&mut group).err();
        group
    }

    fn shrink(&self, group: &mut Group) -> Result<(), StopReason> {
        if self.whole.plan().is_none() {
            group.obstacle = self.obstacle_to(&group.members)?;
        }
        self.try_all(group)?;
        self.thin_out(group)
    }

    /// Tries every pair, then every three, and so on, while they are few enough.
    fn try_all(&self, group: &mut Group) -> Result<(), StopReason> {
        let (count, mut left) = (group.members.len(), MOST_GROUPS);
        while group.least_size < count {
            let size = group.least_size;
            let candidates = (0..count).combinations(size).take(left + 1).collect_vec();
            let Some(fewer) = left.checked_sub(candidates.len()) else { break };
            left = fewer;
            for candidate in candidates {
                if self.adopt(group, candidate)? {
                    return Ok(());
                }
            }
            group.least_size += 1;
        }
        Ok(())
    }

    /// Drops runs of members, halving their length, until not even one can be dropped. This is the
    /// reduction to complements of delta debugging (Zeller and Hildebrandt 2002).
    fn thin_out(&self, group: &mut Group) -> Result<(), StopReason> {
        let mut length = group.members.len();
        while length > 1 {
            length = length.div_ceil(2);
            for run in group.members.clone().chunks(length) {
                let rest = group.members.iter().filter(|ghost| run.binary_search(ghost).is_err());
                let rest = rest.copied().collect_vec();
                if rest.len() >= group.least_size {
                    self.adopt(group, rest)?;
                }
            }
        }
        Ok(())
    }

    /// Makes `members` the group, if they have the answer.
    fn adopt(&self, group: &mut Group, members: Vec<usize>) -> Result<bool, StopReason> {
        let Some(steps) = self.whole.steps() else {
            let Some(obstacle) = self.obstacle_to(&members)? else { return Ok(false) };
            (group.members, group.obstacle) = (members, Some(obstacle));
            return Ok(true);
        };
        let ghosts = members.iter().map(|&ghost| self.floor.ghosts()[ghost]);
        let floor = self.floor.clone().with_ghosts(ghosts).expect("they were all on it before");
        // Any plan below the answer settles that they do not have it.
        let solution = self.solver.settle(&floor, Some(steps - 1), self.started.elapsed());
        if solution.plan().is_some_and(|plan| plan.steps() < steps) {
            return Ok(false);
        } else if let Some(reason) = solution.stop_reason() {
            return Err(reason);
        }
        (group.members, group.plan) = (members, solution.plan().cloned());
        Ok(true)
    }

    /// Why `members` would have no plan even on their own.
    fn obstacle_to(&self, members: &[usize]) -> Result<Option<String>, StopReason> {
        self.solver.with_budget(self.started.elapsed(), |budget| {
            let (graph, _memory) = CellGraph::within(budget, self.floor)?;
            let trips = graph.trips(self.floor);
            let trips = members.iter().map(|&ghost| trips[ghost]).collect_vec();
            let name = |member: usize| self.floor.name_of(members[member]);
            Ok(obstacle(budget, &graph, &trips)?.map(|obstacle| match obstacle {
                Obstacle::Wall { ghost } => format!("no way leads {} to its goal", name(ghost)),
                Obstacle::Isthmus { ghost, ends, room } => {
                    let [from, to] = ends.map(|node| graph.cell(node));
                    let [near, far] = [(from, room[0]), (to, room[1])].map(|end| match end {
                        (cell, 0) => format!("{cell} is a dead end"),
                        (cell, room) => format!("only {room} can change order at {cell}"),
                    });
                    format!(
                        "there is no way round the corridor from {from} to {to}; {near}, and {far}. \
                         So {} cannot get to its place in the queue",
                        name(ghost)
                    )
                }
                Obstacle::Ring { node } => format!(
                    "those on the ring through {} can only go round it, and their goals are in \
                     another order",
                    graph.cell(node)
                ),
            }))
        })
    }
}
