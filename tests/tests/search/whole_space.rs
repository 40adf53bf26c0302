//! Exploring, distance tables and all cheapest paths, against the oracle.

use fastrand::Rng;
use search_core::{PathCount, Search, StopReason, from_fn};
use search_tests::graph::{Graph, Weight, same};
use search_tests::graph_oracle::Truth;
use search_tests::graph_oracle::estimates;
use search_tests::storage::Storage;

/// Random graphs, each in every storage. Every hundredth is `largest`.
pub fn cases<C: Weight>(
    largest: usize,
    dearest: f64,
) -> impl Iterator<Item = (Rng, Graph<C>, Storage)> {
    (0..6000).map(move |case| {
        let mut rng = Rng::with_seed(case / 4);
        let nodes = if case % 400 < 4 { largest } else { rng.usize(1..13) };
        let graph = Graph::random(&mut rng, nodes, dearest);
        (rng, graph, Storage::nth(case))
    })
}

#[test]
fn exploring_visits_each_state_once_at_its_depth() {
    for (mut rng, graph, storage) in cases::<u32>(20_000, 10.0) {
        let graph = if rng.bool() { graph.undirected() } else { graph };
        let truth = Truth::of(&graph);
        let search = || storage.search(&graph).starts(graph.starts.clone());
        let (mut depths, mut deepest) = (vec![f64::INFINITY; graph.nodes()], 0);
        let whole = search().explore(|&node, depth| {
            assert!(depths[node].is_infinite() && depth >= deepest);
            (depths[node], deepest) = (depth as f64, depth);
        });
        assert_eq!(depths, truth.depth);
        assert_eq!((&whole.layers, whole.stopped), (&truth.layers(), None));
        assert_eq!(whole.stats.stored, whole.layers.iter().sum::<u64>());

        let part =
            search().max_expansions(rng.u64(..whole.stats.expanded.max(1))).explore(|_, _| {});
        assert_eq!(part.stopped, (whole.stats.expanded > 0).then_some(StopReason::ExpansionLimit));
        assert!(whole.layers.starts_with(&part.layers));
    }
}

fn tables_match<C: Weight>(dearest: f64) {
    for (mut rng, graph, storage) in cases::<C>(9000, dearest) {
        let truth = Truth::of(&graph);
        let finite = || truth.to_goal.iter().copied().filter(|distance| distance.is_finite());
        let farthest = finite().fold(0.0, f64::max);
        let most = if rng.bool() { C::of(C::LARGEST) } else { C::of(rng.f64() * 2.0 * farthest) };
        match storage.search(&graph).max_cost(most).distances() {
            Ok(table) => {
                for (node, &distance) in truth.to_goal.iter().enumerate() {
                    assert!(same(table.get(&node).map_or(f64::INFINITY, C::value), distance));
                }
                assert_eq!(table.stats().stored, finite().count() as u64);
                assert!(farthest <= most.value());
            }
            Err(StopReason::CostOverflow) => assert!(farthest > C::LARGEST.min(most.value())),
            Err(reason) => assert!(reason == StopReason::CostLimit && farthest > most.value()),
        }
    }
}

#[test]
fn distance_tables_are_exact_or_refused() {
    tables_match::<u32>(10.0);
    tables_match::<u8>(170.0);
    tables_match::<f64>(1.0);
}

#[test]
fn a_table_widens_past_255_and_65535_distances() {
    let edges: Vec<_> = (0..70_000).map(|node| (node + 1, node, 3_u32)).collect();
    let line = Graph::new(&edges, &[0]);
    for storage in Storage::ALL {
        let table = storage.search(&line).distances().unwrap();
        assert!((0..=70_000).all(|node| table.get(&node) == Some(3 * node as u32)));
    }
}

