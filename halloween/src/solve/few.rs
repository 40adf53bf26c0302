//! Up to three ghosts on a small floor: a short A*, then a method that does not stall.

use std::sync::Arc;

use search_core::{SearchProblem, StopReason};

use super::estimates::{Pairs, Singles};
use super::job::{Answer, Job};
use super::plain;
use super::sweep::Sweep;
use crate::space::cell_graph::{CellGraph, Trip};
use crate::space::puzzle::Puzzle;

/// The sweep, if it can take on these ghosts on this graph.
pub(super) fn sweep_for<'a>(
    job: &Job<'_>,
    graph: &'a CellGraph,
    trips: &'a [Trip],
) -> Option<Sweep<'a>> {
    Sweep::fitting(graph, trips).filter(|sweep| sweep.bytes() < job.room() / 2)
}

pub(super) fn solve(
    job: &Job<'_>,
    graph: &Arc<CellGraph>,
    trips: &[Trip],
    sweep: &Sweep<'_>,
) -> Answer {
    let puzzle = Puzzle::on(graph, trips).ok_or(StopReason::OutOfResources)?;
    job.method.set("A*");
    let singles = Singles::new(job, graph, trips)?;
    let longest = singles.longest(puzzle.nodes(puzzle.start()));
    let by_singles = |placement| singles.estimate(puzzle.nodes(placement), usize::MAX);
    let mut answer = plain::astar_within(job, &puzzle, patience(longest), by_singles);
    // When all the ways are short, the sweep is often over before tables could be built.
    let is_far = longest as usize > graph.len() / 6;
    if matches!(answer, Err(StopReason::ExpansionLimit)) && trips.len() == 3 && is_far {
        job.method.set("A* with pair tables");
        let pairs = Pairs::new(job, graph, trips)?;
        let longest = pairs.longest(&puzzle.unpack(puzzle.start()));
        let by_pairs = |placement| pairs.estimate(&puzzle.unpack(placement));
        answer = plain::astar_within(job, &puzzle, patience(longest), by_pairs);
    }
    if matches!(answer, Err(StopReason::ExpansionLimit)) {
        job.method.set("A*, then the sweep");
        answer = sweep.solve(job);
    }
    answer
}

/// A* either walks almost straight to the goal, or meets a detour that its estimate does not show.
fn patience(estimate: u32) -> u64 {
    u64::from(estimate) * 3 / 2 + 8
}
