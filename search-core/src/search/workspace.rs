//! Memory, and a paused search, that outlive one call.

use std::fmt;
use std::hash::Hash;

use crate::best_first::anytime::Anytime;
use crate::best_first::astar::BestFirst;
use crate::best_first::bidirectional_astar::BidirectionalAstar;
use crate::best_first::dominance::PrunedAstar;
use crate::best_first::suboptimal::Suboptimal;
use crate::breadth_first::bfs::Bfs;
use crate::breadth_first::bidirectional_bfs::BidirectionalBfs;
use crate::depth_first::branch_and_bound::BranchAndBound;
use crate::depth_first::dfs::Dfs;
use crate::engine::driver::Bounds;
use crate::problem::cost::{Cost, is_nan};
use crate::problem::traits::SearchProblem;
use crate::store::hash::{Key, Set};
use crate::store::meter::Meter;

/// Tables and queues over states `S` and costs `C`, kept from one search for the next.
/// See [`Search::reuse`](crate::Search::reuse) and [`Search::resume`](crate::Search::resume).
///
/// It borrows nothing, and is `Send` if `S` and `C` are, so a paused search can live in a struct.
pub struct Workspace<S, C> {
    pub(super) pause: Option<Pause<S, C>>,
    // Each kind of search makes its tables on first use.
    pub(super) bfs: Slot<Bfs<S, C>>,
    pub(super) bidirectional_bfs: Slot<BidirectionalBfs<S, C>>,
    pub(super) dfs: Slot<Dfs<S, C>>,
    pub(super) astar: Slot<BestFirst<S, C>>,
    pub(super) pruned_astar: Slot<PrunedAstar<S, C>>,
    pub(super) anytime: Slot<Anytime<S, C>>,
    pub(super) branch_and_bound: Slot<BranchAndBound<S, C>>,
    pub(super) suboptimal: Slot<Suboptimal<S, C>>,
    pub(super) bidirectional_astar: Slot<BidirectionalAstar<S, C>>,
}

pub(super) type WorkspaceOf<P> = Workspace<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

/// An engine, and the meter that its tables charge.
pub(super) type Slot<E> = Option<Box<(E, Meter)>>;

/// What is kept of a paused search, besides its engine.
pub(super) struct Pause<S, C> {
    pub query: Query<S, C>,
    pub bounds: Bounds<C>,
}

/// What must be the same for a call to go on with a paused search.
pub(super) struct Query<S, C> {
    pub algorithm: Algorithm,
    /// The number of ranks if it is dense, and whether it is packed.
    pub storage: (Option<usize>, bool),
    pub starts: Vec<S>,
    pub max_cost: Option<C>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Algorithm {
    Bfs,
    BidirectionalBfs,
    Dfs,
    Dijkstra { prunes: bool },
    Astar { prunes: bool },
    AnytimeAstar(f64),
    BranchAndBound,
    WeightedAstar(f64),
    Greedy,
    BestFirst,
    BidirectionalAstar,
}

impl<S: Eq + Hash, C: Cost> PartialEq for Query<S, C> {
    fn eq(&self, other: &Self) -> bool {
        // A limit of NaN is unequal to itself, and would start the search afresh for ever.
        let limit = |query: &Self| query.max_cost.filter(|&cost| !is_nan(cost));
        // Starts that come out of a hash set may be in another order on every call.
        let [own, others] = [self, other].map(|query| query.starts.iter().map(Key));
        (self.algorithm, self.storage, limit(self))
            == (other.algorithm, other.storage, limit(other))
            && (self.starts == other.starts || Set::from_iter(own) == Set::from_iter(others))
    }
}

impl<S, C: Cost> Workspace<S, C> {
    /// An empty workspace, which allocates nothing until it is used.
    #[must_use]
    pub fn new() -> Self {
        Self {
            pause: None,
            bfs: None,
            bidirectional_bfs: None,
            dfs: None,
            astar: None,
            pruned_astar: None,
            anytime: None,
            branch_and_bound: None,
            suboptimal: None,
            bidirectional_astar: None,
        }
    }

    /// Forgets a paused search, so that the next [`resume`](crate::Search::resume) starts afresh.
    /// The memory is kept.
    pub fn clear(&mut self) {
        self.pause = None;
    }
}

impl<S, C: Cost> Default for Workspace<S, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, C> fmt::Debug for Workspace<S, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_paused = self.pause.is_some();
        formatter.debug_struct("Workspace").field("is_paused", &is_paused).finish_non_exhaustive()
    }
}
