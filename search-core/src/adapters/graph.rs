//! Problems from petgraph graphs.

use std::fmt;
use std::hash::Hash;

use petgraph::Direction::Incoming;
use petgraph::visit::{EdgeRef, GraphBase, IntoEdges, IntoEdgesDirected, NodeIndexable};

use crate::contract::cost::Cost;
use crate::contract::problem::{Ranked, Reversible, SearchProblem};

/// The problem of getting from `start` to any of `goals` in a petgraph graph. Needs the feature
/// `petgraph`.
///
/// States are node ids and actions are edge ids. The problem is [`Reversible`] if the graph can
/// list incoming edges, and [`Ranked`] if its nodes have indices. The goal test scans `goals`.
///
/// ```
/// use search_core::petgraph::graph::UnGraph;
/// use search_core::{Search, from_graph};
///
/// let roads = UnGraph::<(), f64>::from_edges([(0, 1, 2.5), (1, 2, 1.0), (0, 2, 4.0)]);
/// let trip = from_graph(&roads, 0.into(), [2.into()], |road| *road.weight());
/// let report = Search::new(&trip).dense().dijkstra();
/// assert_eq!(report.path().unwrap().actions(), [0.into(), 1.into()]);
/// ```
pub fn from_graph<G: IntoEdges, C, F: Fn(G::EdgeRef) -> C>(
    graph: G,
    start: G::NodeId,
    goals: impl IntoIterator<Item = G::NodeId>,
    edge_cost: F,
) -> FromGraph<G, F> {
    FromGraph { graph, start, goals: goals.into_iter().collect(), edge_cost }
}

/// The problem that [`from_graph`] makes.
#[derive(Clone)]
#[must_use]
pub struct FromGraph<G: GraphBase, F> {
    graph: G,
    start: G::NodeId,
    goals: Vec<G::NodeId>,
    edge_cost: F,
}

impl<G, C, F> SearchProblem for FromGraph<G, F>
where
    G: IntoEdges<NodeId: Eq + Hash>,
    C: Cost,
    F: Fn(G::EdgeRef) -> C,
{
    type State = G::NodeId;
    type Action = G::EdgeId;
    type Cost = C;

    fn start(&self) -> G::NodeId {
        self.start
    }

    fn is_goal(&self, node: &G::NodeId) -> bool {
        self.goals.contains(node)
    }

    fn successors(&self, &node: &G::NodeId, mut emit: impl FnMut(G::EdgeId, G::NodeId, C)) {
        for edge in self.graph.edges(node) {
            emit(edge.id(), far_end(edge, node), (self.edge_cost)(edge));
        }
    }
}

impl<G, C, F> Reversible for FromGraph<G, F>
where
    G: IntoEdgesDirected<NodeId: Eq + Hash>,
    C: Cost,
    F: Fn(G::EdgeRef) -> C,
{
    fn goals(&self) -> impl IntoIterator<Item = G::NodeId> {
        self.goals.iter().copied()
    }

    fn predecessors(&self, &node: &G::NodeId, mut emit: impl FnMut(G::NodeId, C)) {
        for edge in self.graph.edges_directed(node, Incoming) {
            emit(far_end(edge, node), (self.edge_cost)(edge));
        }
    }
}

impl<G, C, F> Ranked for FromGraph<G, F>
where
    G: IntoEdges<NodeId: Eq + Hash> + NodeIndexable,
    C: Cost,
    F: Fn(G::EdgeRef) -> C,
{
    fn rank_count(&self) -> usize {
        self.graph.node_bound()
    }

    fn rank(&self, &node: &G::NodeId) -> usize {
        self.graph.to_index(node)
    }
}

/// petgraph's graph types do not all turn an undirected edge to face the node that was asked about.
fn far_end<E: EdgeRef<NodeId: PartialEq>>(edge: E, near: E::NodeId) -> E::NodeId {
    if edge.source() == near { edge.target() } else { edge.source() }
}

impl<G: GraphBase<NodeId: fmt::Debug>, F> fmt::Debug for FromGraph<G, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("FromGraph");
        fields.field("start", &self.start).field("goals", &self.goals).finish_non_exhaustive()
    }
}
