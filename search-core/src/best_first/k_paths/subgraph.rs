//! The moves between the closed nodes of a search, as a stored graph.

use std::convert::Infallible;
use std::hash::Hash;
use std::ops::Range;

use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Engine, Step};
use crate::problem::cost::Cost;
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::path::{PathOf, retrace_by};
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::meter::Charge;
use crate::store::search_space::SearchSpace;

/// Its vertices are the search's nodes, then a source with a free edge to each start, and then a
/// sink with one from each goal. A goal has no other edge out, so a path ends at its first.
pub(super) struct Subgraph<'a, S, C> {
    nodes: &'a SearchSpace<S, C>,
    /// Sorted by their ends.
    pub edges: Buffer<GraphEdge<C>>,
    /// Where the edges into each vertex begin, and then where they all end.
    offsets: Buffer<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct GraphEdge<C> {
    pub from: u32,
    pub to: u32,
    pub cost: C,
    /// Its place among the moves of its origin, which tells parallel moves apart.
    place: usize,
}

impl<'a, S: Clone + Eq + Hash, C: Cost> Subgraph<'a, S, C> {
    /// The first `starts` nodes are the starts.
    pub fn list<P: SearchProblem<State = S, Cost = C>>(
        driver: &mut Driver<'_, '_, P>,
        nodes: &'a SearchSpace<S, C>,
        starts: u32,
        goals: &mut [u32],
    ) -> Result<Self, StopReason> {
        let meter = driver.context.meter;
        let offsets = Buffer::zeroed(nodes.len() as usize + 3, meter)?;
        let mut graph = Self { nodes, edges: Buffer::new(meter), offsets };
        driver.run(&mut graph, &mut 0)?;
        goals.sort_unstable();
        let (source, sink) = (graph.source(), graph.sink());
        let last = goals.chunk_by(u32::eq).map(|same| (same[0], sink));
        for (from, to) in (0..starts).map(|start| (source, start)).chain(last) {
            graph.edges.push(GraphEdge { from, to, cost: C::zero(), place: 0 })?;
        }
        graph.edges.sort_unstable_by_key(|edge| edge.to);
        graph.edges.iter().for_each(|edge| graph.offsets[edge.to as usize + 1] += 1);
        (1..graph.offsets.len()).for_each(|at| graph.offsets[at] += graph.offsets[at - 1]);
        Ok(graph)
    }

    pub fn source(&self) -> u32 {
        self.nodes.len()
    }

    pub fn sink(&self) -> u32 {
        self.nodes.len() + 1
    }

    /// The indices of the edges into `vertex`.
    pub fn inward(&self, vertex: u32) -> Range<usize> {
        self.offsets[vertex as usize]..self.offsets[vertex as usize + 1]
    }

    /// No path from the source to `vertex` costs less.
    pub fn distance(&self, vertex: u32) -> C {
        if vertex < self.source() { self.nodes.g(vertex).value } else { C::zero() }
    }

    /// The path along `route`, the indices of the edges from the source to the sink.
    pub fn path<P: SearchProblem<State = S, Cost = C>>(
        &self,
        context: &Context<'_, P>,
        route: impl Iterator<Item = usize>,
        charge: &mut Charge,
    ) -> Result<PathOf<P>, StopReason> {
        let problem = context.domain.problem;
        let edges: Vec<GraphEdge<C>> = route.skip(1).map(|index| self.edges[index]).collect();
        let states = edges.iter().map(|edge| self.nodes.state(edge.from));
        let bytes = |state| size_of::<S>() + size_of::<P::Action>() + problem.heap_bytes(state);
        charge.add(states.clone().map(bytes).sum())?;
        let is_taken = |step: usize, place| edges[step].place == place;
        Ok(retrace_by(problem, states.cloned().collect(), is_taken)?.0)
    }
}

/// Expands the closed nodes again, for their edges. Its guide is the next node's id.
impl<P: SearchProblem> Engine<P, u32> for Subgraph<'_, P::State, P::Cost> {
    type Goal = Infallible;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        next: &mut u32,
    ) -> Result<Step<Infallible>, StopReason> {
        let (domain, nodes, from, mut place) = (context.domain, self.nodes, *next, 0);
        if from == nodes.len() {
            return Ok(Step::Exhausted);
        }
        if nodes.is_closed(from) && !context.is_goal(nodes.state(from)) {
            context.expand::<Forward>(nodes.state(from), |_, state, cost| {
                if let Ok(to) = nodes.registry.find(domain.key(&state)?, &state)
                    && nodes.is_closed(to)
                {
                    self.edges.push(GraphEdge { from, to, cost, place })?;
                }
                place += 1;
                Ok(())
            })?;
        }
        *next += 1;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.nodes.registry.len()
    }
}
