//! `cheapest_paths` and `k_cheapest_paths`, against a list of every path.

use std::collections::HashSet;
use std::time::Duration;

use crate::whole_space::cases;
use fastrand::Rng;
use search_core::{PathCount, Search, StopReason, from_fn};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::estimates;
use search_tests::graph_oracle::{Truth, simple_path_costs};

fn paths_match<C: Weight>(dearest: f64) {
    let (mut cut_short, mut all_listed) = (0, 0);
    for (mut rng, graph, storage) in cases::<C>(16, dearest) {
        let heuristic = estimates::<C>(&mut rng, &Truth::of(&graph).to_goal);
        let k = [1, 2, 3, 7, 30, usize::MAX][rng.usize(..6)];
        let max_cost = (rng.u8(..3) == 0).then(|| C::of(dearest * f64::from(rng.u8(..30)) / 10.0));
        let search = || {
            let search = storage.search(&graph).starts(graph.starts.clone());
            max_cost.into_iter().fold(search, Search::max_cost)
        };
        let every = simple_path_costs(&graph);
        let range = max_cost.map_or(f64::INFINITY, C::value);
        let expected: Vec<_> = every.iter().take(k).filter(|&&cost| at_most(cost, range)).collect();
        let lazily = search().cheapest_paths(|&node| heuristic[node]).take(k);
        let mut lazily = lazily.collect::<Result<Vec<_>, _>>();
        let listed = search().k_cheapest_paths(k, |&node| heuristic[node]);
        if let Ok(paths) = &mut lazily {
            // Costs that differ only by rounding may come in either order.
            assert!(paths.is_sorted_by(|a, b| at_most(a.cost().value(), b.cost().value())));
            paths.sort_by(|a, b| a.cost().value().total_cmp(&b.cost().value()));
        }
        assert_eq!(lazily, listed);
        let paths = match listed {
            Ok(paths) => paths,
            Err(reason) => {
                let fitting = every.iter().filter(|&&cost| cost <= C::LARGEST).count();
                assert!(
                    match (reason, max_cost) {
                        (StopReason::CostOverflow, None) => fitting < k && C::LARGEST < 1e3,
                        (StopReason::CostLimit | StopReason::CostOverflow, Some(_)) =>
                            expected.is_empty(),
                        _ => false,
                    },
                    "{reason:?}\n{graph:?}"
                );
                continue;
            }
        };
        assert_eq!(paths.len(), expected.len(), "{graph:?}");
        assert_eq!(paths.is_empty(), every.is_empty());
        let mut seen = HashSet::new();
        for (path, &cost) in paths.iter().zip(expected) {
            assert!(same(path.cost().value(), cost), "{graph:?}");
            let goals = path.states().iter().filter(|node| graph.goals.contains(node)).count();
            assert!(graph.goals.contains(&graph.replay(path)) && goals == 1);
            assert_eq!(HashSet::<_>::from_iter(path.states()).len(), path.states().len());
            assert!(seen.insert((path.states(), path.actions())));
        }
        assert!(paths.is_sorted_by(|a, b| a.cost() <= b.cost()));
        cut_short += usize::from(paths.len() > 1 && paths.len() < every.len());
        all_listed += usize::from(paths.len() > 1 && paths.len() == every.len());
    }
    assert!(cut_short > 50 && all_listed > 20, "{cut_short}, {all_listed}");
}

#[test]
fn they_are_the_cheapest_of_all_paths_that_repeat_no_state() {
    paths_match::<u32>(10.0);
    paths_match::<u32>(3.0);
    paths_match::<u8>(100.0);
    paths_match::<f64>(1.0);
}

#[test]
fn a_five_by_five_grid_has_the_published_number_of_paths() {
    // OEIS A007764.
    let grid = Graph::<u32>::grid(&mut Rng::with_seed(1), 5, 0);
    assert_eq!(Search::new(&grid).k_cheapest_paths(usize::MAX, |_| 0).unwrap().len(), 8512);
}

