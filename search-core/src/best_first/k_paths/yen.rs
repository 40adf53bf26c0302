//! Yen's algorithm (1971) with Lawler's partition (1972), run backwards on a [`Subgraph`].
//!
//! Each path that is still to come leaves one already found by some edge, and ends as that one does.
//! Such a *suffix* is queued by a lower bound, and only when it comes first does A* find its best way
//! back to the source. Going backwards makes the forward search's costs an almost perfect heuristic.

use std::hash::Hash;
use std::iter;

use super::subgraph::Subgraph;
use crate::best_first::astar::BestFirst;
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::evaluator::Evaluator;
use crate::problem::cost::{Cost, Ordered};
use crate::problem::estimate::Estimate;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::open_list::OpenList;
use crate::store::queue_entry::Entry;

pub(super) struct Yen<'a, S, C> {
    graph: &'a Subgraph<'a, S, C>,
    /// A tree, with the sink at its root. A suffix that begins at the source is a whole path.
    suffixes: Buffer<Suffix<C>>,
    open: OpenList<C>,
    evaluator: Evaluator<C>,
    /// The vertices of the suffix in hand.
    is_taken: Buffer<bool>,
    spur_search: BestFirst<u32, C>,
}

/// An edge, and then the `rest` of the way to the sink.
#[derive(Clone, Copy)]
struct Suffix<C> {
    edge: usize,
    rest: Option<u32>,
    cost: Sum<C>,
    /// Whether its edge is where it leaves an earlier path.
    is_deviation: bool,
}

impl<'a, S: Clone + Eq + Hash, C: Cost> Yen<'a, S, C> {
    pub fn new<P: SearchProblem<Cost = C>>(
        graph: &'a Subgraph<'a, S, C>,
        context: &Context<'_, P>,
    ) -> Result<Self, StopReason> {
        let mut yen = Self {
            graph,
            suffixes: Buffer::new(context.meter),
            open: OpenList::new(context.meter),
            evaluator: Evaluator::new(context.max_cost),
            is_taken: Buffer::zeroed(graph.sink() as usize, context.meter)?,
            spur_search: BestFirst::empty(context.meter),
        };
        graph.inward(graph.sink()).try_for_each(|edge| yen.deviate(edge, None))?;
        Ok(yen)
    }

