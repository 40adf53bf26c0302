//! What [`Search::reach`](crate::Search::reach) gives back.

use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use super::path_tree::PathTree;
use crate::prelude::*;

/// The result of each pause shares the search's tree, since a copy for each would take quadratic time.
pub(crate) struct SharedTree<S, A, C> {
    growing: RwLock<Option<PathTree<S, A, C>>>,
    /// The tree moves here when the search ends, so that it can be read with no lock.
    finished: OnceLock<PathTree<S, A, C>>,
}

impl<S: Clone + Eq + Hash, A, C: Cost> SharedTree<S, A, C> {
    pub fn new(tree: PathTree<S, A, C>) -> Arc<Self> {
        Arc::new(Self { growing: RwLock::new(Some(tree)), finished: OnceLock::new() })
    }

    /// `None` once the tree is finished.
    pub fn write<R>(&self, change: impl FnOnce(&mut PathTree<S, A, C>) -> R) -> Option<R> {
        self.growing.write().unwrap_or_else(PoisonError::into_inner).as_mut().map(change)
    }

    /// As [`PathTree::publish`]. If that is refused memory, a later call tries again.
    pub fn publish(&self, is_over: bool) -> (usize, Result<()>) {
        let mut growing = self.growing.write().unwrap_or_else(PoisonError::into_inner);
        let Some((len, published)) = growing.as_mut().map(|tree| tree.publish(is_over)) else {
            return (self.finished.get().map_or(0, PathTree::settled_count), Ok(()));
        };
        if let Some(tree) = growing.take_if(|_| is_over && published.is_ok()) {
            self.finished.get_or_init(|| tree);
        }
        (len, published)
    }

    pub fn read<R>(&self, look: impl FnOnce(&PathTree<S, A, C>) -> R) -> R {
        if let Some(tree) = self.finished.get() {
            return look(tree);
        }
        let growing = self.growing.read().unwrap_or_else(PoisonError::into_inner);
        look(growing.as_ref().or(self.finished.get()).expect("the tree is in one of the two"))
    }
}

/// The states within reach, each with a cheapest path to it. Made by
/// [`Search::reach`](crate::Search::reach).
///
/// It does not borrow the problem, so it can be kept while the map changes.
#[must_use]
pub struct Reach<S, A, C> {
    /// `None` if the search was stopped before it had a tree.
    pub(crate) tree: Option<Arc<SharedTree<S, A, C>>>,
    /// How many states were settled when this was made. Those never change.
    pub(crate) len: usize,
    pub(crate) stopped: Option<StopReason>,
    pub(crate) stats: Stats,
}

impl<S: Clone + Eq + Hash, A, C: Cost> Reach<S, A, C> {
    /// The least cost from a start to `state`, or `None` if it was not reached.
    #[must_use]
    pub fn cost_to(&self, state: &S) -> Option<C> {
        self.tree.as_ref()?.read(|tree| Some(tree.cost(tree.find(state, self.len)?)))
    }

    /// A cheapest path from a start to `state`, or `None` if it was not reached.
    #[must_use]
    pub fn path_to(&self, state: &S) -> Option<Path<S, A, C>>
    where
        A: Clone,
    {
        self.tree.as_ref()?.read(|tree| Some(tree.path(tree.find(state, self.len)?)))
    }

    /// Each state that was reached and its least cost, cheapest first. The starts are among them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (S, C)> + DoubleEndedIterator {
        // The lock is let go after each state, since a paused search may be advanced meanwhile.
        (0..self.len).map(|place| {
            let shared = self.tree.as_ref().expect("it has states");
            shared.read(|tree| (tree.state(tree.settled(place)), tree.cost(tree.settled(place))))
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
}

impl<S, A, C> fmt::Debug for Reach<S, A, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Reach");
        fields.field("stopped", &self.stopped).field("stats", &self.stats).finish_non_exhaustive()
    }
}
