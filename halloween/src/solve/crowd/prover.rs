//! Settles groups of ghosts exactly. What a group needs, the whole floor needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use search_core::{Estimate, Outcome, Report, Reservation, Search, SearchProblem, StopReason};

use super::bounds::Library;
use super::squad::{Formation, Squad, placements};
use crate::graph::cell_graph::{CellGraph, Trip};
use crate::graph::distances::UNREACHABLE;
use crate::solve::bounds::{Routes, bytes_of, makespan_of};
use crate::solve::few;
use crate::solve::job::{Answer, Job};

const NO_DEADLINE: u32 = 1 << 30;

pub(super) struct Prover<'j> {
    job: &'j Job<'j>,
    graph: &'j Arc<CellGraph>,
    trips: &'j [Trip],
    library: Library<'j>,
    settled: BTreeMap<Vec<usize>, (Routes, Reservation)>,
    /// How far past the bound each group's deadline had got when its budget ran out.
    slacks: BTreeMap<Vec<usize>, u32>,
}

enum Trial {
    Met(Routes),
    Missed,
    Unsolvable,
}

impl<'j> Prover<'j> {
    pub fn new(job: &'j Job<'j>, graph: &'j Arc<CellGraph>, trips: &'j [Trip]) -> Self {
        Self {
            job,
            graph,
            trips,
            library: Library::new(job, graph),
            settled: BTreeMap::new(),
            slacks: BTreeMap::new(),
        }
    }

    /// Raises the job's lower bound until `group`, which is sorted, has routes within it.
    /// `ExpansionLimit` says that `budget` ran out first.
    pub fn settle(&mut self, group: &[usize], budget: &mut u64) -> Answer {
        if let Some((routes, _)) = self.settled.get(group) {
            return Ok(Some(routes.clone()));
        }
        let trips: Vec<Trip> = group.iter().map(|&ghost| self.trips[ghost]).collect();
        let is_cheap = trips.len() == 2 || self.graph.len().pow(2) as u64 <= *budget * 4;
        let routes = match few::bit_parallel_for(self.job, self.graph, &trips) {
            Some(search) if is_cheap => search.solve(self.job),
            _ => {
                let allowed = *budget;
                let answer = self.search(group, &trips, budget);
                *budget = allowed.min(*budget);
                answer
            }
        }?;
        if let Some(routes) = &routes {
            self.job.bounds.prove(makespan_of(routes));
            // Twice, for the copy that is handed out.
            let memory = self.job.budget.reserve(2 * bytes_of(routes))?;
            self.settled.insert(group.to_vec(), (routes.clone(), memory));
        }
        Ok(routes)
    }

    fn search(&mut self, group: &[usize], trips: &[Trip], budget: &mut u64) -> Answer {
        let (job, graph) = (self.job, &**self.graph);
        let (starts, goals): (Vec<_>, Vec<_>) = trips.iter().map(|it| (it.start, it.goal)).unzip();
        let whole_budget = *budget;
        self.library.tidy();
        let ahead = self.library.bounds(&goals, whole_budget)?;
        let squad = |behind, deadline, budget| {
            Squad::new(job, graph, trips, [&ahead, behind], deadline, budget)
        };
        let probe = squad(&[], 0, 0);
        match probe.steps_left(&probe.start()).0 {
            UNREACHABLE => return Ok(None),
            steps => job.bounds.prove(steps),
        }

        // A group with time to spare has far too many placements to list, but a dive soon finds a plan.
        let share = *budget / 4;
        let diver = squad(&[], job.bounds.lower_bound(), share);
        let dive = Search::new(&diver)
            .within(job.budget)
            .greedy(|formation| Estimate::new(diver.steps_left(formation).1));
        *budget -= share - diver.budget.get();
        match judge(&diver, dive, job.bounds.lower_bound()) {
            Ok(Trial::Met(routes)) => return Ok(Some(routes)),
            Ok(_) | Err(StopReason::ExpansionLimit) => {}
            Err(reason) => return Err(reason),
        }

        let behind = self.library.bounds(&starts, whole_budget)?;
        let (slack, mut last_work) = (self.slacks.entry(group.to_vec()).or_default(), 0);
        // A small space is searched once, to its end, and not again in every round.
        if placements(graph, trips.len()) <= whole_budget {
            (*slack, *budget) = (NO_DEADLINE, u64::MAX);
        }
        loop {
            let deadline = job.bounds.lower_bound().saturating_add(*slack);
            let squad = squad(&behind, deadline, *budget);
            let report =
                Search::new(&squad).within(job.budget).max_cost(deadline).bidirectional_bfs();
            let work = *budget - squad.budget.get();
            *budget -= work;
            job.bounds.prove(report.lower_bound.min(deadline));
            match judge(&squad, report, deadline)? {
                Trial::Met(routes) => return Ok(Some(routes)),
                Trial::Missed => job.bounds.prove(deadline + 1),
                Trial::Unsolvable => return Ok(None),
            }
            // Where a later deadline adds little work, it is cheaper to skip ahead.
            if work < 3 * last_work {
                let factor = if 4 * work < 5 * last_work { 4 } else { 2 };
                *slack = slack.saturating_mul(factor).clamp(1, NO_DEADLINE);
            }
            last_work = work;
        }
    }
}

/// A path past the deadline shows only that none meets it: a shorter one may have been cut off.
fn judge(
    squad: &Squad<'_>,
    report: Report<Formation, (), u32>,
    deadline: u32,
) -> Result<Trial, StopReason> {
    match report.outcome {
        Outcome::Solved(path) if path.cost() <= deadline => {
            Ok(Trial::Met(squad.routes(path.states())))
        }
        Outcome::Unsolvable if !squad.has_cut.get() => Ok(Trial::Unsolvable),
        Outcome::Solved(_) | Outcome::Unsolvable => Ok(Trial::Missed),
        Outcome::Stopped(stop) => match stop.reason() {
            StopReason::CostLimit | StopReason::MissingMove => Ok(Trial::Missed),
            reason => Err(squad.stop.get().unwrap_or(reason)),
        },
    }
}
