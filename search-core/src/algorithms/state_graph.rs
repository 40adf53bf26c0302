//! Copies a small state space into a petgraph graph, breadth-first.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::engine::*;
use crate::limits::Reservation;
use crate::prelude::*;

/// What petgraph keeps for a node or an edge besides its weight, at most.
const LINK_BYTES: usize = 16;

type Graph<P> = crate::report::StateGraph<
    <P as SearchProblem>::State,
    <P as SearchProblem>::Action,
    <P as SearchProblem>::Cost,
>;

/// [`Search::state_graph`](crate::Search::state_graph) as a value.
#[derive(Clone, Debug)]
#[must_use = "an algorithm does nothing until a search runs it"]
pub struct StateGraph<'p, S> {
    marked: &'p [S],
}

impl<'p, S> StateGraph<'p, S> {
    /// It takes that method's arguments.
    pub fn new<A, C: Cost>(path: Option<&'p Path<S, A, C>>) -> Self {
        Self { marked: path.map_or(&[], Path::states) }
    }
}

/// The id of a state's node is its index in the graph.
pub struct Copier<P: SearchProblem> {
    nodes: Nodes<P>,
    graph: Graph<P>,
    /// For the graph, which cannot count its own memory.
    memory: Reservation,
    expanded: usize,
    finished: Option<Graph<P>>,
}

impl<P: SearchProblem> Algorithm<P> for StateGraph<'_, P::State> {
    type Tables = Copier<P>;
    type Output = Result<Graph<P>>;

    /// A part of the graph would pass for the whole, so a cost limit is refused.
    fn supports(setting: Setting) -> bool {
        setting == Setting::Starts
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let (nodes, memory) = (Nodes::new(context)?, context.reservation());
        let mut copier =
            Copier { nodes, graph: DiGraph::new(), memory, expanded: 0, finished: None };
        for state in context.starts().chain(self.marked.iter().cloned()) {
            copier.node(context, state)?;
        }
        Ok(copier)
    }

    fn step(&mut self, copier: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let from = NodeIndex::new(copier.expanded);
        let Some(state) = copier.graph.node_weight(from).map(|node| node.state.clone()) else {
            let marked = self.marked.iter().map(|state| copier.node(context, state.clone()));
            let marked = marked.collect::<Result<Vec<_>>>()?;
            mark(&mut copier.graph, &marked);
            copier.finished = Some(std::mem::take(&mut copier.graph));
            return Ok(Step::Done);
        };
        context.expand(&state, |context, action, next, cost| {
            copier.memory.grow(size_of::<MoveEdge<P::Action, P::Cost>>() + LINK_BYTES)?;
            let (to, edge) =
                (copier.node(context, next)?, MoveEdge { action, cost, on_path: false });
            copier.graph.try_add_edge(from, to, edge).map(drop).or(Err(StopReason::OutOfResources))
        })?;
        copier.expanded += 1;
        Ok(Step::Continue)
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.hand_over(|copier| copier.finished.take())
    }
}

impl<P: SearchProblem> Copier<P> {
    fn node(&mut self, context: &mut Context<P>, state: P::State) -> Result<NodeIndex> {
        if let Some(known) = self.nodes.find(context, &state)? {
            return Ok(NodeIndex::new(known as usize));
        }
        let problem = context.problem();
        self.nodes.add_roots(context, [state.clone()], &mut blind, |_| Ok(()))?;
        let (is_goal, owned) = (problem.is_goal(&state), problem.heap_bytes(&state));
        self.memory.grow(size_of::<StateNode<P::State>>() + LINK_BYTES + owned)?;
        Ok(self.graph.add_node(StateNode { state, is_goal, on_path: false }))
    }
}

/// Of parallel moves, a path takes the first of the cheapest.
fn mark<S, A, C: Cost>(graph: &mut DiGraph<StateNode<S>, MoveEdge<A, C>>, path: &[NodeIndex]) {
    path.iter().for_each(|&node| graph[node].on_path = true);
    for pair in path.windows(2) {
        let parallel = graph.edges_connecting(pair[0], pair[1]);
        if let Some((_, edge)) = parallel.map(|edge| (Ordered(edge.weight().cost), edge.id())).min()
        {
            graph[edge].on_path = true;
        }
    }
}
