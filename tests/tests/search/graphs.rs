//! `from_graph` on each of petgraph's graph types, against petgraph's own Dijkstra.

use std::cell::Cell;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use fastrand::Rng;
use petgraph::acyclic::Acyclic;
use petgraph::adj::List;
use petgraph::algo::dijkstra;
use petgraph::csr::Csr;
use petgraph::graph::{DiGraph, Graph, NodeIndex, UnGraph};
use petgraph::graphmap::{DiGraphMap, UnGraphMap};
use petgraph::matrix_graph::{DiMatrix, UnMatrix};
use petgraph::stable_graph::{StableDiGraph, StableUnGraph};
use petgraph::visit::{
    EdgeFiltered, EdgeRef, IntoEdges, IntoEdgesDirected, NodeFiltered, NodeIndexable, Reversed,
    Visitable,
};
use petgraph::{Directed, Undirected};
use search_core::{Checker, Outcome, Search, SearchProblem, from_graph};
use search_tests::storage::stored;

const NODES: u32 = 9;

/// A cost that tells the two ends of an edge apart.
fn toll<G: IntoEdges<EdgeWeight = u32> + NodeIndexable>(
    graph: G,
) -> impl Fn(G::EdgeRef) -> u32 + Copy {
    move |edge| edge.weight() + 3 * graph.to_index(edge.target()) as u32
}

/// `absent` is no node of the graph.
fn forwards<G>(graph: G, absent: G::NodeId)
where
    G: IntoEdges<EdgeWeight = u32, NodeId: Eq + Hash + Debug> + NodeIndexable + Visitable,
{
    let nodes = || (0..graph.node_bound()).map(|index| graph.from_index(index));
    for (start, is_dense) in nodes().zip([false, true].into_iter().cycle()) {
        let theirs = dijkstra(graph, start, None, toll(graph));
        for goal in nodes() {
            let report =
                stored(from_graph(graph, start, [absent, goal], toll(graph)), is_dense).dijkstra();
            assert_eq!(report.path().map(|path| path.cost()), theirs.get(&goal).copied());
        }
        let lost = stored(from_graph(graph, absent, [start], toll(graph)), is_dense).bfs();
        assert!(matches!(lost.outcome, Outcome::Unsolvable));
    }
}

fn both_ways<G>(graph: G, absent: G::NodeId)
where
    G: IntoEdgesDirected<EdgeWeight = u32, NodeId: Eq + Hash + Debug> + NodeIndexable + Visitable,
{
    forwards(graph, absent);
    let nodes = || (0..graph.node_bound()).map(|index| graph.from_index(index));
    for (goal, is_dense) in nodes().zip([false, true].into_iter().cycle()) {
        let problem = |start| from_graph(graph, start, [goal, absent], toll(graph));
        Checker::new(problem(goal)).reversible().ranked().run().unwrap();
        let table = stored(problem(absent), is_dense).distances().unwrap();
        for start in nodes() {
            let theirs = dijkstra(graph, start, None, toll(graph)).get(&goal).copied();
            let report = stored(problem(start), is_dense).bidirectional_astar(|_| 0, |_| 0);
            assert_eq!([table.get(&start), report.path().map(|path| path.cost())], [theirs; 2]);
        }
    }
}

#[test]
fn every_graph_type_agrees_with_petgraph() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let pairs = (0..NODES * NODES).map(|pair| (pair / NODES, pair % NODES));
        let mut edges = Vec::new();
        for (a, b) in pairs {
            // The last edge makes petgraph add every node.
            if rng.u8(..4) == 0 || (a, b) == (NODES - 2, NODES - 1) {
                edges.push((a, b, rng.u32(..9)));
            }
        }
        let rising: Vec<_> = edges.iter().copied().filter(|(a, b, _)| a < b).collect();
        let absent = NodeIndex::new(99);

        let graph = DiGraph::<(), u32>::from_edges(&edges);
        both_ways(&graph, absent);
        both_ways(Reversed(&graph), absent);
        both_ways(&EdgeFiltered::from_fn(&graph, |edge| edge.weight() % 3 > 0), absent);
        both_ways(&NodeFiltered::from_fn(&graph, |node| node.index() != 4), absent);
        both_ways(&UnGraph::<(), u32>::from_edges(&edges), absent);
        both_ways(&Acyclic::try_from_graph(Graph::<(), u32>::from_edges(&rising)).unwrap(), absent);

        let mut stable = StableDiGraph::<(), u32>::from_edges(&edges);
        stable.remove_node(NodeIndex::new(3));
        both_ways(&stable, absent);
        both_ways(&StableUnGraph::<(), u32>::from_edges(&edges), absent);

        let mut map = DiGraphMap::<u32, u32>::from_edges(&edges);
        map.add_node(50);
        both_ways(&map, 99);
        both_ways(&UnGraphMap::<u32, u32>::from_edges(&edges), 99);

        let short = |edges: &[(u32, u32, u32)]| -> Vec<_> {
            edges.iter().map(|&(a, b, cost)| (a as u16, b as u16, cost)).collect()
        };
        both_ways(&DiMatrix::<(), u32>::from_edges(short(&edges)), 99.into());
        forwards(&UnMatrix::<(), u32>::from_edges(short(&rising)), 99.into());

        forwards(&Csr::<(), u32, Directed>::from_sorted_edges(&edges).unwrap(), 99);
        let mut rows = Csr::<(), u32, Undirected>::with_nodes(NODES as usize);
        let mut list = List::<u32>::new();
        (0..NODES).for_each(|_| _ = list.add_node());
        for &(a, b, cost) in &edges {
            rows.add_edge(a, b, cost);
            list.add_edge(a, b, cost);
        }
        forwards(&rows, 99);
        forwards(&list, 99);
    }
}

#[test]
fn a_goal_test_does_not_go_through_the_goals() {
    thread_local!(static COMPARISONS: Cell<u64> = const { Cell::new(0) });
    #[derive(Clone, Copy, Eq, PartialOrd, Ord)]
    struct Counted(u64);
    impl PartialEq for Counted {
        fn eq(&self, other: &Self) -> bool {
            COMPARISONS.set(COMPARISONS.get() + 1);
            self.0 == other.0
        }
    }
    impl Hash for Counted {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }
    let node = |number: u64| Counted(number << 48);
    let graph = DiGraphMap::<Counted, u32>::new();
    let problem = from_graph(&graph, node(0), (5000..10_000).map(node), |edge| *edge.weight());
    assert!((0..10_000).all(|number| problem.is_goal(&node(number)) == (number >= 5000)));
    assert!(COMPARISONS.get() < 20_000, "{}", COMPARISONS.get());
    assert!(matches!(
        Search::new(&problem).dense().bidirectional_bfs().outcome,
        Outcome::Unsolvable
    ));
}
