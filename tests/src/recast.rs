//! A graph with costs of any type.

use search_core::{Cost, Reversible, SearchProblem};

use crate::graph::Graph;

/// A graph whose whole-number costs are read as another type.
#[derive(Debug)]
#[expect(missing_docs)]
pub struct Recast<C> {
    pub graph: Graph<u64>,
    pub cast: fn(u64) -> C,
}

impl<C: Cost> SearchProblem for Recast<C> {
    type State = usize;
    type Action = usize;
    type Cost = C;

    fn start(&self) -> usize {
        self.graph.start()
    }
    fn is_goal(&self, node: &usize) -> bool {
        self.graph.is_goal(node)
    }
    fn successors(&self, node: &usize, mut emit: impl FnMut(usize, usize, C)) {
        self.graph.successors(node, |edge, next, cost| emit(edge, next, (self.cast)(cost)));
    }
}

impl<C: Cost> Reversible for Recast<C> {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        self.graph.goals.clone()
    }
    fn predecessors(&self, node: &usize, mut emit: impl FnMut(usize, C)) {
        self.graph.predecessors(node, |before, cost| emit(before, (self.cast)(cost)));
    }
}
