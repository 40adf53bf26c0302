//! Searches up to symmetry, against the oracle's search of every state.

use std::collections::HashSet;

use fastrand::Rng;
use search_core::{Checker, Outcome, Search, StopReason};
use search_tests::algorithm::{ALL, Algorithm::Beam};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::{Truth, estimates};
use search_tests::storage::Storage;

/// Two or three like tokens on a random graph.
fn cases<C: Weight>(count: u64, dearest: f64) -> impl Iterator<Item = (Rng, Graph<C>, Storage)> {
    (0..count).map(move |case| {
        let mut rng = Rng::with_seed(case);
        let (nodes, tokens) = [(3, 2), (4, 2), (3, 3)][rng.usize(..3)];
        let graph = Graph::random(&mut rng, nodes, dearest).with_tokens(&mut rng, tokens);
        (rng, graph, Storage::nth(case))
    })
}

fn paths_are_real_and_best<C: Weight>(dearest: f64) {
    let mut renamed = 0;
    for (mut rng, graph, storage) in cases::<C>(600, dearest) {
        assert!(Checker::new(&graph).symmetric().reversible().run().is_ok());
        let truth = Truth::of(&graph);
        // Neither heuristic gives symmetric states the same estimate.
        let [to_goal, from_start] =
            [&truth.to_goal, &truth.from_start].map(|it| estimates::<C>(&mut rng, it));
        let (to_goal, from_start) = (|&at: &usize| to_goal[at], |&at: &usize| from_start[at]);
        for algorithm in ALL {
            let search = || storage.search(&graph).starts(graph.starts.clone()).symmetric();
            let report = algorithm.guided(search(), &to_goal, &from_start);
            match &report.outcome {
                Outcome::Solved(path) => {
                    assert!(graph.goals.contains(&graph.replay(path)));
                    assert!(
                        !algorithm.finds_cheapest() || same(path.cost().value(), truth.cost),
                        "{algorithm:?} {graph:?}"
                    );
                    assert!(
                        !algorithm.finds_shortest() || path.actions().len() as f64 == truth.moves
                    );
                    assert!(at_most(report.lower_bound.value(), truth.cost));
                    renamed +=
                        usize::from(path.states().iter().any(|&it| graph.canonical[it] != it));
                }
                Outcome::Unsolvable => assert!(truth.cost.is_infinite(), "{algorithm:?} {graph:?}"),
                Outcome::Stopped(stop) => {
                    assert_eq!((algorithm, stop.reason()), (Beam(2), StopReason::BeamExhausted))
                }
            }
            // A path that is cut short is real too.
            let cut = algorithm.guided(search().max_expansions(2), &to_goal, &from_start);
            cut.nearest().inspect(|path| _ = graph.replay(path));
        }
    }
    assert!(renamed > 2000, "{renamed}");
}

#[test]
fn every_search_for_one_path_gives_a_real_one() {
    paths_are_real_and_best::<u32>(10.0);
    paths_are_real_and_best::<f64>(1.0);
}

#[test]
fn a_large_space_gives_the_same_in_batches_and_on_threads() {
    let mut rng = Rng::with_seed(1);
    let mut graph = Graph::<u32>::grid(&mut rng, 13, 0).with_tokens(&mut rng, 2);
    graph.starts = vec![13];
    let (cheapest, shortest) = (Search::new(&graph).dijkstra(), Search::new(&graph).bfs());
    for storage in Storage::ALL {
        let search = || storage.search(&graph).symmetric();
        let [reduced, fewest, threaded] =
            [search().dijkstra(), search().bfs(), search().parallel_bfs(2)];
        assert_eq!(reduced.path().unwrap().cost(), cheapest.path().unwrap().cost());
        assert_eq!(
            fewest.path().unwrap().actions().len(),
            shortest.path().unwrap().actions().len()
        );
        assert_eq!(threaded.outcome, fewest.outcome);
        assert_eq!(
            [reduced, fewest].map(|it| graph.replay(it.path().unwrap())),
            [graph.goals[0]; 2]
        );
        assert_eq!(search().parallel_explore(2, |_, _| ()).stats.stored, 169 * 170 / 2);
        let table = search().parallel_distances(2).unwrap();
        assert_eq!(table.get(&13), Some(cheapest.lower_bound));
    }
}

#[test]
fn exploring_visits_each_class_once_at_its_least_depth() {
    for (mut rng, graph, storage) in cases::<u32>(1000, 10.0) {
        let graph = if rng.bool() { graph.undirected() } else { graph };
        let mut expected = vec![f64::INFINITY; graph.nodes()];
        for (&class, depth) in graph.canonical.iter().zip(Truth::of(&graph).depth) {
            expected[class] = expected[class].min(depth);
        }
        let mut depths = vec![f64::INFINITY; graph.nodes()];
        let search = storage.search(&graph).starts(graph.starts.clone()).symmetric();
        let exploration = search.explore(|&node, depth| {
            assert!(depths[node].is_infinite());
            depths[node] = depth as f64;
        });
        assert_eq!((depths, exploration.stopped), (expected, None));
    }
}

#[test]
fn a_table_keeps_one_entry_for_each_class_and_answers_for_every_state() {
    for (_, mut graph, storage) in cases::<u32>(1000, 10.0) {
        graph.starts = (0..graph.nodes()).collect();
        let (truth, table) =
            (Truth::of(&graph), storage.search(&graph).symmetric().distances().unwrap());
        for (node, &distance) in truth.to_goal.iter().enumerate() {
            let distance = distance.is_finite().then_some(distance as u32);
            assert_eq!(table.get(&node), distance);
            let path = table.path_from(&node);
            assert_eq!(
                path.as_ref().map(|it| (it.states()[0], it.cost())),
                distance.map(|it| (node, it))
            );
            assert!(path.is_none_or(|it| graph.goals.contains(&graph.replay(&it))));
        }
        let reaching = (0..graph.nodes()).filter(|&node| truth.to_goal[node].is_finite());
        let classes: HashSet<_> = reaching.map(|node| graph.canonical[node]).collect();
        assert_eq!(table.iter().count(), classes.len());
        assert_eq!(table.iter().map(|(node, _)| node).collect::<HashSet<_>>(), classes);
        assert_eq!(table.stats().stored, classes.len() as u64);
    }
}
