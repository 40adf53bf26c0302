//! Yen's algorithm (1971) with Lawler's partition (1972), run backwards on a [`Subgraph`].
//!
//! Each path that is still to come leaves one already found by some edge, and ends as that one does.
//! Such a *suffix* is queued by a lower bound. Only when it comes first does A* find its *spur*: its best
//! way back to the source. Going backwards makes the forward search's costs an almost perfect heuristic.

use std::iter;

use super::subgraph::{GraphEdge, Subgraph};
use crate::algorithms::past_goals::PastGoals;
use crate::context::Evaluator;
use crate::engine::*;
use crate::prelude::*;
use crate::queue::{Entry, PriorityQueue};

const OFF_PATH: u32 = u32::MAX;

pub(super) struct Yen<P: SearchProblem> {
    graph: Subgraph<P>,
    /// The nodes below this one have their edges in the graph.
    listed: NodeId,
    /// A tree, with the sink at its root. A suffix that begins at the source is a whole path.
    suffixes: Buffer<Suffix<P::Cost>>,
    open: PriorityQueue<P::Cost>,
    /// The depth of each vertex on the `marked` path, or else `OFF_PATH`.
    depths: Buffer<u32>,
    marked: Option<u32>,
    spur: Spur<P::Cost>,
}

/// What a step comes to.
pub(super) enum YenStep<C> {
    Searching,
    /// The next path: its edges from a start to the sink.
    Found(Vec<GraphEdge<C>>),
    /// No path is left within the limit.
    RunOut,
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

/// The A* search for a spur. Its nodes are suffixes, which are removed again when it ends.
struct Spur<C> {
    /// The suffix that it extends, and how many suffixes there were. `None` between two searches.
    from: Option<(u32, usize)>,
    open: PriorityQueue<C>,
    evaluator: Evaluator<C>,
    /// For each vertex, 1 more than the suffix whose search last expanded it.
    expanded_for: Buffer<u32>,
}

impl<P: SearchProblem> Yen<P> {
    pub fn new(context: &mut Context<P>, search: &mut PastGoals<P>) -> Result<Self> {
        let graph = Subgraph::new(context, search)?;
        let (mut depths, expanded_for) =
            (context.zeros(graph.sink as usize)?, context.zeros(graph.sink as usize)?);
        depths.fill(OFF_PATH);
        let spur =
            Spur { from: None, open: context.queue(), evaluator: context.evaluator, expanded_for };
        let (suffixes, open) = (context.buffer(), context.queue());
        let mut yen = Self { graph, listed: 0, suffixes, open, depths, marked: None, spur };
        for edge in Vec::from_iter(yen.graph.inward(yen.graph.sink)) {
            let id = yen.extend(edge, None, Origin::Deviation(None))?;
            yen.queue(context, &search.nodes, id)?;
        }
        Ok(yen)
    }

    /// Takes a step towards the next path. It may cost at most `limit`.
    pub fn step(
        &mut self,
        context: &mut Context<P>,
        search: &PastGoals<P>,
        limit: Option<P::Cost>,
    ) -> Result<YenStep<P::Cost>> {
        if self.listed < self.graph.source {
            self.graph.add_edges(context, &search.nodes, self.listed)?;
            self.listed += 1;
        } else if let Some(from) = self.spur.from {
            self.extend_spur(context, &search.nodes, from)?;
        } else {
            let next = self.open.pop().filter(|it| limit.is_none_or(|limit| it.priority <= limit));
            let Some(next @ Entry { id, .. }) = next else { return Ok(YenStep::RunOut) };
            if self.first_vertex(id) == self.graph.source {
                self.branch(context, &search.nodes, id)?;
                let edges = self.chain(Some(id)).skip(1).map(|it| self.graph.edges[it.edge]);
                return Ok(YenStep::Found(edges.collect()));
            }
            if let Origin::Deviation(Some(path)) = self.suffixes[id as usize].origin {
                self.mark(path);
            }
            self.spur.open.clear();
            (self.spur.from, self.spur.evaluator) =
                (Some((id, self.suffixes.len())), Evaluator::new(None));
            self.spur.open.push(next)?;
        }
        Ok(YenStep::Searching)
    }

