//! The moves between the closed nodes of a search, as a stored graph.

use std::iter;

use crate::algorithms::past_goals::PastGoals;
use crate::engine::*;
use crate::prelude::*;

/// Its vertices are the search's nodes, then a source with a free edge to each start, and then a
/// sink with one from each goal. A goal has no other edge out, so a path ends at its first.
pub(super) struct Subgraph<P: SearchProblem> {
    pub edges: Buffer<GraphEdge<P::Cost>>,
    /// The edges into a vertex are a linked list. A link is an index plus 1, or 0 at the end.
    heads: Buffer<usize>,
    pub source: u32,
    pub sink: u32,
}

#[derive(Clone, Copy)]
pub(super) struct GraphEdge<C> {
    pub from: u32,
    pub to: u32,
    pub cost: C,
    /// Its place among the moves of its origin, which tells parallel moves apart.
    pub place: usize,
    link: usize,
}

impl<P: SearchProblem> Subgraph<P> {
    /// It has only the edges of the source and the sink so far.
    pub fn new(context: &Context<P>, search: &mut PastGoals<P>) -> Result<Self> {
        let (source, sink) = (search.nodes.count(), search.nodes.count() + 1);
        let heads = context.zeros(sink as usize + 1)?;
        let mut graph = Self { edges: context.buffer(), heads, source, sink };
        search.goals.sort_unstable();
        let last = search.goals.chunk_by(u32::eq).map(|same| (same[0], sink));
        for (from, to) in (0..search.starts).map(|start| (source, start)).chain(last) {
            graph.add((from, 0), to, P::Cost::zero())?;
        }
        Ok(graph)
    }

    /// Expands node `from` again, for its edges.
    pub fn add_edges(
        &mut self,
        context: &mut Context<P>,
        nodes: &Nodes<P>,
        from: NodeId,
    ) -> Result<()> {
        let mut places = 0..;
        nodes.for_each_edge(context, from, |_, to, cost| match (places.next(), to) {
            (Some(place), Some(to)) if nodes.is_closed(to) => self.add((from, place), to, cost),
            _ => Ok(()),
        })
    }

    fn add(&mut self, (from, place): (u32, usize), to: u32, cost: P::Cost) -> Result<()> {
        self.edges.push(GraphEdge { from, to, cost, place, link: self.heads[to as usize] })?;
        self.heads[to as usize] = self.edges.len();
        Ok(())
    }

    /// The indices of the edges into `vertex`.
    pub fn inward(&self, vertex: u32) -> impl Iterator<Item = usize> {
        let first = self.heads[vertex as usize].checked_sub(1);
        iter::successors(first, |&edge| self.after(edge))
    }

    /// The next edge into the same vertex.
    pub fn after(&self, edge: usize) -> Option<usize> {
        self.edges[edge].link.checked_sub(1)
    }
}
