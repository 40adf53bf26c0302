//! The builder's searches on several threads.

use super::builder::Search;
use super::workspace::Algorithm;
use crate::breadth_first::parallel::ManyThreads;
use crate::depth_first::ida_star::IdaStar;
use crate::depth_first::ida_star::parallel::Team;
use crate::distances::table::DistanceTable;
use crate::engine::threads::Threads;
use crate::problem::estimate::Estimate;
use crate::problem::traits::{Reversible, SearchProblem};
use crate::report::exploration::Exploration;
use crate::report::outcome::Report;
use crate::report::stop_reason::StopReason;

/// # Searches on several threads
///
/// These need the feature `parallel`. `threads` is how many to use, up to 16 for each core; 0
/// means one for each core.
///
/// At any count the result is that of the one-thread search, path included; only the statistics,
/// and so the point at which a limit strikes, may differ. So may the outcome if the problem fails,
/// or gives a cost that is invalid or overflows, a little past the goal.
/// A panic in the problem reaches the caller.
///
/// The problem's methods run on new threads, whose stacks are smaller than the main thread's: 2 MiB
/// unless `RUST_MIN_STACK` says otherwise. Raise it if they recurse deeply or keep large arrays.
impl<P> Search<'_, P>
where
    P: SearchProblem + Sync,
    P::State: Send + Sync,
    P::Cost: Send + Sync,
{
    /// [`bfs`](Self::bfs) on several threads.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).parallel_bfs(2).outcome, Search::new(&Line).bfs().outcome);
    /// ```
    pub fn parallel_bfs(mut self, threads: usize) -> Report<P::State, P::Action, P::Cost> {
        let threads = ManyThreads::new(self.threads(threads));
        self.solve_in(Algorithm::Bfs, |kept| &mut kept.bfs, threads)
    }

    /// [`explore`](Self::explore) on several threads. `visit` runs on the caller's.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).parallel_explore(2, |_, _| ()).layers, [1, 2, 3, 3, 1]);
    /// ```
    pub fn parallel_explore(
        mut self,
        threads: usize,
        visit: impl FnMut(&P::State, usize),
    ) -> Exploration {
        let threads = ManyThreads::new(self.threads(threads));
        self.explore_with(threads, visit)
    }

    /// [`distances`](Self::distances) on several threads.
    ///
    /// # Errors
    ///
    /// Why the search stopped.
    ///
    /// # Example
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).parallel_distances(2)?.get(&4), Some(5));
    /// # Ok::<(), StopReason>(())
    /// ```
    pub fn parallel_distances(mut self, threads: usize) -> Result<DistanceTable<P>, StopReason>
    where
        P: Reversible,
    {
        let threads = self.threads(threads);
        self.distances_with(threads)
    }

    /// [`ida_star`](Self::ida_star) on several threads.
    ///
    /// With [`transpositions`](Self::transpositions), each thread has a table of its share of the bytes,
    /// and the path may be another of the cheapest.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).parallel_ida_star(2, |&at| 9 - at).path().unwrap().cost(), 9);
    /// ```
    pub fn parallel_ida_star<E: Into<Estimate<P::Cost>>>(
        mut self,
        threads: usize,
        heuristic: impl Fn(&P::State) -> E + Sync,
    ) -> Report<P::State, P::Action, P::Cost> {
        let team = Team::new(self.threads(threads), move |state: &_| heuristic(state).into());
        self.solve::<IdaStar<_, _>, _>((team, self.transpositions))
    }

    fn threads(&mut self, count: usize) -> Threads {
        let threads = Threads::new(count);
        if threads.count > 1 {
            self.limits.pace = Threads::PACE;
        }
        threads
    }
}
