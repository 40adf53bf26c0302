//! Two or three ghosts on a small floor. Each method runs only if the last one stalls:
//!
//! 1. A*, guided by the ghost that is furthest from its goal;
//! 2. for three ghosts and a long path, a [`bit_parallel`] search for a plan hardly longer than that;
//! 3. for those too, A* guided by [`pattern_databases`] of pairs;
//! 4. bit-parallel bidirectional BFS with no bound, which never stalls.

mod bit_parallel;
mod pattern_databases;

use std::sync::Arc;

use search_core::{SearchProblem, StopReason};

pub(super) use self::bit_parallel::BitParallelBfs;
use self::pattern_databases::PairDatabases;
pub(super) use self::pattern_databases::group_table;
use super::heuristic::DistanceTables;
use super::job::{Answer, Job};
use crate::graph::cell_graph::{CellGraph, Trip};
use crate::problem::Puzzle;

/// The bit-parallel search, if these ghosts, this graph and the memory allow it.
pub(super) fn bit_parallel_for<'a>(
    job: &Job<'_>,
    graph: &'a CellGraph,
    trips: &'a [Trip],
) -> Option<BitParallelBfs<'a>> {
    BitParallelBfs::fitting(graph, trips).filter(|search| search.bytes() < job.room / 2)
}

pub(super) fn solve(
    job: &Job<'_>,
    graph: &Arc<CellGraph>,
    trips: &[Trip],
    bit_parallel: &BitParallelBfs<'_>,
) -> Answer {
    let puzzle = Puzzle::on(graph, trips).ok_or(StopReason::OutOfResources)?;
    let (packing, start) = (puzzle.packing, puzzle.start());
    let routes = |path: &[_]| packing.routes(path);
    let has_stalled = |answer: &Answer| matches!(answer, Err(StopReason::ExpansionLimit));

    job.bounds.method.set("A*");
    let distances = DistanceTables::new(job, graph, trips)?;
    let longest = distances.longest(packing.nodes(start));
    let heuristic = distances.of_placements(packing);
    let mut answer = job.search(
        &puzzle,
        |it| it.max_expansions(expansion_limit(longest)).astar(heuristic),
        routes,
    );

    // With short paths, the BFS often ends before the databases would be built.
    if has_stalled(&answer) && trips.len() == 3 && longest as usize > graph.len() / 6 {
        job.bounds.method.set("A*, then bit-parallel BFS");
        if let Some(routes) = bit_parallel.solve_near_bound(job)? {
            return Ok(Some(routes));
        }
        job.bounds.method.set("A* with pattern databases");
        let pairs = PairDatabases::new(job.budget, graph, trips)?;
        let expansions = expansion_limit(pairs.longest(&packing.unpack(start)));
        let heuristic = |&placement: &_| pairs.estimate(&packing.unpack(placement));
        answer = job.search(&puzzle, |it| it.max_expansions(expansions).astar(heuristic), routes);
    }

    if has_stalled(&answer) {
        job.bounds.method.set("A*, then bit-parallel BFS");
        answer = bit_parallel.solve(job);
    }
    answer
}

/// A* either walks almost straight to the goal, or meets a detour that its estimate does not show.
fn expansion_limit(estimate: u32) -> u64 {
    u64::from(estimate) * 3 / 2 + 8
}
