//! What petgraph's traits do not say about a graph, and the way round a fault in `MatrixGraph`.

use std::any::type_name;
use std::hash::Hash;
use std::sync::OnceLock;

use petgraph::Direction;
use petgraph::visit::{EdgeRef, IntoEdges};

use crate::tables::{Key, Map};

/// Whether `G`'s edges come by way of a type with `name` in its path. That sees through petgraph's
/// adapters, and through a user's wrapper.
pub(super) fn is_built_on<G: IntoEdges>(name: &str) -> bool {
    type_name::<G::Edges>().contains(name)
}

/// False also for a graph of an unknown kind.
pub(super) fn is_directed<G: IntoEdges>() -> bool {
    is_built_on::<G>("petgraph::Directed") && !is_built_on::<G>("::undirected_adaptor::")
}

/// The edges at each node of a directed `MatrixGraph`.
///
/// In petgraph 0.8 that graph's incoming edges face the wrong way, so filters test the wrong edge or the
/// wrong end. Only its list of all edges is right under every adapter, and these are taken from that.
#[derive(Clone)]
pub(super) struct Matrix<N, E> {
    /// Whether an adapter makes outgoing edges of incoming ones. If not, the graph's own are right.
    pub is_turned: bool,
    edges: OnceLock<Map<(N, Direction), Vec<E>>>,
}

impl<N: Copy, E: EdgeRef<NodeId = N>> Matrix<N, E> {
    /// `None` for any other graph.
    pub fn of<G: IntoEdges>() -> Option<Self> {
        let is_matrix =
            is_built_on::<G>("::matrix_graph::") && is_built_on::<G>("petgraph::Directed");
        is_matrix.then(|| Self {
            is_turned: is_built_on::<G>("::reversed::") || !is_directed::<G>(),
            edges: OnceLock::new(),
        })
    }

    pub fn edges<G>(&self, graph: G, node: N, direction: Direction) -> impl Iterator<Item = E>
    where
        G: IntoEdges<NodeId = N, EdgeRef = E>,
        N: Eq + Hash,
    {
        let edges = self.edges.get_or_init(|| {
            let (mut edges, is_directed) = (Map::<_, Vec<E>>::default(), is_directed::<G>());
            for edge in graph.edge_references() {
                let far_side = if is_directed { Direction::Incoming } else { Direction::Outgoing };
                for end in [(edge.source(), Direction::Outgoing), (edge.target(), far_side)] {
                    edges.entry(Key(end)).or_default().push(edge);
                }
            }
            edges
        });
        edges.get(&Key((node, direction))).into_iter().flatten().copied()
    }
}