#[test]
fn dense_tables_take_a_byte_a_state_and_exploring_a_bit() {
    let edges: Vec<_> = (0..400_000).map(|node| (node, node + 1, 0_u32)).collect();
    let line = Graph::new(&edges, &[400_000]);
    assert!(Storage::Dense.search(&line).distances().unwrap().stats().peak_bytes < 410_000);
    // Fifty layers, of up to 64 states.
    let edges: Vec<_> = (0..3200).map(|node| (node / 64 * 64, node + 64, 1_u32)).collect();
    let combs = Graph::new(&edges, &[8_000_000 / 20]);
    assert!(Storage::Dense.search(&combs).explore(|_, _| {}).stats.peak_bytes < 60_000);
}

fn paths_match<C: Weight>(dearest: f64) {
    let (mut endless, mut several) = (0, 0);
    for (mut rng, graph, storage) in cases::<C>(12, dearest) {
        let truth = Truth::of(&graph);
        let heuristic = estimates::<C>(&mut rng, &truth.to_goal);
        let search = storage.search(&graph).starts(graph.starts.clone());
        let all = search.all_cheapest_paths(|&node| heuristic[node]).unwrap();
        assert!(same(all.cost().map_or(f64::INFINITY, C::value), truth.cost));
        assert!(all.paths().all(|path| graph.goals.contains(&graph.replay(&path))));

        let (expected, may_loop) = truth.cheapest_paths(&graph);
        let mut listed: Vec<_> =
            all.paths().map(|path| (path.states()[0], path.actions().to_vec())).collect();
        listed.sort();
        assert_eq!(listed, expected, "{graph:?}");
        let mut states: Vec<usize> = all.states().copied().collect();
        states.sort_unstable();
        assert_eq!(states, truth.on_cheapest_paths(&graph), "{graph:?}");
        let exactly = PathCount::Exactly(expected.len() as u128);
        assert_eq!(all.count(), if may_loop { PathCount::Infinite } else { exactly }, "{graph:?}");
        endless += usize::from(may_loop);
        several += usize::from(expected.len() > 1);
    }
    assert!(endless > 20 && several > 20);
}

#[test]
fn all_cheapest_paths_are_counted_and_listed() {
    paths_match::<u32>(3.0);
    paths_match::<f64>(1.0);
}

#[test]
fn paths_too_many_to_count_are_still_listed_lazily() {
    let doubled = |len| from_fn(0, |&n| [(n + 1, 1), (n + 1, 1)], move |&n| n == len);
    let all = |len| Search::new(doubled(len)).all_cheapest_paths(|_| 0).unwrap();
    assert_eq!(all(127).count(), PathCount::Exactly(1 << 127));
    assert_eq!(all(128).count(), PathCount::Overflow);
    assert_eq!(all(128).paths().take(5).count(), 5);
}

#[test]
fn a_maze_of_free_moves_does_not_hang_the_listing() {
    let mut edges: Vec<_> = (0..900).map(|pair| (pair / 30, pair % 30, 0_u32)).collect();
    edges.push((0, 30, 1));
    let all = Search::new(&Graph::new(&edges, &[30])).all_cheapest_paths(|_| 0).unwrap();
    assert_eq!((all.count(), all.paths().count()), (PathCount::Infinite, 1));
}

fn tables_are_flow_fields<C: Weight>(dearest: f64) {
    for (_, mut graph, storage) in cases::<C>(300, dearest) {
        graph.starts = (0..graph.nodes()).collect();
        let (truth, table) = (Truth::of(&graph), storage.search(&graph).distances().unwrap());
        let mut listed = vec![None; graph.nodes()];
        table.iter().for_each(|(node, cost)| assert!(listed[node].replace(cost).is_none()));
        for (node, &distance) in truth.to_goal.iter().enumerate() {
            let path = table.path_from(&node);
            assert!(listed[node] == table.get(&node) && path.is_some() == distance.is_finite());
            if let Some(path) = path {
                assert!(path.states()[0] == node && graph.goals.contains(&graph.replay(&path)));
                assert!(
                    same(path.cost().value(), distance)
                        && same(listed[node].unwrap().value(), distance)
                );
            }
        }
    }
}

#[test]
fn a_table_lists_its_states_and_gives_a_cheapest_path_from_each() {
    tables_are_flow_fields::<u32>(10.0);
    tables_are_flow_fields::<f64>(1.0);
}
