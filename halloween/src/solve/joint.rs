//! Coupled search: search-core's BFS, bidirectional BFS and A* in the joint space of all the ghosts.
//! With many ghosts, it uses operator decomposition.

use std::sync::Arc;

use search_core::{Ranked, Report, Reversible, Search};

use super::heuristic::DistanceTables;
use super::job::{Answer, Job};
use super::operator_decomposition::{Decomposed, IntermediateState};
use crate::graph::cell_graph::{CellGraph, Trip};
use crate::problem::Puzzle;

/// With more ghosts, one expansion of whole steps is too long between looks at the clock.
const MAX_GHOSTS_UNDECOMPOSED: usize = 6;
/// A larger bitmap is mostly waste: it would fill long after memory for the states ran out.
const MAX_DENSE_RANKS: u64 = 1 << 32;

/// From how many ends a breadth-first search goes.
#[derive(Clone, Copy)]
pub(super) enum Ends {
    One,
    Both,
}

impl Ends {
    fn search<P: Reversible>(self, search: Search<'_, P>) -> Report<P::State, P::Action, P::Cost> {
        match self {
            Self::One => search.bfs(),
            Self::Both => search.bidirectional_bfs(),
        }
    }
}

pub(super) fn breadth_first(
    job: &Job<'_>,
    graph: &Arc<CellGraph>,
    trips: &[Trip],
    ends: Ends,
) -> Answer {
    job.bounds.method.set(match ends {
        Ends::One => "BFS",
        Ends::Both => "bidirectional BFS",
    });
    let Some(puzzle) = whole_steps(graph, trips) else {
        return decomposed_bfs(job, graph, trips, ends, u64::MAX);
    };
    // Dense storage is used only if its two bitmaps take at most half of the memory.
    let most_ranks = MAX_DENSE_RANKS.min((job.room as u64).saturating_mul(2));
    // `usize::MAX` stands for more ranks than the target can count.
    let is_dense = puzzle.rank_count() < usize::MAX && puzzle.rank_count() as u64 <= most_ranks;
    job.search(
        &puzzle,
        |search| {
            ends.search(match is_dense {
                true if puzzle.gains_from_masks() => search.masked(),
                true => search.dense(),
                false => search,
            })
        },
        |path| puzzle.packing.routes(path),
    )
}

/// Every step has as many single moves, so the fewest moves are the fewest steps.
pub(super) fn decomposed_bfs(
    job: &Job<'_>,
    graph: &CellGraph,
    trips: &[Trip],
    ends: Ends,
    expansions: u64,
) -> Answer {
    let problem = Decomposed { graph, trips };
    job.search(&problem, |it| ends.search(it.max_expansions(expansions)), |it| problem.routes(it))
}

pub(super) fn astar(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    job.bounds.method.set("A*");
    let distances = DistanceTables::new(job, graph, trips)?;
    if let Some(puzzle) = whole_steps(graph, trips) {
        let heuristic = distances.of_placements(puzzle.packing);
        return job.search(&puzzle, |it| it.astar(heuristic), |path| puzzle.packing.routes(path));
    }
    let problem = Decomposed { graph, trips };
    let heuristic = |state: &IntermediateState| {
        let paid_from = if state.turn == 0 { usize::MAX } else { state.turn };
        distances.estimate(state.places.iter().copied(), paid_from)
    };
    job.search(&problem, |search| search.astar(heuristic), |path| problem.routes(path))
}

pub(super) fn whole_steps(graph: &Arc<CellGraph>, trips: &[Trip]) -> Option<Puzzle> {
    Puzzle::on(graph, trips).filter(|_| trips.len() <= MAX_GHOSTS_UNDECOMPOSED)
}
