//! The builder's settings that leave needless states out.

use super::builder::Search;
use crate::context::Symmetry;
use crate::prelude::*;
use crate::tables::Pruning;

/// # Dominance pruning
impl<P: Dominance> Search<'_, P> {
    /// Drops each state that another [dominates](Dominance) at no more cost.
    ///
    /// It serves A* and its kin from [`dijkstra`](Self::dijkstra) to [`best_first`](Self::best_first), which
    /// keep their guarantees, and [`reach`](Self::reach). [`branch_and_bound`](Self::branch_and_bound) then
    /// stores the states that it expands. The other searches refuse it.
    ///
    /// A new path is compared with each state of its key that is not itself dominated, so keys should split
    /// the states finely.
    ///
    /// ```
    /// use search_core::{Checker, Dominance, Search, SearchProblem};
    /// use std::hash::Hash;
    ///
    /// /// Twenty legs, each cheap and slow or dear and quick, within 45 hours.
    /// struct Voyage;
    ///
    /// impl SearchProblem for Voyage {
    ///     type State = (u32, u32); // the port, and the hours spent
    ///     type Action = ();
    ///     type Cost = u32;
    ///
    ///     fn start(&self) -> (u32, u32) {
    ///         (0, 0)
    ///     }
    ///     fn is_goal(&self, &(port, _): &(u32, u32)) -> bool {
    ///         port == 20
    ///     }
    ///     fn successors(&self, &(port, hours): &(u32, u32), mut emit: impl FnMut((), (u32, u32), u32)) {
    ///         for (time, fare) in [(3, 1), (1 + port % 2, 2 + port % 5), (4, 2)] {
    ///             if port < 20 && hours + time <= 45 {
    ///                 emit((), (port + 1, hours + time), fare);
    ///             }
    ///         }
    ///     }
    /// }
    ///
    /// impl Dominance for Voyage {
    ///     fn key(&self, &(port, _): &(u32, u32)) -> impl Hash + Eq {
    ///         port
    ///     }
    ///     fn dominates(&self, a: &(u32, u32), b: &(u32, u32)) -> bool {
    ///         a.1 <= b.1
    ///     }
    /// }
    ///
    /// assert!(Checker::new(&Voyage).dominance().run().is_ok());
    /// let (plain, pruned) = (Search::new(&Voyage).dijkstra(), Search::new(&Voyage).prune_dominated().dijkstra());
    /// assert_eq!(pruned.path().unwrap().cost(), plain.path().unwrap().cost());
    /// assert!(pruned.stats.expanded < plain.stats.expanded);
    /// ```
    pub fn prune_dominated(mut self) -> Self {
        self.driver.settings.pruning = Some(Pruning::new());
        self
    }
}

/// # Symmetry
impl<P: Symmetric> Search<'_, P> {
    /// Searches only the [canonical form](Symmetric) of each state. Paths are still in the real states, from
    /// the real start, so their actions can be played.
    ///
    /// It serves every storage, distance tables, and the searches for one path but [`maximize`](Self::maximize).
    /// [`explore`](Self::explore) then visits and counts canonical forms. Heuristics are asked about those too.
    /// The searches that must tell symmetric states or paths apart refuse it, such as [`reach`](Self::reach).
    ///
    /// ```
    /// use search_core::{Checker, Search, SearchProblem, Symmetric};
    ///
    /// /// Six counters, each of which must be raised to 2.
    /// struct Counters;
    ///
    /// impl SearchProblem for Counters {
    ///     type State = [u8; 6];
    ///     type Action = usize; // the counter to raise
    ///     type Cost = u32;
    ///
    ///     fn start(&self) -> [u8; 6] {
    ///         [1, 0, 2, 0, 0, 1]
    ///     }
    ///     fn is_goal(&self, counts: &[u8; 6]) -> bool {
    ///         *counts == [2; 6]
    ///     }
    ///     fn successors(&self, counts: &[u8; 6], mut emit: impl FnMut(usize, [u8; 6], u32)) {
    ///         for counter in (0..6).filter(|&counter| counts[counter] < 2) {
    ///             let mut next = *counts;
    ///             next[counter] += 1;
    ///             emit(counter, next, 1);
    ///         }
    ///     }
    /// }
    ///
    /// impl Symmetric for Counters {
    ///     fn canonical(&self, counts: &[u8; 6]) -> [u8; 6] {
    ///         let mut sorted = *counts;
    ///         sorted.sort();
    ///         sorted
    ///     }
    /// }
    ///
    /// assert!(Checker::new(&Counters).symmetric().run().is_ok());
    /// let (plain, reduced) = (Search::new(&Counters).bfs(), Search::new(&Counters).symmetric().bfs());
    /// assert_eq!((plain.stats.stored, reduced.stats.stored), (108, 18));
    ///
    /// let mut counts = Counters.start();
    /// reduced.path().unwrap().actions().iter().for_each(|&counter| counts[counter] += 1);
    /// assert_eq!(counts, [2; 6]);
    /// ```
    pub fn symmetric(mut self) -> Self {
        self.driver.settings.symmetry = Some(Symmetry::new());
        self
    }
}
