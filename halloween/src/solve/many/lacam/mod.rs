//! LaCAM (Okumura, 2023): a depth-first [`search`] over configurations, whose successors are made lazily.
//!
//! [`pibt`] makes one successor at a time, each under the next constraint of a [`constraint_tree`].
//! Its first try is nearly always good, so the search runs almost straight to the goal.
//! In the end the constraints spell out every joint step, so the search is complete.

mod configurations;
mod constraint_tree;
mod corridors;
mod occupants;
mod pibt;
mod search;
mod swap;

use search_core::Search;

use self::configurations::Configurations;
use self::search::{Attempt, Lacam};
use super::halt::Halt;
use super::instance::Instance;
use crate::solve::bounds::Routes;

/// The fewest expansions that a search may make without getting any closer to the goals.
const LEAST_PATIENCE: u64 = 256;

/// Searches with ever new tie-breaks. One that stalls is given up, and the next has more patience.
pub(super) struct RestartingLacam<'j> {
    instance: &'j Instance<'j>,
    patience: u64,
    searches: u64,
}

impl<'j> RestartingLacam<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Self {
        let patience = LEAST_PATIENCE + u64::from(instance.job.bounds.lower_bound());
        Self { instance, patience, searches: 0 }
    }

    pub fn search(&mut self, work: &mut u64) -> Result<Routes, Halt> {
        let instance = self.instance;
        while *work > 0 {
            self.searches += 1;
            let search = Search::new(Configurations(instance)).within(instance.job.budget);
            let seed = instance.job.seed.rotate_left(32) ^ self.searches;
            let (attempt, expanded) = search.run(Lacam { patience: self.patience, seed });
            let set_up = instance.graph.len() as u64 / 64 + 1;
            *work = work.saturating_sub(set_up + expanded * (instance.ghosts() as u64 + 8) / 2);
            match attempt? {
                Attempt::Solved(routes) => return Ok(routes),
                // Ghosts that go round in circles need luck. Those on a long detour need time.
                Attempt::OutOfPatience { has_circled: true } => self.patience += self.patience / 16,
                Attempt::OutOfPatience { has_circled: false } => self.patience *= 2,
            }
        }
        Err(Halt::OutOfWork)
    }
}
