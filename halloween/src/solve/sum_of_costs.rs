//! The least sum of costs of a few ghosts, by search-core's A*.

use std::time::Duration;

use itertools::Itertools;
use search_core::algorithms::Astar;
use search_core::{Outcome, Search, SearchProblem};

use super::heuristic::DistanceTables;
use super::job::{Answer, Job};
use crate::graph::placement::Placement;
use crate::graph::rules::joint_steps;
use crate::problem::Puzzle;

/// The expansions before the first look at the work done.
const FIRST_SLICE: u64 = 64;

/// The puzzle with other costs. A ghost pays for every step until it *parks* on its goal, which is
/// free, and after which it never moves. So in a cheapest path it pays up to its last arrival.
struct Parking<'p>(&'p Puzzle);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    placement: Placement,
    /// A bit for each ghost.
    parked: u8,
}

impl SearchProblem for Parking<'_> {
    type State = State;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> State {
        State { placement: self.0.start(), parked: 0 }
    }

    fn is_goal(&self, state: &State) -> bool {
        self.0.is_goal(&state.placement)
    }

    fn successors(
        &self,
        &State { placement, parked }: &State,
        mut emit: impl FnMut((), State, u32),
    ) {
        let Puzzle { graph, packing, goal, .. } = self.0;
        let (places, goals) = (packing.unpack(placement), packing.unpack(*goal));
        let is_parked = |ghost: usize| parked >> ghost & 1 == 1;
        for ghost in (0..packing.ghosts).filter(|&it| places[it] == goals[it] && !is_parked(it)) {
            emit((), State { placement, parked: parked | 1 << ghost }, 0);
        }
        let cost = packing.ghosts as u32 - parked.count_ones();
        joint_steps(graph, &places[..packing.ghosts], |hops| {
            if hops.iter().enumerate().all(|(ghost, hop)| hop.from == hop.to || !is_parked(ghost)) {
                let placement = packing.pack(hops.iter().map(|hop| hop.to));
                emit((), State { placement, parked }, cost);
            }
        });
    }
}

/// Searches until it has generated about so many `states`, and records the lower bounds that it proves.
pub(super) fn astar(job: &Job<'_>, puzzle: &Puzzle, states: u64) -> Answer {
    job.bounds.method.set("A*");
    let packing = puzzle.packing;
    let tables = DistanceTables::new(job, &puzzle.graph, &puzzle.trips())?;
    let mut search = Search::new(Parking(puzzle))
        .within(job.budget)
        .on_progress(Duration::ZERO, |now| job.bounds.prove_sum(now.lower_bound.into()))
        .begin(Astar::new(|state: &State| tables.sum(packing.nodes(state.placement))));
    // A state has from a few successors to thousands, so no number of expansions would suit every floor.
    let mut report = search.advance(FIRST_SLICE);
    while search.is_paused() && report.stats.generated < states {
        report = search.advance(report.stats.expanded / 4);
    }
    job.bounds.prove_sum(report.lower_bound.into());
    match report.outcome {
        Outcome::Solved(path) => {
            // Parking takes no step.
            let steps = path.states().iter().map(|state| state.placement).dedup().collect_vec();
            Ok(Some(packing.routes(&steps)))
        }
        Outcome::Unsolvable => Ok(None),
        Outcome::Stopped(stop) => Err(stop.reason()),
    }
}
