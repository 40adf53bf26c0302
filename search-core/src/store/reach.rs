//! What [`Search::reach`](crate::Search::reach) gives back.

use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use super::path_tree::PathTree;
use crate::prelude::*;

/// The result of each pause shares the search's tree, since a copy for each would take quadratic time.
pub(crate) type SharedTree<S, A, C> = Arc<RwLock<PathTree<S, A, C>>>;

/// The states within reach, each with a cheapest path to it. Made by
/// [`Search::reach`](crate::Search::reach).
///
/// It does not borrow the problem, so it can be kept while the map changes.
#[must_use]
pub struct Reach<S, A, C> {
    /// `None` if the search was stopped before it had a tree.
    pub(crate) tree: Option<SharedTree<S, A, C>>,
    /// How many states were settled when this was made. Those never change.
    pub(crate) len: usize,
    pub(crate) stopped: Option<StopReason>,
    pub(crate) stats: Stats,
}

impl<S: Clone + Eq + Hash, A, C: Cost> Reach<S, A, C> {
    /// The least cost from a start to `state`, or `None` if it was not reached.
    #[must_use]
    pub fn cost_to(&self, state: &S) -> Option<C> {
        let tree = self.tree()?;
        Some(tree.cost(tree.find(state, self.len)?))
    }

    /// A cheapest path from a start to `state`, or `None` if it was not reached.
    #[must_use]
    pub fn path_to(&self, state: &S) -> Option<Path<S, A, C>>
    where
        A: Clone,
    {
        let tree = self.tree()?;
        Some(tree.path(tree.find(state, self.len)?))
    }

    /// Each state that was reached and its least cost, cheapest first. The starts are among them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (S, C)> + DoubleEndedIterator {
        // The lock is let go after each state, since a paused search may be advanced meanwhile.
        (0..self.len).map(|place| {
            let tree = self.tree().expect("it has states");
            (tree.state(tree.settled(place)), tree.cost(tree.settled(place)))
        })
    }

    /// Why states within the cost limit may be missing; `None` if none is. The costs and paths of
    /// the others are exact either way.
    #[must_use]
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// The work that the search took.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn tree(&self) -> Option<RwLockReadGuard<'_, PathTree<S, A, C>>> {
        Some(self.tree.as_ref()?.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<S, A, C> fmt::Debug for Reach<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Reach");
        fields.field("stopped", &self.stopped).field("stats", &self.stats).finish_non_exhaustive()
    }
}
