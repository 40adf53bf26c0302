//! search-core's three algorithms, run on the plugin as they are.

use std::sync::Arc;

use search_core::{Estimate, Ranked, Report, Reversible, Search};

use super::estimates::Singles;
use super::job::{Answer, Job};
use crate::space::cell_graph::{CellGraph, Trip};
use crate::space::puzzle::{Placement, Puzzle};
use crate::space::turns::Turns;

/// With more ghosts, one expansion of whole steps is too long between looks at the clock.
const MOST_IN_WHOLE_STEPS: usize = 6;
/// A larger bitmap is mostly waste: it would fill long after memory for the states ran out.
const MOST_DENSE_RANKS: u64 = 1 << 32;

#[derive(Clone, Copy)]
pub(super) enum Blind {
    OneWay,
    BothWays,
}

impl Blind {
    fn run<P: Reversible>(self, search: Search<'_, P>) -> Report<P::State, P::Action, P::Cost> {
        match self {
            Self::OneWay => search.bfs(),
            Self::BothWays => search.bidirectional_bfs(),
        }
    }
}

fn whole_steps(graph: &Arc<CellGraph>, trips: &[Trip]) -> Option<Puzzle> {
    Puzzle::on(graph, trips).filter(|_| trips.len() <= MOST_IN_WHOLE_STEPS)
}

/// A search of `puzzle` with a bit for each rank, if two such bitmaps leave most of the memory free.
fn blind_search<'j>(job: &'j Job<'_>, puzzle: &'j Puzzle) -> Search<'j, &'j Puzzle> {
    let search = job.bounding_search(puzzle);
    if puzzle.rank_count() as u64 <= MOST_DENSE_RANKS.min((job.room() as u64).saturating_mul(2)) {
        search.dense()
    } else {
        search
    }
}

pub(super) fn breadth_first(
    job: &Job<'_>,
    graph: &Arc<CellGraph>,
    trips: &[Trip],
    blind: Blind,
) -> Answer {
    job.method.set(match blind {
        Blind::OneWay => "BFS",
        Blind::BothWays => "bidirectional BFS",
    });
    if let Some(puzzle) = whole_steps(graph, trips) {
        let path = job.conclude(blind.run(blind_search(job, &puzzle)))?;
        return Ok(path.map(|path| puzzle.routes(path.states())));
    }
    by_turns(job, graph, trips, blind, u64::MAX)
}

/// Every step is as many turns, so the fewest turns are the fewest steps.
pub(super) fn by_turns(
    job: &Job<'_>,
    graph: &CellGraph,
    trips: &[Trip],
    blind: Blind,
    expansions: u64,
) -> Answer {
    let turns = Turns { graph, trips };
    let path = job.conclude(blind.run(job.bounding_search(&turns).max_expansions(expansions)))?;
    Ok(path.map(|path| turns.routes(path.states())))
}

pub(super) fn astar(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    job.method.set("A*");
    let singles = Singles::new(job, graph, trips)?;
    if let Some(puzzle) = whole_steps(graph, trips) {
        return astar_within(job, &puzzle, u64::MAX, |it| {
            singles.estimate(puzzle.nodes(it), usize::MAX)
        });
    }
    let turns = Turns { graph, trips };
    let report = job.bounding_search(&turns).astar(|state| {
        singles.estimate(
            state.places.iter().copied(),
            if state.turn == 0 { usize::MAX } else { state.turn },
        )
    });
    Ok(job.conclude(report)?.map(|path| turns.routes(path.states())))
}

pub(super) fn astar_within(
    job: &Job<'_>,
    puzzle: &Puzzle,
    expansions: u64,
    estimate: impl Fn(Placement) -> Estimate<u32>,
) -> Answer {
    let search = job.bounding_search(puzzle).max_expansions(expansions);
    let report = search.astar(|&placement| estimate(placement));
    Ok(job.conclude(report)?.map(|path| puzzle.routes(path.states())))
}