    /// Expands one vertex in the search for the spur of suffix `from`, which has `first` suffixes before it.
    fn extend_spur(
        &mut self,
        context: &mut Context<P>,
        nodes: &Nodes<P>,
        (from, first): (u32, usize),
    ) -> Result<()> {
        let (next, depth) =
            (self.spur.open.pop().map(|it| it.id), self.suffixes[from as usize].depth);
        let Some(id) = next.filter(|&id| self.first_vertex(id) != self.graph.source) else {
            let spur = self.chain(next).take_while(|it| it.depth > depth);
            let mut spur = Vec::from_iter(spur.map(|it| it.edge)).into_iter();
            self.suffixes.truncate(first);
            self.spur.from = None;
            if next.is_none() {
                let overflow = self.spur.evaluator.dropped;
                return overflow.map_or(Ok(()), |_| context.evaluator.note_overflow(false));
            }
            let whole =
                spur.try_rfold(Some(from), |id, edge| self.extend(edge, id, Origin::Spur))?;
            return self.queue(context, nodes, whole);
        };
        let vertex = self.first_vertex(id);
        if std::mem::replace(&mut self.spur.expanded_for[vertex as usize], from + 1) == from + 1 {
            return Ok(());
        }
        context.count_expansion(self.graph.inward(vertex).count() as u64)?;
        let mut next = self.graph.inward(vertex).next();
        while let Some(edge) = next {
            next = self.graph.after(edge);
            // The suffix has taken the vertices whose depth is below its own.
            let to = self.graph.edges[edge].from as usize;
            if self.depths[to] < depth || self.spur.expanded_for[to] == from + 1 {
                continue;
            }
            let Some(id) = self.extend(edge, Some(id), Origin::Spur)? else {
                self.spur.evaluator.note_overflow(false)?;
                continue;
            };
            let (g, h) = (self.suffixes[id as usize].cost, self.distance(nodes, id).value);
            if let Some(Evaluation { f, tie, .. }) = self.spur.evaluator.evaluate(g, h.into())? {
                self.spur.open.push(Entry { priority: f.value, tie, id })?;
            }
        }
        Ok(())
    }

    /// Queues each edge that leaves the spur of a whole `path`. Those that leave the rest of it were
    /// queued for earlier paths.
    fn branch(&mut self, context: &mut Context<P>, nodes: &Nodes<P>, path: u32) -> Result<()> {
        self.mark(path);
        let mut id = path;
        while let Suffix { edge, rest: Some(rest), depth, origin: Origin::Spur, .. } =
            self.suffixes[id as usize]
        {
            let mut next = self.graph.inward(self.graph.edges[edge].to).next();
            while let Some(other) = next {
                next = self.graph.after(other);
                if other != edge && self.depths[self.graph.edges[other].from as usize] >= depth {
                    let new = self.extend(other, Some(rest), Origin::Deviation(Some(path)))?;
                    self.queue(context, nodes, new)?;
                }
            }
            id = rest;
        }
        Ok(())
    }

    /// Adds the suffix that is `edge` and then `rest`. `None` if its cost overflows.
    #[inline]
    fn extend(&mut self, edge: usize, rest: Option<u32>, origin: Origin) -> Result<Option<u32>> {
        let (behind, depth) =
            self.chain(rest).next().map_or((Sum::zero(), 0), |it| (it.cost, it.depth + 1));
        let Some(cost) = behind.plus(self.graph.edges[edge].cost) else { return Ok(None) };
        let id = u32::try_from(self.suffixes.len() + 1).or(Err(StopReason::OutOfResources))? - 1;
        self.suffixes.push(Suffix { edge, rest, cost, depth, origin }).map(|()| Some(id))
    }

    /// Queues a suffix, which is `None` if its cost overflowed.
    fn queue(&mut self, context: &mut Context<P>, nodes: &Nodes<P>, id: Option<u32>) -> Result<()> {
        let least =
            id.and_then(|id| self.suffixes[id as usize].cost.join(self.distance(nodes, id)));
        let Some((costs, id)) = context.evaluate(least, P::Cost::zero().into())?.zip(id) else {
            return Ok(());
        };
        // Whole paths go first, so that the suffixes that tie with them may never be searched.
        let tie = u32::from(self.first_vertex(id) != self.graph.source);
        self.open.push(Entry { priority: costs.f.value, tie, id })
    }

    fn first_vertex(&self, id: u32) -> u32 {
        self.graph.edges[self.suffixes[id as usize].edge].from
    }

    /// No path from the source to the first vertex of suffix `id` costs less.
    fn distance(&self, nodes: &Nodes<P>, id: u32) -> Sum<P::Cost> {
        let vertex = self.first_vertex(id);
        if vertex < self.graph.source { nodes.g(vertex) } else { Sum::zero() }
    }

    /// A suffix, the rest of it, and so on to the sink.
    fn chain(&self, first: Option<u32>) -> impl Iterator<Item = Suffix<P::Cost>> {
        let suffix = |id: Option<u32>| Some(self.suffixes[id? as usize]);
        iter::successors(suffix(first), move |it| suffix(it.rest))
    }

    /// One marking serves all the deviations from a path, however many lead nowhere.
    fn mark(&mut self, path: u32) {
        let old = self.marked.replace(path);
        if old == Some(path) {
            return;
        }
        for (mut next, is_on_path) in [(old, false), (Some(path), true)] {
            while let Some(id) = next {
                let Suffix { depth, rest, .. } = self.suffixes[id as usize];
                let vertex = self.first_vertex(id) as usize;
                (self.depths[vertex], next) = (if is_on_path { depth } else { OFF_PATH }, rest);
            }
        }
    }
}
