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
    UndirectedAdaptor, Visitable,
};
use petgraph::{Directed, Undirected};
use search_core::{Checker, Outcome, Search, SearchProblem, StopReason, from_graph};
use search_tests::graph_oracle::Truth;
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

type Edges = Vec<(usize, usize, u32)>;

/// Petgraph's own searches are wrong on a filtered matrix, so this asks the oracle about `edges`.
fn has_edges<G>(graph: G, edges: impl IntoIterator<Item = (usize, usize, u32)>)
where
    G: IntoEdgesDirected<EdgeWeight = u32, NodeId: Eq + Hash + Debug> + NodeIndexable,
{
    let tolled = edges.into_iter().map(|(a, b, cost)| (a, b, cost + 3 * b as u32));
    // The loop makes the oracle add every node.
    let edges: Edges = tolled.chain([(NODES as usize, NODES as usize, 0)]).collect();
    for goal in 0..NODES as usize {
        let truth = Truth::of(&search_tests::graph::Graph::new(&edges, &[goal]));
        let trip =
            |at| from_graph(graph, graph.from_index(at), [graph.from_index(goal)], toll(graph));
        let table = Search::new(trip(goal)).distances().unwrap();
        for (start, &least) in truth.to_goal[..NODES as usize].iter().enumerate() {
            let (search, least) =
                (|| Search::new(trip(start)), least.is_finite().then_some(least as u32));
            assert_eq!(table.get(&graph.from_index(start)), least);
            assert_eq!(search().dijkstra().path().map(|path| path.cost()), least);
            assert_eq!(search().bidirectional_bfs().path().is_some(), least.is_some());
        }
    }
}

#[test]
fn filters_and_reversal_keep_their_meaning_on_a_matrix() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let pairs = (0..NODES as usize).flat_map(|a| (0..NODES as usize).map(move |b| (a, b)));
        let mut edges: Edges = pairs.map(|(a, b)| (a, b, rng.u32(..9))).collect();
        // The edges between the last two nodes make petgraph add every node.
        edges.retain(|&(a, b, _)| rng.u8(..4) == 0 || a + b == 15);
        let short = edges.iter().map(|&(a, b, cost)| (a as u16, b as u16, cost));
        let matrix = DiMatrix::<(), u32>::from_edges(short);
        let is_open = |a: usize, b: usize| !(a + 2 * b).is_multiple_of(3);
        let turn = |(a, b, cost)| (b, a, cost);
        let open = || edges.iter().copied().filter(|it| is_open(it.0, it.1));
        let kept = || edges.iter().copied().filter(|it| it.0 != 4 && it.1 != 4);

        let closed = EdgeFiltered::from_fn(&matrix, |(a, b, _)| is_open(a.index(), b.index()));
        has_edges(&closed, open());
        has_edges(Reversed(&closed), open().map(turn));
        let without = NodeFiltered::from_fn(&matrix, |node| node.index() != 4);
        has_edges(&without, kept());
        has_edges(Reversed(&without), kept().map(turn));
        has_edges(
            &NodeFiltered::from_fn(Reversed(&matrix), |it| it.index() != 4),
            kept().map(turn),
        );

        let both: Edges = open().chain(open().map(turn)).chain([(8, 8, 0)]).collect();
        let truth = Truth::of(&search_tests::graph::Graph::new(&both, &[0]));
        let trip = from_graph(UndirectedAdaptor(&closed), 0.into(), [], |edge| *edge.weight());
        let reach = Search::new(trip).reach();
        for (node, &least) in truth.from_start.iter().enumerate() {
            assert_eq!(
                reach.cost_to(&(node as u16).into()),
                least.is_finite().then_some(least as u32)
            );
        }
    }
}

#[test]
fn a_negative_edge_stops_every_search_wherever_it_is() {
    let invalid = Some(StopReason::InvalidCost);
    for last in [-6.0, f64::NAN] {
        let graph = DiGraph::<(), f64>::from_edges([(0, 1, 8.0), (1, 2, last), (0, 2, 5.0)]);
        let trip = from_graph(&graph, 0.into(), [2.into()], |edge| *edge.weight());
        assert_eq!(Search::new(&trip).dijkstra().stop_reason(), invalid);
        assert_eq!(Search::new(&trip).ida_star(|_| 0.0).stop_reason(), invalid);
        assert_eq!(Search::new(&trip).max_cost(6.0).reach().stopped(), invalid);
    }
    let roads = UnGraph::<(), i32>::from_edges([(1, 0, 8), (2, 1, -6), (0, 2, 5)]);
    let one_way = EdgeFiltered::from_fn(&roads, |edge| edge.source() < edge.target());
    let trip = from_graph(&one_way, 0.into(), [2.into()], |edge| *edge.weight());
    assert_eq!(Search::new(trip).dijkstra().stop_reason(), invalid);

    // Downhill is a gain, and each edge is listed uphill.
    let (hills, height) = (UnGraph::<(), ()>::from_edges([(0, 1), (0, 2), (2, 1)]), [0, 8, 5]);
    let climb = |edge: petgraph::graph::EdgeReference<'_, ()>| {
        height[edge.target().index()] - height[edge.source().index()]
    };
    let trip = from_graph(&hills, 0.into(), [2.into()], climb);
    assert_eq!(Search::new(trip).dijkstra().stop_reason(), invalid);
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
