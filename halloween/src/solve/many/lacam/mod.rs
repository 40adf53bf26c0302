//! LaCAM (Okumura, 2023): a depth-first search over configurations, whose successors are made lazily.
//!
//! [`pibt`] makes one successor at a time, each under another constraint on the moves of the first
//! few ghosts. Its first try is nearly always good, so the search runs almost straight to the goal.
//! In the end the constraints spell out every joint step, so the search is complete.

mod corridors;
mod occupants;
mod pibt;
mod problem;
mod swap;

use search_core::{Outcome, Search, StopReason};

use self::problem::LazySuccessors;
use super::instance::Instance;
use crate::solve::job::Answer;

/// The fewest expansions that a search may make without getting any closer to the goals.
const LEAST_PATIENCE: u64 = 256;

/// Searches with ever new tie-breaks. One that stalls is given up, and the next has more patience.
pub(super) struct Lacam<'j> {
    instance: &'j Instance<'j>,
    patience: u64,
    searches: u64,
}

impl<'j> Lacam<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Self {
        let patience = LEAST_PATIENCE + u64::from(instance.job.bounds.lower_bound());
        Self { instance, patience, searches: 0 }
    }

    /// Some routes, or a proof that there are none. `ExpansionLimit` says that `work` ran out first.
    pub fn search(&mut self, work: &mut u64) -> Answer {
        while *work > 0 {
            self.searches += 1;
            let problem = LazySuccessors::new(self.instance, self.patience, self.searches)?;
            let report = Search::new(&problem).within(self.instance.job.budget).dfs();
            let ghosts = self.instance.ghosts() as u64;
            let set_up = self.instance.graph.len() as u64 / 64 + 1;
            *work = work.saturating_sub(set_up + report.stats.expanded * (ghosts + 8) / 2);
            match report.outcome {
                Outcome::Solved(_) => return problem.shortest_routes().map(Some),
                Outcome::Unsolvable => return Ok(None),
                Outcome::Stopped(stop) => match problem.failure().unwrap_or(stop.reason()) {
                    // Ghosts that go round in circles need luck. Those on a long detour need time.
                    StopReason::ExpansionLimit if problem.has_circled() => {
                        self.patience += self.patience / 16;
                    }
                    StopReason::ExpansionLimit => self.patience *= 2,
                    reason => return Err(reason),
                },
            }
        }
        Err(StopReason::ExpansionLimit)
    }
}
