//! Facts about a graph that petgraph's traits do not expose, and a workaround for a bug in `MatrixGraph`.

use std::any::type_name;
use std::hash::Hash;
use std::sync::OnceLock;

use petgraph::Direction;
use petgraph::visit::{EdgeRef, IntoEdges};

use crate::tables::{Key, Map};

/// Whether the type name of `G`'s edge iterator contains `name`. This identifies the underlying graph
/// even through petgraph's adapters or a user's wrapper.
pub(super) fn is_built_on<G: IntoEdges>(name: &str) -> bool {
    type_name::<G::Edges>().contains(name)
}

/// False also for a graph of an unknown kind.
pub(super) fn is_directed<G: IntoEdges>() -> bool {
    is_built_on::<G>("petgraph::Directed") && !is_built_on::<G>("::undirected_adaptor::")
}

/// The edges at each node of a directed `MatrixGraph`.
///
/// In petgraph 0.8 that graph reports incoming edges with their ends swapped, so filters test the wrong
/// edge or the wrong end. Only `edge_references` is right under every adapter, so this is built from it.
#[derive(Clone)]
pub(super) struct Matrix<N, E> {
    /// Whether an adapter presents incoming edges as outgoing ones. If not, the bug does not affect
    /// successors, and they can come straight from the graph.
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
