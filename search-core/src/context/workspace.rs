//! Memory that outlives one search.

use std::fmt;

use crate::limits::Meter;
use crate::prelude::*;
use crate::queue::PriorityQueue;
use crate::tables::{Fronts, NodeTable, TreeTable};

/// Tables and queues over states `S` and costs `C`, kept from one search for the next.
/// See [`Search::reuse`](crate::Search::reuse).
///
/// It borrows nothing, and is `Send` if `S` and `C` are.
#[expect(clippy::vec_box, reason = "a small search would spend a tenth of its time moving tables")]
pub struct Workspace<S, C> {
    /// What the tables below count their memory against. A search takes it while it runs.
    pub(crate) meter: Option<Meter>,
    pub(crate) nodes: Vec<Box<NodeTable<S, C>>>,
    pub(crate) fronts: Option<Box<Fronts>>,
    pub(crate) queues: Vec<Box<PriorityQueue<C>>>,
    pub(crate) trees: Vec<Box<TreeTable<S>>>,
    /// [`clear`](Self::clear) as a pointer, so that only the programs that make a workspace compile it.
    pub(crate) free: fn(&mut Self),
}

pub(crate) type WorkspaceOf<P> = Workspace<<P as SearchProblem>::State, <P as SearchProblem>::Cost>;

impl<S, C: Cost> Workspace<S, C> {
    /// An empty workspace, which allocates nothing until it is used.
    #[must_use]
    pub fn new() -> Self {
        Self {
            meter: None,
            nodes: Vec::new(),
            fronts: None,
            queues: Vec::new(),
            trees: Vec::new(),
            free: Self::clear,
        }
    }

    /// Frees the memory that it holds.
    pub fn clear(&mut self) {
        *self = Self { meter: self.meter.take(), ..Self::new() };
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.queues.is_empty() && self.trees.is_empty()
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
