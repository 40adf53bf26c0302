//! The builder's searches that give more than one path.

use super::builder::Search;
use crate::algorithms::{self, AllCheapestPaths, Explore, KCheapestPaths};
use crate::prelude::*;
use crate::store::Reach;

/// # Searches of a whole space
impl<P: SearchProblem> Search<'_, P> {
    /// Calls `visit` once with each reachable state and its depth in moves, shallowest first.
    ///
    /// Goals are ignored. [Dense](Self::dense) storage keeps a bit for each rank and the states of
    /// two layers, a [scan](Self::scan) two bits a rank, and hashed storage every state.
    /// A cost limit ends it only once a whole layer is past that,
    /// so for the states within a cost use [`reach`](Self::reach).
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let mut deepest = 0;
    /// let exploration = Search::new(&Line).explore(|&at, _depth| deepest = at);
    /// assert_eq!(exploration.layers, [1, 2, 3, 3, 1]);
    /// assert_eq!((exploration.stopped, deepest), (None, 8));
    /// ```
    pub fn explore(self, visit: impl FnMut(&P::State, usize)) -> Exploration {
        self.run(Explore::new(visit))
    }

    /// The least cost of, and a path to, every state within [`max_cost`](Self::max_cost), or every
    /// reachable state without one: a unit's movement range, or the routes from a depot.
    ///
    /// Goals are ignored. If another limit stops it, it gives the cheapest states, which it has
    /// finished. It takes [`dijkstra`](Self::dijkstra)'s time and memory, and keeps an action for each
    /// state. After a [dense](Self::dense) search the array gives way to a hash table of the result.
    ///
    /// With [`prune_dominated`](Self::prune_dominated) it leaves out the dominated states. Since every state
    /// is then a goal, a state must be able to copy each move of one that it dominates.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let reach = Search::new(&Line).starts([4]).max_cost(2).reach();
    /// assert_eq!(reach.iter().collect::<Vec<_>>(), [(4, 0), (5, 1), (6, 2)]);
    /// assert_eq!((reach.cost_to(&6), reach.cost_to(&7)), (Some(2), None));
    /// assert_eq!(reach.path_to(&6).unwrap().actions(), [1, 1]);
    /// assert_eq!(reach.stopped(), None);
    /// ```
    pub fn reach(self) -> Reach<P::State, P::Action, P::Cost> {
        self.run(algorithms::Reach::new())
    }

    /// Every cheapest path, to count or to list. Pass an admissible heuristic, or `|_| 0`.
    ///
    /// It expands, twice, each state whose cost plus estimate is within the least cost.
    ///
    /// # Errors
    ///
    /// Why the search stopped.
    ///
    /// # Example
    ///
    /// ```
    /// use search_core::{PathCount, Search, from_fn};
    ///
    /// let town = from_fn((0, 0), |&(x, y)| [((x + 1, y), 1), ((x, y + 1), 1)], |&at| at == (10, 10));
    /// let all = Search::new(&town).all_cheapest_paths(|_| 0)?;
    /// assert_eq!(all.count(), PathCount::Exactly(184_756));
    /// assert!(all.paths().take(3).all(|path| path.cost() == 20));
    /// # Ok::<(), search_core::StopReason>(())
    /// ```
    pub fn all_cheapest_paths<E: IntoEstimate<P::Cost>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Result<AllPaths<P::State, P::Action, P::Cost>> {
        self.run(AllCheapestPaths::new(heuristic))
    }

    /// The paths that repeat no state, cheapest first, each found only when it is asked for. Pass an admissible
    /// heuristic, or `|_| 0`.
    ///
    /// The iterator ends when no more exist, or none within [`max_cost`](Self::max_cost). If it gives nothing at
    /// all, no goal can be reached. A limit ends it with an error, after the paths that came before. The limits
    /// count for all paths together, and the clock runs only while one is sought.
    ///
    /// A path ends at its first goal, and paths that differ only in which of two parallel moves they take are
    /// different paths. Those whose float costs [tie](Cost#floats) may come in either order.
    ///
    /// It keeps the moves of each state whose cost plus estimate is at most the last path's cost, and of
    /// up to as many more. So it works in an infinite space too, as long as there is another path. Each move that
    /// leaves a path may need a search among the kept moves, and those count as expansions.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// // The cheapest path that stays off 4 and 5.
    /// for path in Search::new(&Line).cheapest_paths(|&at| 9 - at) {
    ///     let path = path?;
    ///     if !path.states().iter().any(|at| [4, 5].contains(at)) {
    ///         assert_eq!(path.states(), [0, 1, 2, 3, 6, 7, 8, 9]);
    ///         break;
    ///     }
    /// }
    /// # Ok::<(), StopReason>(())
    /// ```
    pub fn cheapest_paths<E: IntoEstimate<P::Cost>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> impl Iterator<Item = Result<PathOf<P>>> {
        let mut running = Some(self.begin(KCheapestPaths::new(1, heuristic)));
        std::iter::from_fn(move || {
            let next = running.as_mut()?.go_past_end().map(|mut paths| paths.pop()).transpose();
            running.take_if(|_| !matches!(next, Some(Ok(_))));
            next
        })
    }

    /// The first `k` of the [`cheapest_paths`](Self::cheapest_paths), or as many as there are.
    ///
    /// For a `k` of 0 there are none, and nothing is searched. Otherwise an empty list proves that no goal can
    /// be reached. To keep the paths that were found before a limit, use `cheapest_paths` itself.
    ///
    /// # Errors
    ///
    /// Why the search stopped. It is `CostLimit` only if no path is within the limit.
    ///
    /// # Example
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let paths = Search::new(&Line).starts([5]).k_cheapest_paths(4, |&at| 9 - at)?;
    /// assert_eq!(paths.iter().map(|path| path.cost()).collect::<Vec<_>>(), [4, 6, 6]);
    /// # Ok::<(), StopReason>(())
    /// ```
    pub fn k_cheapest_paths<E: IntoEstimate<P::Cost>>(
        self,
        k: usize,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Result<Vec<PathOf<P>>> {
        self.run(KCheapestPaths::new(k, heuristic))
    }

    /// Every reachable state and move as a petgraph graph, with `path` marked. Needs the feature
    /// `petgraph`. It refuses a cost limit.
    ///
    /// # Errors
    ///
    /// Why the search stopped. Set a limit unless the space is known to be small.
    ///
    /// # Example
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).bfs();
    /// let graph = Search::new(&Line).max_expansions(1000).state_graph(report.path())?;
    /// assert_eq!(graph.edge_weights().filter(|edge| edge.on_path).count(), 3);
    /// # Ok::<(), StopReason>(())
    /// ```
    #[cfg(feature = "petgraph")]
    pub fn state_graph(
        self,
        path: Option<&PathOf<P>>,
    ) -> Result<crate::StateGraph<P::State, P::Action, P::Cost>> {
        self.run(algorithms::StateGraph::new(path))
    }
}
