//! Picks the method for a floor, and makes a plan of its routes.

use std::sync::Arc;

use search_core::StopReason;

use super::bounds::makespan_of;
use super::job::{Answer, Job};
use super::joint::{self, Ends};
use super::solution::Status;
use super::{feasibility, few, many, sum_of_costs};
use crate::floor::Floor;
use crate::floor::objective::Objective;
use crate::floor::plan::Plan;
use crate::graph::cell_graph::{CellGraph, Trip};

/// On a floor this small, the proof for three ghosts takes hardly longer than any plan would.
const QUICKLY_PROVED_CELLS: usize = 256;

/// How to search. All four give the same number of steps.
///
/// A breadth-first search cannot minimise the [sum of costs](Objective::SumOfCosts). Under that
/// objective the last three all run A* for up to six ghosts, and are the same as `Auto` for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The tuned path: picks its methods by the floor, and is by far the fastest.
    #[default]
    Auto,
    /// search-core's breadth-first search.
    Bfs,
    /// search-core's bidirectional breadth-first search.
    Bidirectional,
    /// search-core's A*, guided by the ghost that is furthest from its goal.
    AStar,
}

/// Fails only if there is no time or memory to build the graph.
pub(super) fn solve(
    mut job: Job<'_>,
    floor: &Floor,
    algorithm: Algorithm,
) -> Result<(Status, Option<Plan>), StopReason> {
    if floor.ghosts().iter().all(|ghost| ghost.start == ghost.goal) {
        let paths = floor.ghosts().iter().map(|ghost| vec![ghost.goal.into()]).collect();
        return Ok((Status::Optimal, Some(Plan::new(paths))));
    }
    let straight = floor.ghosts().iter().map(|ghost| ghost.start.manhattan_to(ghost.goal));
    job.bounds.prove_sum(straight.map(u64::from).sum());
    let (graph, _memory) = CellGraph::within(job.budget, floor)?;
    let graph = &Arc::new(graph);
    job.room = job.room.saturating_sub(graph.bytes());
    let trips = &graph.trips(floor);
    let answer = match algorithm {
        Algorithm::Auto => auto(&job, graph, trips),
        _ if job.objective == Objective::SumOfCosts => match joint::whole_steps(graph, trips) {
            Some(puzzle) => sum_of_costs::astar(&job, &puzzle, u64::MAX),
            None => auto(&job, graph, trips),
        },
        Algorithm::Bfs => joint::breadth_first(&job, graph, trips, Ends::One),
        Algorithm::Bidirectional => joint::breadth_first(&job, graph, trips, Ends::Both),
        Algorithm::AStar => joint::astar(&job, graph, trips),
    };
    let (status, routes) = match answer {
        Ok(Some(routes)) => {
            if job.objective == Objective::Makespan {
                job.bounds.prove(makespan_of(&routes));
            }
            (Status::Optimal, Some(routes))
        }
        Ok(None) => (Status::Unsolvable, None),
        // With all of the memory, the plan might be another.
        Err(reason @ (StopReason::MemoryLimit | StopReason::OutOfResources))
            if job.has_only_a_share =>
        {
            (Status::Stopped(reason), job.bounds.incumbent.take())
        }
        Err(_) if job.is_optimal() => (Status::Optimal, job.bounds.incumbent.take()),
        Err(reason)
            if job.is_done() || (job.takes_best_so_far() && reason != StopReason::Cancelled) =>
        {
            (Status::Stopped(StopReason::GoodEnough), job.bounds.incumbent.take())
        }
        Err(reason) => (Status::Stopped(reason), job.bounds.incumbent.take()),
    };
    let cells = |route: Vec<_>| route.into_iter().map(|node| graph.cell(node).into()).collect();
    Ok((status, routes.map(|routes| Plan::new(routes.into_iter().map(cells).collect()))))
}

fn auto(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    if feasibility::obstacle(job.budget, graph, trips)?.is_some() {
        job.bounds.method.set("the floor's shape");
        return Ok(None);
    }
    let is_small = graph.len() <= QUICKLY_PROVED_CELLS;
    if job.objective == Objective::SumOfCosts {
        match joint::whole_steps(graph, trips) {
            Some(puzzle) if trips.len() == 1 || (trips.len() <= 3 && is_small) => {
                sum_of_costs::astar(job, &puzzle, u64::MAX)
            }
            _ => many::least_sum(job, graph, trips),
        }
    } else if let Some(bit_parallel) = few::bit_parallel_for(job, graph, trips)
        && (job.gap == 0.0 || is_small)
    {
        few::solve(job, graph, trips, &bit_parallel)
    } else if trips.len() == 1 {
        joint::astar(job, graph, trips)
    } else {
        many::fewest_steps(job, graph, trips)
    }
}