#[test]
fn on_a_large_grid_the_first_ones_are_all_the_cheapest() {
    let grid = Graph::<u32>::grid(&mut Rng::with_seed(2), 70, 3);
    let all = Search::new(&grid).all_cheapest_paths(|_| 0).unwrap();
    let PathCount::Exactly(count @ 2..20_000) = all.count() else { panic!("{:?}", all.count()) };
    let mut paths = Search::new(&grid).k_cheapest_paths(count as usize + 1, |_| 0).unwrap();
    assert!(paths.pop().map(|path| path.cost()) > all.cost());
    assert_eq!(HashSet::<_>::from_iter(paths), all.paths().collect());
}

#[test]
fn it_ends_in_an_infinite_space_where_most_detours_lead_nowhere() {
    let count = from_fn(1_u64, |&n| [(n + 1, 1_u32), (n + 10, 3)], |&n| n == 13);
    let paths = Search::new(count).k_cheapest_paths(4, |_| 0).unwrap();
    assert_eq!(paths.iter().map(|path| path.cost()).collect::<Vec<_>>(), [5, 5, 5, 12]);
}

#[test]
fn none_are_asked_for_and_nothing_is_searched() {
    let endless = from_fn(0_u64, |&n| [(n + 1, 1_u64)], |_| false);
    assert_eq!(Search::new(endless).max_expansions(0).k_cheapest_paths(0, |_| 0), Ok(vec![]));
}

#[test]
fn limits_end_a_listing_of_countless_paths() {
    let grid = Graph::<u32>::grid(&mut Rng::with_seed(1), 12, 1);
    let least = Truth::of(&grid).cost;
    let search = || Search::new(&grid);
    let is_bound = |bound: u32| assert!(f64::from(bound) <= least);
    let watched = search().on_progress(Duration::ZERO, |progress| is_bound(progress.lower_bound));
    for (search, reason) in [
        (watched.max_expansions(50_000), StopReason::ExpansionLimit),
        (search().memory_limit(1 << 20), StopReason::MemoryLimit),
        (search().time_limit(Duration::from_millis(20)), StopReason::TimeLimit),
    ] {
        assert_eq!(search.k_cheapest_paths(usize::MAX, |_| 0), Err(reason));
    }
}

#[test]
fn the_paths_before_a_limit_are_kept_and_none_is_sought_until_it_is_asked_for() {
    let grid = Graph::<u32>::grid(&mut Rng::with_seed(1), 12, 1);
    let mut found = Vec::from_iter(Search::new(&grid).max_expansions(3000).cheapest_paths(|_| 0));
    assert_eq!(found.pop(), Some(Err(StopReason::ExpansionLimit)));
    let found: Result<Vec<_>, _> = found.into_iter().collect();
    let count = found.as_ref().unwrap().len();
    assert!(count > 10, "{count}");
    assert_eq!(found, Search::new(&grid).k_cheapest_paths(count, |_| 0));

    // There is no second path, and a search for one would never end.
    let line = from_fn(0_i64, |&n| [(n + 1, 1_u64), (n - 1, 1)], |&n| n == 3);
    assert_eq!(Search::new(line).cheapest_paths(|_| 0).next().unwrap().unwrap().cost(), 3);
}

#[test]
fn a_float_limit_is_met_as_dijkstra_meets_it() {
    let tenths = from_fn(0, |&n| [(n + 1, 0.1_f64)], |&n| n == 10);
    let search = || Search::new(&tenths).max_cost([0.1; 10].iter().sum());
    let path = search().dijkstra().into_path().unwrap();
    assert_eq!(search().k_cheapest_paths(2, |_| 0.0), Ok(vec![path]));
}

#[test]
fn a_long_corridor_of_dead_ends_takes_linear_time() {
    // Quadratic time would be minutes.
    let length = 200_000;
    let pairs = (0..length).flat_map(|at| [(at, at + 1), (at, at + length + 1)]);
    let edges: Vec<_> = pairs.flat_map(|(a, b)| [(a, b, 1_u32), (b, a, 1)]).collect();
    let paths = Search::new(&Graph::new(&edges, &[length])).k_cheapest_paths(2, |_| 0).unwrap();
    assert_eq!(paths.iter().map(|path| path.cost()).collect::<Vec<_>>(), [200_000]);
}
