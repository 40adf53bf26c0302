//! The builder's searches for one path.

use super::builder::Search;
use crate::algorithms::{
    AnytimeAstar, Astar, Beam, BestFirst, Bfs, BidirectionalAstar, BidirectionalBfs,
    BranchAndBound, Dfs, Dijkstra, Greedy, IdaStar, Maximize, WeightedAstar,
};
use crate::prelude::*;

/// # Searches for a path
///
/// A heuristic returns a cost, an `Option` of one, or an [`Estimate`]. It is *admissible* if it
/// never exceeds the true cost to a goal. Guarantees of cost, and lower bounds, assume that it is.
impl<P: SearchProblem> Search<'_, P> {
    /// Breadth-first search: a path with the fewest moves, whatever they cost.
    ///
    /// Time is linear in the moves listed, and memory in the states seen.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).bfs();
    /// assert_eq!(report.path().unwrap().actions(), [3, 3, 3]);
    /// assert_eq!(report.path().unwrap().cost(), 15);
    /// ```
    pub fn bfs(self) -> ReportOf<P> {
        self.run(Bfs::new())
    }

    /// Breadth-first search from both ends: a path with the fewest moves.
    ///
    /// Where layers grow exponentially it sees about the square root of what [`bfs`](Self::bfs)
    /// sees. The smaller frontier is favoured, but both get turns, so the search ends if either
    /// side's space is finite.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).bidirectional_bfs().path().unwrap().states(), [0, 3, 6, 9]);
    /// ```
    pub fn bidirectional_bfs(self) -> ReportOf<P>
    where
        P: Reversible,
    {
        self.run(BidirectionalBfs::new())
    }

    /// Depth-first search: some path, which may be far from the shortest.
    ///
    /// It tries moves in the order that they are listed, and expands each state once, so time and
    /// memory are linear in the states seen. It does not recurse. In an infinite space it may never
    /// turn back. A state keeps the first path to it, so a cost limit may rule out every path that
    /// it tries although another is within the limit.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).dfs().path().unwrap().states().last(), Some(&9));
    /// ```
    pub fn dfs(self) -> ReportOf<P> {
        self.run(Dfs::new())
    }

    /// Dijkstra's algorithm: a cheapest path, with no heuristic.
    ///
    /// A move takes about constant time if costs are numbers, and logarithmic time at
    /// worst. Memory is linear in the states seen.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).dijkstra().path().unwrap().cost(), 9);
    /// ```
    pub fn dijkstra(self) -> ReportOf<P> {
        self.run(Dijkstra::new())
    }

    /// A*: a cheapest path, given an admissible heuristic.
    ///
    /// States are reopened when a cheaper path to them appears, so the heuristic need not be
    /// consistent. If it is, each state is expanded once, in the time and memory that
    /// [`dijkstra`](Self::dijkstra) takes for one. If not, the reopening can take time that is
    /// exponential in the number of states (Martelli, 1977).
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).astar(|&at| 9 - at);
    /// assert_eq!(report.path().unwrap().cost(), 9);
    /// assert!(report.is_proved_cheapest());
    /// ```
    pub fn astar<E: IntoEstimate<P::Cost>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P> {
        self.run(Astar::new(heuristic))
    }

    /// Weighted A*: a path that costs at most `weight` times the least, usually much sooner.
    ///
    /// [`Report::lower_bound`] has the bound actually proved. With a cost that can be
    /// [divided](ScalableCost::unscaled) by the weight, that is at least the path's cost so divided. The
    /// weight is rounded down to a multiple of 1/1024. One below 1, or NaN, counts as 1.
    ///
    /// Under a consistent heuristic each state is expanded once. It may be twice under a cost limit
    /// or pruning, or where weighted estimates must be rounded in a tuple or in a cost type of your own.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).weighted_astar(2.0, |&at| 9 - at);
    /// assert!(report.path().unwrap().cost() <= 2 * report.lower_bound);
    /// ```
    pub fn weighted_astar<E: IntoEstimate<P::Cost>>(
        self,
        weight: f64,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P>
    where
        P::Cost: ScalableCost,
    {
        self.run(WeightedAstar::new(weight, heuristic))
    }

    /// Anytime A* (ARA*): a first path as soon as [`weighted_astar`](Self::weighted_astar) sees one,
    /// then better ones under falling weights, and at last a path that is proved cheapest.
    ///
    /// If a limit stops it, [`Stop::best`](crate::Stop::best) is its best path, once it
    /// has found one, and the lower bound says how good that is. As a
    /// [`Running`](crate::Running) search it can go on. [`Progress::best_cost`](crate::Progress::best_cost) follows
    /// the best path. A weight of 1 or less, or NaN, makes it [`astar`](Self::astar).
    ///
    /// It takes at most nine rounds, and under a consistent heuristic expands a state at most once in
    /// each. In all it usually does more work than A*.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let anytime = search_core::algorithms::AnytimeAstar::new(5.0, |at: &u32| 9 - at);
    /// let mut running = Search::new(&Line).begin(anytime);
    /// let Outcome::Stopped(stop) = running.advance(3).outcome else { unreachable!("it is too soon for a proof") };
    /// assert_eq!((stop.best().unwrap().cost(), stop.lower_bound()), (15, 9));
    /// assert_eq!(running.advance(100).path().unwrap().cost(), 9);
    /// ```
    pub fn anytime_astar<E: IntoEstimate<P::Cost>>(
        self,
        weight: f64,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P>
    where
        P::Cost: ScalableCost,
    {
        self.run(AnytimeAstar::new(weight, heuristic))
    }

    /// Greedy best-first search: some path, found by always expanding the smallest estimate.
    ///
    /// Each state is expanded once, unless a cost limit or overflow leaves no path that way.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).greedy(|&at| 9 - at);
    /// assert_eq!((report.path().unwrap().cost(), report.lower_bound), (15, 9));
    /// ```
    pub fn greedy<E: IntoEstimate<P::Cost>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P> {
        self.run(Greedy::new(heuristic))
    }

    /// Best-first search in an order of your own: the smallest `priority(state, cost so far)` first.
    ///
    /// `priority` is asked about each first or cheaper path to a state. It may add a
    /// [tie key](Estimate::tie_break), or return `None` to drop that path. Dropping is taken as your
    /// proof that nothing is lost, so the outcome may still be `Unsolvable`, and the lower bound
    /// holds among the paths you keep. Unlike an estimate, a priority may be negative.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// // Head straight for the goal, among the paths that can still cost 11 or less.
    /// let report = Search::new(&Line).best_first(|&at, cost| (cost + 9 - at <= 11).then_some(9 - at));
    /// assert_eq!(report.path().unwrap().cost(), 11);
    /// ```
    pub fn best_first<E: IntoEstimate<P::Cost>>(
        self,
        priority: impl FnMut(&P::State, P::Cost) -> E,
    ) -> ReportOf<P> {
        self.run(BestFirst::new(priority))
    }

    /// Beam search: breadth-first, keeping the `width` states of least cost plus estimate in each
    /// layer. It may miss every path, and then ends in `Stopped`.
    ///
    /// Memory is `width` times the depth, plus the successors of one layer.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).beam(1, |&at| 9 - at).path().unwrap().cost(), 9);
    /// ```
    pub fn beam<E: IntoEstimate<P::Cost>>(
        self,
        width: usize,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P> {
        self.run(Beam::new(width, heuristic))
    }

    /// Iterative-deepening A*: a cheapest path, in memory that grows only with its length.
    ///
    /// It follows no path that repeats a state, so it ends in any finite space, but it visits a
    /// state again for every other path to it. Where those are many, add
    /// [`transpositions`](Self::transpositions). Tie keys are ignored.
    ///
    /// If integer or float costs have so many distinct totals that each iteration adds little, it takes
    /// larger steps. It may then meet a dearer path first, which is [`Stop::best`](crate::Stop::best)
    /// until the cheapest is proved.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).ida_star(|&at| 9 - at).path().unwrap().cost(), 9);
    /// ```
    pub fn ida_star<E: IntoEstimate<P::Cost>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P> {
        self.run(IdaStar::new(heuristic))
    }

    /// Depth-first branch and bound: a cheapest path, in memory that grows only with the length of
    /// the path that it is on.
    ///
    /// It tries the successor of least cost plus estimate first, and turns back where that reaches the
    /// cost of its best path. If a limit stops it, [`Stop::best`](crate::Stop::best) is that path.
    ///
    /// Like [`ida_star`](Self::ida_star), it follows no path that repeats a state, but visits a state
    /// again for every other path to it, unless it has [`transpositions`](Self::transpositions). It suits
    /// trees of bounded depth with many goals, such as tours and schedules.
    /// In an infinite space, set [`max_cost`](Self::max_cost), or it may never turn back.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).branch_and_bound(|&at| (9 - at) / 3);
    /// assert_eq!(report.path().unwrap().cost(), 9);
    /// assert!(report.is_proved_cheapest());
    /// ```
    pub fn branch_and_bound<E: IntoEstimate<P::Cost>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P> {
        self.run(BranchAndBound::new(heuristic))
    }

    /// The path of greatest reward that repeats no state, where a move's cost is its reward. It may pass through
    /// a goal to a better one.
    ///
    /// `most_to_gain` must never be *below* what a path from the state to a goal can still gain. The nearer it is,
    /// the fewer paths are tried. If you know no bound, return the largest cost, and not zero. `None` marks a
    /// dead end, and tie keys are ignored. If the search finds a path that gains more than was allowed for, it
    /// stops with [`BoundTooLow`](crate::StopReason::BoundTooLow).
    ///
    /// It is depth-first branch and bound, in memory that grows only with the length of a path. If a limit stops it,
    /// [`Stop::best`](crate::Stop::best) is its best path, and no path gains more than
    /// [`Report::upper_bound`](crate::Report::upper_bound). Where many paths lead to one state, add
    /// [`transpositions`](Self::transpositions). That table serves only until the search meets a cycle.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// // No move gains more than 2 for each unit of its length.
    /// let most_to_gain = |&at: &u32| 2 * (9 - at);
    /// let report = Search::new(&Line).maximize(most_to_gain);
    /// assert_eq!((report.path().unwrap().cost(), report.upper_bound), (15, Some(15)));
    ///
    /// let stop = Search::new(&Line).max_expansions(2).maximize(most_to_gain).into_result().unwrap_err();
    /// assert_eq!((stop.best(), stop.upper_bound()), (None, Some(17)));
    /// ```
    pub fn maximize<E: IntoEstimate<P::Cost>>(
        self,
        most_to_gain: impl FnMut(&P::State) -> E,
    ) -> ReportOf<P> {
        self.run(Maximize::new(most_to_gain))
    }

    /// A cheapest path, searched from both ends so that neither side passes the middle (MM).
    ///
    /// `to_goal` estimates the cost from a state to a goal, and `from_start` the cost from a start
    /// to a state. Both must be admissible. With `|_| 0` for both, this is bidirectional Dijkstra.
    /// Under [`symmetric`](Self::symmetric), `from_start` is not used: symmetric states differ in that cost.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let guided = Search::new(&Line).bidirectional_astar(|&at| 9 - at, |&at| at);
    /// let blind = Search::new(&Line).bidirectional_astar(|_| 0, |_| 0);
    /// assert_eq!((guided.path().unwrap().cost(), blind.path().unwrap().cost()), (9, 9));
    /// ```
    pub fn bidirectional_astar<E: IntoEstimate<P::Cost>, F: IntoEstimate<P::Cost>>(
        self,
        to_goal: impl FnMut(&P::State) -> E,
        from_start: impl FnMut(&P::State) -> F,
    ) -> ReportOf<P>
    where
        P: Reversible,
    {
        self.run(BidirectionalAstar::new(to_goal, from_start))
    }
}