    /// The next path, if it costs no more than `limit`.
    pub fn next<P: SearchProblem<Cost = C>>(
        &mut self,
        driver: &mut Driver<'_, '_, P>,
        limit: Option<C>,
    ) -> Result<Option<u32>, StopReason> {
        while let Some(Entry { priority, id, .. }) = self.open.pop()
            && limit.is_none_or(|limit| priority <= limit)
        {
            self.mark(id, true);
            let is_whole = self.first_vertex(id) == self.graph.source();
            if is_whole { self.branch(id) } else { self.complete(driver, id) }?;
            self.mark(id, false);
            if is_whole {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// The edges of a suffix, in order.
    pub fn edges(&self, id: u32) -> impl Iterator<Item = usize> {
        let ids = iter::successors(Some(id), |&id| self.suffixes[id as usize].rest);
        ids.map(|id| self.suffixes[id as usize].edge)
    }

    pub fn has_dropped_none(&self) -> bool {
        self.evaluator.has_dropped_none()
    }

    /// Queues the cheapest whole path that ends with a suffix, if there is one.
    fn complete<P: SearchProblem<Cost = C>>(
        &mut self,
        driver: &mut Driver<'_, '_, P>,
        mut id: u32,
    ) -> Result<(), StopReason> {
        let graph = self.graph;
        let spur = Spur { graph, is_taken: &self.is_taken, start: self.first_vertex(id) };
        let mut distance = |&vertex: &u32| Estimate::new(graph.distance(vertex));
        let source = match driver.run_helper(&spur, &mut self.spur_search, &mut distance) {
            Ok(Some(source)) => source,
            Ok(None) => return Ok(()),
            Err(StopReason::CostOverflow) => return self.evaluator.note_overflow(false),
            Err(reason) => return Err(reason),
        };
        let vertices: Vec<u32> = self.spur_search.nodes.ancestry(source).copied().collect();
        for pair in vertices.windows(2).rev() {
            let parallel = graph.inward(pair[1]).filter(|&edge| graph.edges[edge].from == pair[0]);
            let edge = parallel.min_by_key(|&edge| Ordered(graph.edges[edge].cost));
            let edge = edge.ok_or(StopReason::MissingMove)?;
            let Some(longer) = self.extend(edge, Some(id), false)? else { return Ok(()) };
            id = longer;
        }
        self.queue(id)
    }

    /// Queues each way to leave a whole path that its own deviation does not rule out.
    fn branch(&mut self, mut id: u32) -> Result<(), StopReason> {
        while let Suffix { edge, rest: Some(rest), is_deviation: false, .. } =
            self.suffixes[id as usize]
        {
            let edges = &self.graph.edges;
            self.is_taken[edges[edge].from as usize] = false;
            for other in self.graph.inward(edges[edge].to) {
                if other != edge && !self.is_taken[edges[other].from as usize] {
                    self.deviate(other, Some(rest))?;
                }
            }
            id = rest;
        }
        Ok(())
    }

    fn deviate(&mut self, edge: usize, rest: Option<u32>) -> Result<(), StopReason> {
        self.extend(edge, rest, true)?.map_or(Ok(()), |id| self.queue(id))
    }

    /// `None` if the cost overflows.
    fn extend(
        &mut self,
        edge: usize,
        rest: Option<u32>,
        is_deviation: bool,
    ) -> Result<Option<u32>, StopReason> {
        let behind = rest.map_or(Sum::zero(), |rest| self.suffixes[rest as usize].cost);
        let Some(cost) = behind.plus(self.graph.edges[edge].cost) else {
            return self.evaluator.note_overflow(false).map(|()| None);
        };
        let id = u32::try_from(self.suffixes.len()).or(Err(StopReason::OutOfResources))?;
        self.suffixes.push(Suffix { edge, rest, cost, is_deviation }).map(|()| Some(id))
    }

    fn queue(&mut self, id: u32) -> Result<(), StopReason> {
        let (vertex, cost) = (self.first_vertex(id), self.suffixes[id as usize].cost);
        let evaluation =
            self.evaluator.evaluate(cost, Estimate::new(self.graph.distance(vertex)))?;
        // Whole paths go first, so that the suffixes that tie with them may never be searched.
        let tie = u32::from(vertex != self.graph.source());
        evaluation.map_or(Ok(()), |it| self.open.push(Entry { priority: it.f.value, tie, id }))
    }

    fn first_vertex(&self, id: u32) -> u32 {
        self.graph.edges[self.suffixes[id as usize].edge].from
    }

    fn mark(&mut self, id: u32, is_taken: bool) {
        for id in iter::successors(Some(id), |&id| self.suffixes[id as usize].rest) {
            let vertex = self.first_vertex(id);
            self.is_taken[vertex as usize] = is_taken;
        }
    }
}

/// The way back from the first vertex of a suffix to the source, by vertices that it has not taken.
struct Spur<'a, S, C> {
    graph: &'a Subgraph<'a, S, C>,
    is_taken: &'a [bool],
    start: u32,
}

impl<S: Clone + Eq + Hash, C: Cost> SearchProblem for Spur<'_, S, C> {
    type State = u32;
    type Action = ();
    type Cost = C;

    fn start(&self) -> u32 {
        self.start
    }
    fn is_goal(&self, &vertex: &u32) -> bool {
        vertex == self.graph.source()
    }
    fn successors(&self, &vertex: &u32, mut emit: impl FnMut((), u32, C)) {
        let edges = self.graph.edges[self.graph.inward(vertex)].iter();
        edges
            .filter(|it| !self.is_taken[it.from as usize])
            .for_each(|it| emit((), it.from, it.cost));
    }
}
