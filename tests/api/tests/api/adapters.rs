//! Problems from closures and graphs, and graphs from problems.

use std::collections::HashMap;

use fastrand::Rng;
use search_core::petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use search_core::petgraph::visit::EdgeRef;
use search_core::{
    Checker, Search, StopReason, from_fn, from_fn_mut, from_graph, to_dot, try_from_fn,
};
use search_tests::graph::Graph;
use search_tests::graph_oracle::Truth;
use search_tests::graph_oracle::estimates;
use search_tests::storage::Storage;

#[test]
fn a_failing_closure_ends_each_search_with_its_own_error() {
    let next = |&n: &u32| if n == 5 { Err(format!("no page {n}")) } else { Ok([(n + 1, 1_u32)]) };
    let mut problem = try_from_fn(0, next, |&n| n == 9);
    for kind in 0..11 {
        let search = Search::new(&problem);
        let reason = match kind {
            0 => search.bfs().stop_reason(),
            1 => search.dijkstra().stop_reason(),
            2 => search.ida_star(|_| 0).stop_reason(),
            3 => search.beam(1, |_| 0).stop_reason(),
            4 => search.explore(|_, _| {}).stopped,
            5 => search.all_cheapest_paths(|_| 0).err(),
            6 => search.reach().stopped(),
            7 => search.anytime_astar(2.0, |_| 0).stop_reason(),
            8 => search.branch_and_bound(|_| 0).stop_reason(),
            9 => search.k_cheapest_paths(2, |_| 0).err(),
            _ => search.state_graph(None).err(),
        };
        assert_eq!(reason, Some(StopReason::ProblemFailed));
        assert_eq!(problem.take_error().as_deref(), Some("no page 5"));
    }
    assert_eq!(Search::new(&problem).starts([6]).bfs().path().unwrap().cost(), 3);
}

#[test]
fn a_report_outlives_a_boxed_and_borrowed_problem() {
    let report = {
        let step = 2;
        let problem = Box::new(from_fn(0, |&n| [(n + step, 1)], |&n| n == 4));
        Search::new(&problem).bfs()
    };
    assert_eq!(report.path().unwrap().states(), [0, 2, 4]);
}

#[test]
fn petgraph_graphs_are_searched_by_edge_id() {
    for seed in 0..300 {
        let mut graph = Graph::<u32>::random(&mut Rng::with_seed(seed), 10, 10.0);
        graph.starts.truncate(1);
        let start = NodeIndex::new(graph.starts[0]);
        let goals = || graph.goals.iter().map(|&goal| NodeIndex::new(goal));
        // A loop on the last node makes petgraph add them all.
        let edges = || graph.edges.iter().map(|&(a, b, cost)| (a as u32, b as u32, cost));
        let edges = || edges().chain([(9, 9, 1)]);

        let directed = DiGraph::<(), u32>::from_edges(edges());
        let problem = from_graph(&directed, start, goals(), |edge| *edge.weight());
        Checker::new(&problem).reversible().ranked().run().unwrap();
        let report = Search::new(&problem).dense().bidirectional_astar(|_| 0, |_| 0);
        let cost = |edges: &[_]| edges.iter().map(|&edge| f64::from(directed[edge])).sum();
        let found = report.path().map_or(f64::INFINITY, |path| cost(path.actions()));
        assert_eq!(found, Truth::of(&graph).cost);

        let undirected = UnGraph::<(), u32>::from_edges(edges());
        let problem = from_graph(&undirected, start, goals(), |edge| *edge.weight());
        Checker::new(&problem).reversible().ranked().run().unwrap();
        let found = Search::new(&problem).dijkstra().path().map(|path| f64::from(path.cost()));
        let mut both_ways = graph.clone();
        both_ways.edges.extend(graph.edges.iter().map(|&(a, b, cost)| (b, a, cost)));
        assert_eq!(found.unwrap_or(f64::INFINITY), Truth::of(&both_ways).cost);
    }
}

#[test]
fn the_exported_graph_has_every_reachable_move_and_marks_the_path() {
    for seed in 0..300 {
        let graph = Graph::<u32>::random(&mut Rng::with_seed(seed), 10, 10.0);
        let search = || Storage::nth(seed).search(&graph).starts(graph.starts.clone());
        let report = search().dijkstra();
        let exported = search().state_graph(report.path()).unwrap();
        let (states, actions) =
            report.path().cloned().map(|it| it.into_parts()).unwrap_or_default();
        for node in exported.node_weights() {
            assert_eq!(node.on_path, states.contains(&node.state));
            assert_eq!(node.is_goal, graph.goals.contains(&node.state));
        }
        for edge in exported.edge_references() {
            let (from, to) = (exported[edge.source()].state, exported[edge.target()].state);
            assert_eq!(graph.edges[edge.weight().action], (from, to, edge.weight().cost));
            assert_eq!(edge.weight().on_path, actions.contains(&edge.weight().action));
        }
        let depth = Truth::of(&graph).depth;
        let reachable = graph.edges.iter().filter(|edge| depth[edge.0].is_finite());
        assert_eq!(exported.edge_count(), reachable.count());
    }
}

#[test]
fn text_in_dot_stays_text() {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Raw(&'static str);
    impl std::fmt::Debug for Raw {
        fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            out.write_str(self.0)
        }
    }
    let odd = Raw("\" ]\n7 [ label = \"\\N\\");
    let problem = from_fn(Raw("a"), |_| [(odd.clone(), 1)], |state| *state == odd);
    let report = Search::new(&problem).bfs();
    let dot = to_dot(&Search::new(&problem).state_graph(report.path()).unwrap());
    let expected = r#"digraph {
    0 [ label = "a" color = red penwidth = 2 ]
    1 [ label = "\" ]\l7 [ label = \"\\N\\" peripheries = 2 color = red penwidth = 2 ]
    0 -> 1 [ label = "1" color = red penwidth = 2 ]
    1 -> 1 [ label = "1" ]
}
"#;
    assert_eq!(dot, expected);
}

#[test]
fn closures_with_a_cache_and_a_counter_give_the_oracles_answers() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let graph = Graph::<u32>::random(rng, 30, 10.0);
        let truth = Truth::of(&graph);
        let heuristic = estimates::<u32>(rng, &truth.to_goal);
        let (mut cache, mut tests) = (HashMap::new(), 0);
        let next = |&node: &usize| {
            let moves = graph.edges.iter().filter(|it| it.0 == node).map(|it| (it.1, it.2));
            cache.entry(node).or_insert_with(|| moves.collect::<Vec<_>>()).clone()
        };
        let is_goal = |node: &usize| {
            tests += 1;
            graph.goals.contains(node)
        };
        let search = Search::new(from_fn_mut(0, next, is_goal)).starts(graph.starts.clone());
        let report = search.astar(|&node| heuristic[node]);
        assert!(cache.len() as u64 <= report.stats.expanded && report.stats.expanded <= tests);
        assert_eq!(cache.is_empty(), report.stats.expanded == 0);
        assert_eq!(report.into_path().map_or(f64::INFINITY, |it| it.cost().into()), truth.cost);
    }
}
