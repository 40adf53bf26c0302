//! The builder's searches for one path.

use super::builder::Search;
use super::workspace::Algorithm;
use crate::best_first::beam::Beam;
use crate::best_first::priorities::{Custom, Greedy, Weighted};
use crate::breadth_first::batch::OneThread;
use crate::depth_first::ida_star::{self, IdaStar};
use crate::engine::evaluator::{Evaluation, blind};
use crate::problem::cost::ScalableCost;
use crate::problem::direction::Forward;
use crate::problem::estimate::Estimate;
use crate::problem::traits::{Reversible, SearchProblem};
use crate::report::outcome::Report;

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
    pub fn bfs(self) -> Report<P::State, P::Action, P::Cost> {
        self.solve_in(Algorithm::Bfs, |kept| &mut kept.bfs, OneThread(Forward))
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
    pub fn bidirectional_bfs(self) -> Report<P::State, P::Action, P::Cost>
    where
        P: Reversible,
    {
        self.solve_in(Algorithm::BidirectionalBfs, |kept| &mut kept.bidirectional_bfs, ())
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
    pub fn dfs(self) -> Report<P::State, P::Action, P::Cost> {
        self.solve_in(Algorithm::Dfs, |kept| &mut kept.dfs, ())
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
    pub fn dijkstra(self) -> Report<P::State, P::Action, P::Cost> {
        match self.pruned {
            Some(pruned) => pruned(self, Algorithm::Dijkstra { prunes: true }, &mut blind),
            None => {
                self.solve_in(Algorithm::Dijkstra { prunes: false }, |kept| &mut kept.astar, blind)
            }
        }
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
    pub fn astar<E: Into<Estimate<P::Cost>>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Report<P::State, P::Action, P::Cost> {
        let mut heuristic = estimates(heuristic);
        match self.pruned {
            Some(pruned) => pruned(self, Algorithm::Astar { prunes: true }, &mut heuristic),
            None => {
                self.solve_in(Algorithm::Astar { prunes: false }, |kept| &mut kept.astar, heuristic)
            }
        }
    }

    /// Weighted A*: a path that costs at most `weight` times the least, usually much sooner.
    ///
    /// [`Report::lower_bound`] has the bound actually proved. With a cost that can be
    /// [divided](ScalableCost::unscaled) by the weight, that is at least the path's cost so divided. The
    /// weight is rounded down to a multiple of 1/1024. One below 1, or NaN, counts as 1.
    ///
    /// Under a consistent heuristic each state is expanded once. It is twice at most under a cost limit,
    /// or where weighted estimates must be rounded in a tuple or in a cost type of your own.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).weighted_astar(2.0, |&at| 9 - at);
    /// assert!(report.path().unwrap().cost() <= 2 * report.lower_bound);
    /// ```
    pub fn weighted_astar<E: Into<Estimate<P::Cost>>>(
        self,
        weight: f64,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Report<P::State, P::Action, P::Cost>
    where
        P::Cost: ScalableCost,
    {
        let Some(priority) = Weighted::above_one(weight) else { return self.astar(heuristic) };
        let guide = (estimates(heuristic), priority);
        self.solve_in(Algorithm::WeightedAstar(weight), |kept| &mut kept.suboptimal, guide)
    }

    /// Anytime A* (ARA*): a first path as soon as [`weighted_astar`](Self::weighted_astar) sees one,
    /// then better ones under falling weights, and at last a path that is proved cheapest.
    ///
    /// If a limit stops it, [`Stop::closest`](crate::Stop::closest) is its best path, which ends at a
    /// goal once it has found one, and the lower bound says how good that is. With
    /// [`resume`](Self::resume) it goes on. [`Progress::best_cost`](crate::Progress::best_cost) follows
    /// the best path. A weight of 1 or less, or NaN, makes it [`astar`](Self::astar).
    ///
    /// It takes at most nine rounds, and under a consistent heuristic expands a state at most once in
    /// each. In all it usually does more work than A*.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let mut workspace = search_core::Workspace::new();
    /// let mut slice = |expansions| {
    ///     Search::new(&Line).resume(&mut workspace).max_expansions(expansions).anytime_astar(5.0, |&at| 9 - at)
    /// };
    /// let Outcome::Stopped(stop) = slice(3).outcome else { unreachable!("it is too soon for a proof") };
    /// assert_eq!((stop.closest().unwrap().cost(), stop.lower_bound()), (15, 9));
    /// assert_eq!(slice(100).path().unwrap().cost(), 9);
    /// ```
    pub fn anytime_astar<E: Into<Estimate<P::Cost>>>(
        self,
        weight: f64,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Report<P::State, P::Action, P::Cost>
    where
        P::Cost: ScalableCost,
    {
        let Some(priority) = Weighted::above_one(weight) else { return self.astar(heuristic) };
        let guide = (estimates(heuristic), priority);
        self.solve_in(Algorithm::AnytimeAstar(weight), |kept| &mut kept.anytime, guide)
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
    pub fn greedy<E: Into<Estimate<P::Cost>>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Report<P::State, P::Action, P::Cost> {
        self.solve_in(
            Algorithm::Greedy,
            |kept| &mut kept.suboptimal,
            (estimates(heuristic), Greedy),
        )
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
    pub fn best_first<E: Into<Estimate<P::Cost>>>(
        self,
        mut priority: impl FnMut(&P::State, P::Cost) -> E,
    ) -> Report<P::State, P::Action, P::Cost> {
        let priority = |state: &_, it: Evaluation<P::Cost>| {
            let Estimate { remaining, tie } = priority(state, it.g.value).into();
            Some((remaining?, tie.unwrap_or(it.tie)))
        };
        self.solve_in(Algorithm::BestFirst, |kept| &mut kept.suboptimal, (blind, Custom(priority)))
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
    pub fn beam<E: Into<Estimate<P::Cost>>>(
        mut self,
        width: usize,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Report<P::State, P::Action, P::Cost> {
        self.solve::<Beam<_, _>, _>((width, estimates(heuristic)))
    }

    /// Iterative-deepening A*: a cheapest path, in memory that grows only with its length.
    ///
    /// It follows no path that repeats a state, so it ends in any finite space, but it visits a
    /// state again for every other path to it. Where those are many, add
    /// [`transpositions`](Self::transpositions). Tie keys are ignored.
    ///
    /// If integer or float costs have so many distinct totals that each iteration adds little, it takes
    /// larger steps. It may then meet a dearer path first, which is [`Stop::closest`](crate::Stop::closest)
    /// until the cheapest is proved.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// assert_eq!(Search::new(&Line).ida_star(|&at| 9 - at).path().unwrap().cost(), 9);
    /// ```
    pub fn ida_star<E: Into<Estimate<P::Cost>>>(
        mut self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Report<P::State, P::Action, P::Cost> {
        self.solve::<IdaStar<_, _>, _>((
            ida_star::OneThread(estimates(heuristic)),
            self.transpositions,
        ))
    }

    /// Depth-first branch and bound: a cheapest path, in memory that grows only with the length of
    /// the path that it is on.
    ///
    /// It tries the successor of least cost plus estimate first, and turns back where that reaches the
    /// cost of its best path. If a limit stops it, [`Stop::closest`](crate::Stop::closest) is that path.
    ///
    /// Like [`ida_star`](Self::ida_star), it follows no path that repeats a state, but visits a state
    /// again for every other path to it.
    /// It suits trees of bounded depth with many goals, such as tours and
    /// schedules. In an infinite space, set [`max_cost`](Self::max_cost), or it may never turn back.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let report = Search::new(&Line).branch_and_bound(|&at| (9 - at) / 3);
    /// assert_eq!(report.path().unwrap().cost(), 9);
    /// assert!(report.is_proved_cheapest());
    /// ```
    pub fn branch_and_bound<E: Into<Estimate<P::Cost>>>(
        self,
        heuristic: impl FnMut(&P::State) -> E,
    ) -> Report<P::State, P::Action, P::Cost> {
        let heuristic = estimates(heuristic);
        self.solve_in(Algorithm::BranchAndBound, |kept| &mut kept.branch_and_bound, heuristic)
    }

    /// A cheapest path, searched from both ends so that neither side passes the middle (MM).
    ///
    /// `to_goal` estimates the cost from a state to a goal, and `from_start` the cost from a start
    /// to a state. Both must be admissible. With `|_| 0` for both, this is bidirectional Dijkstra.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let guided = Search::new(&Line).bidirectional_astar(|&at| 9 - at, |&at| at);
    /// let blind = Search::new(&Line).bidirectional_astar(|_| 0, |_| 0);
    /// assert_eq!((guided.path().unwrap().cost(), blind.path().unwrap().cost()), (9, 9));
    /// ```
    pub fn bidirectional_astar<E: Into<Estimate<P::Cost>>, F: Into<Estimate<P::Cost>>>(
        self,
        to_goal: impl FnMut(&P::State) -> E,
        from_start: impl FnMut(&P::State) -> F,
    ) -> Report<P::State, P::Action, P::Cost>
    where
        P: Reversible,
    {
        let guide = (estimates(to_goal), estimates(from_start));
        self.solve_in(Algorithm::BidirectionalAstar, |kept| &mut kept.bidirectional_astar, guide)
    }
}

pub(super) fn estimates<S, C, E: Into<Estimate<C>>>(
    mut heuristic: impl FnMut(&S) -> E,
) -> impl FnMut(&S) -> Estimate<C> {
    #[inline(always)]
    move |state| heuristic(state).into()
}
