//! Memory that outlives one search.

use std::fmt;

use crate::algorithms::frontier::Frontier;
use crate::algorithms::tree::Tree;
use crate::contract::cost::Cost;

/// Tables and queues over states `S` and costs `C`, kept from one search for the next.
/// See [`Search::reuse`](crate::Search::reuse).
pub struct Workspace<S, C> {
    // Made on first use, which spares a tiny search the kind that it does not need.
    pub(super) trees: Option<[Tree<S, C>; 2]>,
    pub(super) frontiers: Option<[Frontier<S, C>; 2]>,
}

impl<S, C: Cost> Workspace<S, C> {
    /// An empty workspace, which allocates nothing until it is used.
    #[must_use]
    pub fn new() -> Self {
        Self { trees: None, frontiers: None }
    }

    /// A panic leaves states in the trees, and no later problem knows their ranks to clear them by.
    pub(super) fn drop_uncleared(&mut self) {
        if self.trees.iter().flatten().any(|tree| !tree.visited.states.is_empty()) {
            self.trees = None;
        }
    }

    pub(super) fn trees(&mut self) -> &mut [Tree<S, C>; 2] {
        self.trees.get_or_insert_default()
    }

    pub(super) fn frontiers(&mut self) -> &mut [Frontier<S, C>; 2] {
        self.frontiers.get_or_insert_default()
    }
}

impl<S, C: Cost> Default for Workspace<S, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, C> fmt::Debug for Workspace<S, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Workspace").finish_non_exhaustive()
    }
}
