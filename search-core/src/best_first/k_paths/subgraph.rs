//! The moves between the closed nodes of a search, as a stored graph.

use std::borrow::Cow;
use std::convert::Infallible;
use std::hash::Hash;
use std::iter;

use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Engine, Step};
use crate::problem::cost::Cost;
use crate::problem::direction::Forward;
use crate::problem::sum::Sum;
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
    pub edges: Buffer<GraphEdge<C>>,
    /// The edges into a vertex are a linked list. A link is an index plus 1, or 0 at the end.
    heads: Buffer<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct GraphEdge<C> {
    pub from: u32,
    pub to: u32,
    pub cost: C,
    /// Its place among the moves of its origin, which tells parallel moves apart.
    place: usize,
    link: usize,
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
        let heads = Buffer::zeroed(nodes.len() as usize + 2, meter)?;
        let mut graph = Self { nodes, edges: Buffer::new(meter), heads };
        driver.run(&mut graph, &mut 0)?;
        goals.sort_unstable();
        let (source, sink) = (graph.source(), graph.sink());
        let last = goals.chunk_by(u32::eq).map(|same| (same[0], sink));
        for (from, to) in (0..starts).map(|start| (source, start)).chain(last) {
            graph.add((from, 0), to, C::zero())?;
        }
        Ok(graph)
    }

    fn add(&mut self, (from, place): (u32, usize), to: u32, cost: C) -> Result<(), StopReason> {
        self.edges.push(GraphEdge { from, to, cost, place, link: self.heads[to as usize] })?;
        self.heads[to as usize] = self.edges.len();
        Ok(())
    }

    pub fn source(&self) -> u32 {
        self.nodes.len()
    }

    pub fn sink(&self) -> u32 {
        self.nodes.len() + 1
    }

    /// The indices of the edges into `vertex`.
    pub fn inward(&self, vertex: u32) -> impl Iterator<Item = usize> {
        let first = self.heads[vertex as usize].checked_sub(1);
        iter::successors(first, |&edge| self.edges[edge].link.checked_sub(1))
    }

    /// No path from the source to `vertex` costs less.
    pub fn distance(&self, vertex: u32) -> Sum<C> {
        if vertex < self.source() { self.nodes.g(vertex) } else { Sum::zero() }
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
        let states = edges.iter().map(|edge| self.nodes.state(edge.from).map(Cow::into_owned));
        let states: Vec<S> = states.collect::<Result<_, _>>()?;
        let bytes = |state| size_of::<S>() + size_of::<P::Action>() + problem.heap_bytes(state);
        charge.add(states.iter().map(bytes).sum())?;
        let is_taken = |step: usize, place| edges[step].place == place;
        Ok(retrace_by(problem, states, is_taken)?.0)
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
        if nodes.is_closed(from)
            && let state = nodes.state(from)?
            && !context.is_goal(&state)
        {
            context.expand::<Forward>(&state, |_, state, cost| {
                if let Ok(to) = nodes.registry.find(domain.packing, domain.key(&state)?, &state)
                    && nodes.is_closed(to)
                {
                    self.add((from, place), to, cost)?;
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
