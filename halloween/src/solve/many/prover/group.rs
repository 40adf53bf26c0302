//! The shortest routes of one group of ghosts, with the others taken away.

use std::collections::BTreeMap;

use search_core::{Estimate, Outcome, Reservation, Search, StopReason};

use super::frontier_search::FrontierSearch;
use super::meta_agent::{MetaAgent, State, Tally, pack, placements};
use super::tables::Tables;
use crate::floor::plan::drop_final_waits;
use crate::graph::cell_graph::Trip;
use crate::solve::bounds::{Routes, bytes_of, makespan_of};
use crate::solve::few;
use crate::solve::many::halt::Halt;
use crate::solve::many::instance::Instance;

const NO_DEADLINE: u32 = 1 << 30;
/// How many placements the bit-parallel search covers in the time of one move.
const PLACEMENTS_PER_WORK: u64 = 256;

pub(super) struct GroupSolver<'j> {
    instance: &'j Instance<'j>,
    tables: Tables<'j>,
    settled: BTreeMap<Vec<usize>, (Routes, Reservation)>,
    /// How far past the bound each group's deadline had got when its work ran out.
    slacks: BTreeMap<Vec<usize>, u32>,
}

impl<'j> GroupSolver<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Self {
        let tables = Tables::new(instance.job, instance.graph);
        Self { instance, tables, settled: BTreeMap::new(), slacks: BTreeMap::new() }
    }

    /// Raises the job's lower bound until `group`, which is sorted, has routes within it.
    pub fn settle(&mut self, group: &[usize], work: &mut u64) -> Result<Routes, Halt> {
        if let Some((routes, _)) = self.settled.get(group) {
            return Ok(routes.clone());
        }
        let Instance { job, graph, .. } = self.instance;
        let trips: Vec<Trip> = group.iter().map(|&ghost| self.instance.trips[ghost]).collect();
        // The bit-parallel search cannot stop when the work is spent, so it waits until that is enough.
        let is_cheap =
            trips.len() == 2 || placements(graph, trips.len()) / PLACEMENTS_PER_WORK <= *work;
        let mut routes = match few::bit_parallel_for(job, graph, &trips) {
            Some(search) if is_cheap => search.solve(job)?.expect("the floor has a plan"),
            _ => self.search(group, &trips, work)?,
        };
        routes.iter_mut().for_each(drop_final_waits);
        job.bounds.prove(makespan_of(&routes));
        // Twice, for the copy that is handed out.
        let memory = job.budget.reserve(2 * bytes_of(&routes))?;
        self.settled.insert(group.to_vec(), (routes.clone(), memory));
        Ok(routes)
    }

    fn search(&mut self, group: &[usize], trips: &[Trip], work: &mut u64) -> Result<Routes, Halt> {
        let (job, graph, whole_work) = (self.instance.job, &**self.instance.graph, *work);
        let (starts, goals): (Vec<_>, Vec<_>) = trips.iter().map(|it| (it.start, it.goal)).unzip();
        let (origin, destination) = (pack(graph, &starts), pack(graph, &goals));
        self.tables.tidy();
        let (bounds, tally) = (&self.tables.bounds(&goals, whole_work)?, &Tally::new(*work / 4));
        let forward = MetaAgent { job, graph, bounds, origin, destination, deadline: 0, tally };
        job.bounds.prove(forward.steps_left(origin).0);

        let deadline = job.bounds.lower_bound();
        let routes = dive(&MetaAgent { deadline, ..forward })?;
        *work -= whole_work / 4 - tally.work.get();
        if let Some(routes) = routes {
            return Ok(routes);
        }

        let bounds = &self.tables.bounds(&starts, whole_work)?;
        let backward = MetaAgent { bounds, origin: destination, destination: origin, ..forward };
        let (slack, mut last_spent) = (self.slacks.entry(group.to_vec()).or_default(), 0);
        // A small space is searched once, to its end, and not again in every round.
        let is_small = placements(graph, trips.len()) <= whole_work;
        loop {
            let deadline = job.bounds.lower_bound().saturating_add(*slack);
            let (allowed, deadline) =
                if is_small { (u64::MAX, NO_DEADLINE) } else { (*work, deadline) };
            let tally = &Tally::new(allowed);
            let [forward, backward] =
                [forward, backward].map(|it| MetaAgent { deadline, tally, ..it });
            let trial = Search::new(forward).within(job.budget).run(FrontierSearch { backward });
            let spent = allowed - tally.work.get();
            *work -= if is_small { 0 } else { spent };
            match trial? {
                Some(routes) => return Ok(routes),
                None => job.bounds.prove(deadline + 1),
            }
            // Where a later deadline adds little work, it is cheaper to skip ahead.
            if spent < 3 * last_spent {
                let factor = if 4 * spent < 5 * last_spent { 4 } else { 2 };
                *slack = slack.saturating_mul(factor).clamp(1, NO_DEADLINE);
            }
            last_spent = spent;
        }
    }
}

/// A group with time to spare has far too many configurations to list, but a greedy search soon
/// finds it routes. If it finds none, that proves nothing.
fn dive(agent: &MetaAgent<'_>) -> Result<Option<Routes>, StopReason> {
    let search = Search::new(agent).within(agent.job.budget);
    let estimate = |state: &State| {
        Estimate::new(agent.steps_left(state.configuration).1).tie_break(state.time)
    };
    match search.greedy(estimate).outcome {
        Outcome::Solved(path) => {
            let path: Vec<_> = path.states().iter().map(|state| state.configuration).collect();
            Ok(Some(agent.routes(&path)))
        }
        Outcome::Unsolvable => Ok(None),
        Outcome::Stopped(stop) => match agent.tally.halt_for(stop.reason()) {
            Halt::OutOfWork => Ok(None),
            Halt::Stopped(reason) => Err(reason),
        },
    }
}
