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
use crate::engine::evaluator::{Evaluator, blind};
use crate::problem::cost::{Cost, Ordered};
use crate::problem::estimate::Estimate;
use crate::problem::sum::Sum;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;
use crate::store::open_list::OpenList;
use crate::store::queue_entry::Entry;

const OFF_PATH: u32 = u32::MAX;

pub(super) struct Yen<'a, S, C> {
    graph: &'a Subgraph<'a, S, C>,
    /// A tree, with the sink at its root. A suffix that begins at the source is a whole path.
    suffixes: Buffer<Suffix<C>>,
    open: OpenList<C>,
    evaluator: Evaluator<C>,
    /// The depth of each vertex on the `marked` path, or else `OFF_PATH`.
    depths: Buffer<u32>,
    marked: Option<u32>,
    spur_search: BestFirst<u32, C>,
}

/// An edge, and then the `rest` of the way to the sink.
#[derive(Clone, Copy)]
struct Suffix<C> {
    edge: usize,
    rest: Option<u32>,
    cost: Sum<C>,
    /// How many edges the rest has.
    depth: u32,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    /// Its edge leaves this earlier path, or with `None` leads to the sink.
    Deviation(Option<u32>),
    /// Its edge is on the way back from a deviation to the source.
    Spur,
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
            depths: Buffer::zeroed(graph.sink() as usize, context.meter)?,
            marked: None,
            spur_search: BestFirst::empty(context.meter),
        };
        yen.depths.fill(OFF_PATH);
        graph.inward(graph.sink()).try_for_each(|edge| yen.deviate(None, edge, None))?;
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
            if self.first_vertex(id) == self.graph.source() {
                return self.branch(id).map(|()| Some(id));
            }
            self.complete(driver, id)?;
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
        let (graph, Suffix { depth, origin, .. }) = (self.graph, self.suffixes[id as usize]);
        if let Origin::Deviation(Some(path)) = origin {
            self.mark(path);
        }
        let spur = Spur { graph, depths: &self.depths, depth, start: self.first_vertex(id) };
        let mut distance = |&vertex: &u32| Estimate::new(graph.distance(vertex).value);
        let source = match driver.run_helper(&spur, &mut self.spur_search, &mut distance) {
            Ok(Some(source)) => source,
            Ok(None) => return Ok(()),
            Err(StopReason::CostOverflow) => return self.evaluator.note_overflow(false),
            Err(reason) => return Err(reason),
        };
        let vertices = self.spur_search.nodes.ancestry(source).map(|it| Ok(*it?));
        let vertices = vertices.collect::<Result<Vec<u32>, StopReason>>()?;
        for pair in vertices.windows(2).rev() {
            let parallel = graph.inward(pair[1]).filter(|&edge| graph.edges[edge].from == pair[0]);
            let edge = parallel.min_by_key(|&edge| Ordered(graph.edges[edge].cost));
            let edge = edge.ok_or(StopReason::MissingMove)?;
            let Some(longer) = self.extend(edge, Some(id), Origin::Spur)? else { return Ok(()) };
            id = longer;
        }
        self.queue(id)
    }

    /// Queues each edge that leaves the spur of a whole `path`. Those that leave the rest of it were
    /// queued for earlier paths.
    fn branch(&mut self, path: u32) -> Result<(), StopReason> {
        self.mark(path);
        let (graph, mut id) = (self.graph, path);
        while let Suffix { edge, rest: Some(rest), depth, origin: Origin::Spur, .. } =
            self.suffixes[id as usize]
        {
            for other in graph.inward(graph.edges[edge].to) {
                if other != edge && self.depths[graph.edges[other].from as usize] >= depth {
                    self.deviate(Some(path), other, Some(rest))?;
                }
            }
            id = rest;
        }
        Ok(())
    }

    fn deviate(
        &mut self,
        path: Option<u32>,
        edge: usize,
        rest: Option<u32>,
    ) -> Result<(), StopReason> {
        self.extend(edge, rest, Origin::Deviation(path))?.map_or(Ok(()), |id| self.queue(id))
    }

    /// `None` if the cost overflows.
    fn extend(
        &mut self,
        edge: usize,
        rest: Option<u32>,
        origin: Origin,
    ) -> Result<Option<u32>, StopReason> {
        let behind = rest.map(|rest| self.suffixes[rest as usize]);
        let (behind, depth) = behind.map_or((Sum::zero(), 0), |it| (it.cost, it.depth + 1));
        let Some(cost) = behind.plus(self.graph.edges[edge].cost) else {
            return self.evaluator.note_overflow(false).map(|()| None);
        };
        let id = u32::try_from(self.suffixes.len()).or(Err(StopReason::OutOfResources))?;
        self.suffixes.push(Suffix { edge, rest, cost, depth, origin }).map(|()| Some(id))
    }

    fn queue(&mut self, id: u32) -> Result<(), StopReason> {
        let (vertex, cost) = (self.first_vertex(id), self.suffixes[id as usize].cost);
        let Some(least) = cost.join(self.graph.distance(vertex)) else {
            return self.evaluator.note_overflow(false);
        };
        let evaluation = self.evaluator.evaluate(least, blind(&vertex))?;
        // Whole paths go first, so that the suffixes that tie with them may never be searched.
        let tie = u32::from(vertex != self.graph.source());
        evaluation.map_or(Ok(()), |it| self.open.push(Entry { priority: it.f.value, tie, id }))
    }

    fn first_vertex(&self, id: u32) -> u32 {
        self.graph.edges[self.suffixes[id as usize].edge].from
    }

    /// One marking serves all the deviations from a path, however many lead nowhere.
    fn mark(&mut self, path: u32) {
        let old = self.marked.replace(path);
        if old == Some(path) {
            return;
        }
        let Self { graph, suffixes, depths, .. } = self;
        let steps = |first: Option<u32>| {
            let suffix = |id: Option<u32>| id.map(|id| suffixes[id as usize]);
            let steps = iter::successors(suffix(first), move |it| suffix(it.rest));
            steps.map(|it| (graph.edges[it.edge].from as usize, it.depth))
        };
        steps(old).for_each(|(vertex, _)| depths[vertex] = OFF_PATH);
        steps(Some(path)).for_each(|(vertex, depth)| depths[vertex] = depth);
    }
}

/// The way back from the first vertex of a suffix to the source, by vertices that it has not taken.
struct Spur<'a, S, C> {
    graph: &'a Subgraph<'a, S, C>,
    depths: &'a [u32],
    /// The suffix has taken the vertices whose depth is below this.
    depth: u32,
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
        let edges = self.graph.inward(vertex).map(|edge| self.graph.edges[edge]);
        let free = edges.filter(|it| self.depths[it.from as usize] >= self.depth);
        free.for_each(|it| emit((), it.from, it.cost));
    }
}
