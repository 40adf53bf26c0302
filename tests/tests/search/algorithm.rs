//! Every search for one path as a value, so that one test runs on them all.

use search_core::{Estimate, Report, Reversible, ScalableCost, Search, SearchProblem};
use search_tests::storage::Storage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    Bfs,
    BidirectionalBfs,
    Dfs,
    Dijkstra,
    Astar,
    IdaStar,
    /// With so many bytes for transpositions.
    IdaStarWithTable(usize),
    BidirectionalAstar,
    Weighted(f64),
    Anytime(f64),
    BranchAndBound,
    Greedy,
    BestFirst,
    Beam(usize),
}

use Algorithm::*;

pub const ALL: [Algorithm; 17] = [
    Bfs,
    BidirectionalBfs,
    Dfs,
    Dijkstra,
    Astar,
    IdaStar,
    IdaStarWithTable(200),
    IdaStarWithTable(1 << 20),
    BidirectionalAstar,
    Weighted(1.0),
    Weighted(2.5),
    Anytime(2.5),
    BranchAndBound,
    Greedy,
    BestFirst,
    Beam(2),
    Beam(usize::MAX),
];

pub type ReportOf<P> =
    Report<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;
type Heuristic<'a, P> =
    &'a dyn Fn(&<P as SearchProblem>::State) -> Estimate<<P as SearchProblem>::Cost>;

impl Algorithm {
    pub fn finds_cheapest(self) -> bool {
        [Dijkstra, Astar, IdaStar, BidirectionalAstar, Weighted(1.0), BestFirst].contains(&self)
            || matches!(self, Anytime(_) | BranchAndBound | IdaStarWithTable(_))
    }

    /// These keep no whole table, so a large graph has too many paths for them.
    pub fn tries_every_path(self) -> bool {
        matches!(self, IdaStar | IdaStarWithTable(_) | BranchAndBound)
    }

    pub fn finds_shortest(self) -> bool {
        [Bfs, BidirectionalBfs].contains(&self)
    }

    pub fn uses_the_workspace(self) -> bool {
        !matches!(self, IdaStar | IdaStarWithTable(_) | Beam(_))
    }

    pub fn guided<P: Reversible<Cost: ScalableCost>>(
        self,
        search: Search<'_, P>,
        to_goal: Heuristic<'_, P>,
        from_start: Heuristic<'_, P>,
    ) -> ReportOf<P> {
        match self {
            Bfs => search.bfs(),
            BidirectionalBfs => search.bidirectional_bfs(),
            Dfs => search.dfs(),
            Dijkstra => search.dijkstra(),
            Astar => search.astar(to_goal),
            IdaStar => search.ida_star(to_goal),
            IdaStarWithTable(bytes) => search.transpositions(bytes).ida_star(to_goal),
            BidirectionalAstar => search.bidirectional_astar(to_goal, from_start),
            Weighted(weight) => search.weighted_astar(weight, to_goal),
            Anytime(weight) => search.anytime_astar(weight, to_goal),
            BranchAndBound => search.branch_and_bound(to_goal),
            Greedy => search.greedy(to_goal),
            BestFirst => search.best_first(|_, cost| cost),
            Beam(width) => search.beam(width, to_goal),
        }
    }

    pub fn blind<P: Reversible<Cost: ScalableCost>>(self, search: Search<'_, P>) -> ReportOf<P> {
        let zero = |_: &_| Estimate::new(search_core::Cost::zero());
        self.guided(search, &zero, &zero)
    }
}

/// Every algorithm, in each storage.
pub fn every_way() -> impl Iterator<Item = (Algorithm, Storage)> {
    ALL.into_iter().flat_map(|algorithm| Storage::FOR_PATHS.map(|storage| (algorithm, storage)))
}
