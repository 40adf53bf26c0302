//! Problems from petgraph graphs.

use std::fmt;
use std::hash::Hash;
use std::sync::OnceLock;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::{EdgeRef, IntoEdges, IntoEdgesDirected, NodeIndexable};

use super::graph_kinds::{Matrix, is_built_on, is_directed};
use crate::prelude::*;
use crate::tables::{Key, Map, Set};

/// The problem of getting from `start` to any of `goals` in a petgraph graph. Needs the feature
/// `petgraph`.
///
/// States are node ids and actions are edge ids. The problem is [`Reversible`] if the graph can
/// list incoming edges, and [`Ranked`] if its nodes have indices.
///
/// `edge_cost` gets each edge oriented in the direction of travel, even in a backward search.
///
/// Unless costs are unsigned integers, the first search reads every edge. If one is negative or NaN,
/// all searches stop with [`InvalidCost`](crate::StopReason::InvalidCost). For many small queries on a
/// large graph, keep the problem and pass [`starts`](crate::Search::starts), or use unsigned costs. The
/// problem caches what it has read, so make a new one if a filter or `edge_cost` starts giving other results.
///
/// A start or goal that is not in the graph counts as a node with no edges. With a `Csr` or a
/// `List`, this call scans the edges until it finds one at the start. Any other node that you pass,
/// for example to [`Search::starts`](crate::Search::starts), must be in the graph.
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
    // `Csr` and `List` panic when asked for the edges of a missing node, and no petgraph trait can test
    // whether a node exists.
    let is_at_start = |edge: G::EdgeRef| edge.source() == start || edge.target() == start;
    let is_start_isolated = (is_built_on::<G>("::csr::") || is_built_on::<G>("::adj::"))
        && !graph.edge_references().any(is_at_start);
    FromGraph {
        graph,
        start,
        is_start_isolated,
        goals: goals.into_iter().collect(),
        goal_set: OnceLock::new(),
        spare_ranks: OnceLock::new(),
        has_invalid_cost: OnceLock::new(),
        matrix: Matrix::of::<G>(),
        edge_cost,
    }
}

/// The problem that [`from_graph`] makes.
#[derive(Clone)]
#[must_use]
pub struct FromGraph<G: IntoEdges, F> {
    graph: G,
    start: G::NodeId,
    is_start_isolated: bool,
    goals: Vec<G::NodeId>,
    // These are filled in on first use, since `from_graph` does not require `Hash`.
    goal_set: OnceLock<Map<G::NodeId, ()>>,
    /// Ranks for the start and the goals that have no index.
    spare_ranks: OnceLock<Map<G::NodeId, usize>>,
    has_invalid_cost: OnceLock<bool>,
    matrix: Option<Matrix<G::NodeId, G::EdgeRef>>,
    edge_cost: F,
}

impl<G: IntoEdges<NodeId: Eq + Hash>, C: Cost, F: Fn(G::EdgeRef) -> C> SearchProblem
    for FromGraph<G, F>
{
    type State = G::NodeId;
    type Action = G::EdgeId;
    type Cost = C;

    fn start(&self) -> G::NodeId {
        self.start
    }

    fn is_goal(&self, &node: &G::NodeId) -> bool {
        if let [goal] = self.goals[..] {
            return node == goal;
        }
        let goals = || self.goals.iter().map(|&goal| (Key(goal), ())).collect();
        self.goal_set.get_or_init(goals).contains_key(&Key(node))
    }

    fn successors(&self, &node: &G::NodeId, mut emit: impl FnMut(G::EdgeId, G::NodeId, C)) {
        if self.is_start_isolated && node == self.start {
            return;
        }
        let emit = |edge: G::EdgeRef| emit(edge.id(), far_end(edge, node), (self.edge_cost)(edge));
        match self.matrix.as_ref().filter(|matrix| matrix.is_turned) {
            Some(matrix) => matrix.edges(self.graph, node, Outgoing).for_each(emit),
            None => self.graph.edges(node).for_each(emit),
        }
    }

    fn has_invalid_cost(&self) -> bool {
        let is_invalid = |edge| !is_valid((self.edge_cost)(edge));
        may_be_negative::<C>() && *self.has_invalid_cost.get_or_init(|| self.any_edge(is_invalid))
    }
}

