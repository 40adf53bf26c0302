//! Every search for one path as a value, so that one test runs on them all.
#![expect(missing_docs, reason = "most items are named after the searches")]

use crate::storage::Storage;
use search_core::engine::blind;
use search_core::{
    Advance, Estimate, Report, Reversible, ScalableCost, Search, SearchProblem, algorithms,
};
use search_examples::fringe;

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
    /// It is written outside search-core.
    Fringe,
}

use Algorithm::*;

pub const ALL: [Algorithm; 18] = [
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
    Fringe,
];

pub type ReportOf<P> =
    Report<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;
type Heuristic<'a, P> =
    &'a dyn Fn(&<P as SearchProblem>::State) -> Estimate<<P as SearchProblem>::Cost>;

impl Algorithm {
    pub fn finds_cheapest(self) -> bool {
        [Dijkstra, Astar, IdaStar, BidirectionalAstar, Weighted(1.0), BestFirst].contains(&self)
            || matches!(self, Anytime(_) | BranchAndBound | IdaStarWithTable(_) | Fringe)
    }

    /// These keep no whole table, so a large graph has too many paths for them.
    pub fn tries_every_path(self) -> bool {
        matches!(self, IdaStar | IdaStarWithTable(_) | BranchAndBound)
    }

    pub fn finds_shortest(self) -> bool {
        [Bfs, BidirectionalBfs].contains(&self)
    }

    pub fn uses_the_workspace(self) -> bool {
        !self.tries_every_path() && !matches!(self, Beam(_) | Fringe)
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
            BestFirst => search.best_first(cost_so_far),
            Beam(width) => search.beam(width, to_goal),
            Fringe => search.run(fringe::Fringe::new(to_goal)),
        }
    }

    /// [`guided`](Self::guided), a slice at a time.
    pub fn begin<'a, P: Reversible<Cost: ScalableCost> + 'a>(
        self,
        search: Search<'a, P>,
        to_goal: Heuristic<'a, P>,
        from_start: Heuristic<'a, P>,
    ) -> Box<dyn Advance<ReportOf<P>> + 'a> {
        use algorithms as a;
        match self {
            Bfs => Box::new(search.begin(a::Bfs::new())),
            BidirectionalBfs => Box::new(search.begin(a::BidirectionalBfs::new())),
            Dfs => Box::new(search.begin(a::Dfs::new())),
            Dijkstra => Box::new(search.begin(a::Dijkstra::new())),
            Astar => Box::new(search.begin(a::Astar::new(to_goal))),
            IdaStar => Box::new(search.begin(a::IdaStar::new(to_goal))),
            IdaStarWithTable(bytes) => {
                IdaStar.begin(search.transpositions(bytes), to_goal, from_start)
            }
            BidirectionalAstar => {
                Box::new(search.begin(a::BidirectionalAstar::new(to_goal, from_start)))
            }
            Weighted(weight) => Box::new(search.begin(a::WeightedAstar::new(weight, to_goal))),
            Anytime(weight) => Box::new(search.begin(a::AnytimeAstar::new(weight, to_goal))),
            BranchAndBound => Box::new(search.begin(a::BranchAndBound::new(to_goal))),
            Greedy => Box::new(search.begin(a::Greedy::new(to_goal))),
            BestFirst => Box::new(search.begin(a::BestFirst::new(cost_so_far))),
            Beam(width) => Box::new(search.begin(a::Beam::new(width, to_goal))),
            Fringe => Box::new(search.begin(fringe::Fringe::new(to_goal))),
        }
    }

    pub fn begin_blind<'a, P: Reversible<Cost: ScalableCost> + 'a>(
        self,
        search: Search<'a, P>,
    ) -> Box<dyn Advance<ReportOf<P>> + 'a> {
        self.begin(search, &blind, &blind)
    }

    pub fn blind<P: Reversible<Cost: ScalableCost>>(self, search: Search<'_, P>) -> ReportOf<P> {
        self.guided(search, &blind, &blind)
    }
}

fn cost_so_far<S, C>(_: &S, cost: C) -> C {
    cost
}

/// Every algorithm, in each storage.
pub fn every_way() -> impl Iterator<Item = (Algorithm, Storage)> {
    ALL.into_iter().flat_map(|algorithm| Storage::FOR_PATHS.map(|storage| (algorithm, storage)))
}