impl<G: IntoEdges<NodeId: Eq + Hash>, F> FromGraph<G, F> {
    /// Whether an edge passes `test`, in any direction in which it can be travelled.
    fn any_edge(&self, test: impl Fn(G::EdgeRef) -> bool) -> bool {
        if is_directed::<G>() {
            return self.graph.edge_references().any(test);
        }
        // `edge_references` gives an undirected edge in only one direction. The other direction may cost
        // less, or be the only one that a filter accepts, so walk the graph instead.
        let ends = self.graph.edge_references().flat_map(|edge| [edge.source(), edge.target()]);
        let mut roots = ends.chain((!self.is_start_isolated).then_some(self.start));
        let (mut seen, mut waiting) = (Set::default(), Vec::new());
        while let Some(node) = waiting.pop().or_else(|| roots.next()) {
            if !seen.insert(Key(node)) {
                continue;
            }
            for edge in self.graph.edges(node) {
                if test(edge) {
                    return true;
                }
                waiting.push(far_end(edge, node));
            }
        }
        false
    }
}

impl<G: IntoEdgesDirected<NodeId: Eq + Hash>, C: Cost, F: Fn(G::EdgeRef) -> C> Reversible
    for FromGraph<G, F>
{
    fn goals(&self) -> impl IntoIterator<Item = G::NodeId> {
        self.goals.iter().copied()
    }

    fn predecessors(&self, &node: &G::NodeId, mut emit: impl FnMut(G::NodeId, C)) {
        let emit = |edge| emit(far_end(edge, node), (self.edge_cost)(edge));
        match &self.matrix {
            Some(matrix) => matrix.edges(self.graph, node, Incoming).for_each(emit),
            None => self.graph.edges_directed(node, Incoming).for_each(emit),
        }
    }
}

impl<G: IntoEdges<NodeId: Eq + Hash> + NodeIndexable, C: Cost, F: Fn(G::EdgeRef) -> C> Ranked
    for FromGraph<G, F>
{
    fn rank_count(&self) -> usize {
        self.graph.node_bound() + self.spare_ranks().len()
    }

    fn rank(&self, &node: &G::NodeId) -> usize {
        self.spare_ranks().get(&Key(node)).copied().unwrap_or_else(|| self.graph.to_index(node))
    }
}

impl<G: IntoEdges<NodeId: Eq + Hash> + NodeIndexable, F> FromGraph<G, F> {
    fn spare_ranks(&self) -> &Map<G::NodeId, usize> {
        self.spare_ranks.get_or_init(|| {
            let (graph, bound) = (self.graph, self.graph.node_bound());
            let is_map = is_built_on::<G>("::graphmap::");
            let may_lack_index = |&end: &G::NodeId| match is_map {
                true => graph.edges(end).next().is_none(),
                false => graph.to_index(end) >= bound,
            };
            let ends = self.goals.iter().copied().chain([self.start]).filter(may_lack_index);
            let mut spare: Map<_, _> = ends.map(|end| (Key(end), 0)).collect();
            if is_map && !spare.is_empty() {
                (0..bound).for_each(|index| _ = spare.remove(&Key(graph.from_index(index))));
            }
            spare.values_mut().zip(bound..).for_each(|(rank, next)| *rank = next);
            spare
        })
    }
}

/// The other end of `edge`. petgraph's graph types differ on whether `near` is its source or its target.
fn far_end<E: EdgeRef<NodeId: PartialEq>>(edge: E, near: E::NodeId) -> E::NodeId {
    if edge.source() == near { edge.target() } else { edge.source() }
}

impl<G: IntoEdges<NodeId: fmt::Debug>, F> fmt::Debug for FromGraph<G, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("FromGraph");
        fields.field("start", &self.start).field("goals", &self.goals).finish_non_exhaustive()
    }
}
