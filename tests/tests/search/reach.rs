//! `reach`, against the oracle.

use search_core::{Search, StopReason, from_fn};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::Truth;
use search_tests::storage::Storage;

use crate::whole_space::cases;

fn ranges_match<C: Weight>(dearest: f64) {
    let mut partial = 0;
    for (mut rng, graph, storage) in cases::<C>(6000, dearest) {
        let (truth, nodes) = (Truth::of(&graph).from_start, graph.nodes());
        let max_cost = rng.bool().then(|| C::of(dearest * f64::from(rng.u8(..30)) / 10.0));
        let expansions = if rng.u8(..4) == 0 { rng.u64(..nodes as u64) } else { u64::MAX };
        let memory = if rng.u8(..4) == 0 { rng.usize(..6000 + 60 * nodes) } else { usize::MAX };
        let mut search = storage.search(&graph).starts(graph.starts.clone());
        if let Some(cost) = max_cost {
            search = search.max_cost(cost);
        }
        let reach = search.max_expansions(expansions).memory_limit(memory).reach();
        assert!(reach.stats().expanded <= expansions && reach.stats().peak_bytes <= memory);

        let (mut listed, mut dearest) = (vec![None; nodes], C::of(0.0));
        for (node, cost) in reach.iter() {
            assert!(same(cost.value(), truth[node]) && cost >= dearest, "{graph:?}");
            assert!(listed[node].replace(cost).is_none());
            dearest = cost;
        }
        let range = max_cost.map_or(f64::MAX / 2.0, C::value);
        let mut least_missing = f64::INFINITY;
        for node in 0..nodes {
            let path = reach.path_to(&node);
            assert_eq!(
                [reach.cost_to(&node), path.as_ref().map(|it| it.cost())],
                [listed[node]; 2]
            );
            match path {
                Some(path) => assert!(graph.replay(&path) == node && at_most(truth[node], range)),
                None if at_most(truth[node], range) => {
                    least_missing = least_missing.min(truth[node])
                }
                None => {}
            }
        }
        assert!(at_most(dearest.value(), least_missing), "the cheapest states come first");
        let is_due = match reach.stopped() {
            None => least_missing.is_infinite(),
            Some(StopReason::ExpansionLimit) => reach.stats().expanded == expansions,
            Some(StopReason::MemoryLimit) => memory < usize::MAX,
            Some(StopReason::CostOverflow) => (C::LARGEST..f64::MAX).contains(&least_missing),
            Some(_) => false,
        };
        assert!(is_due, "{reach:?}\n{graph:?}");
        partial += usize::from(reach.stopped().is_some() && reach.iter().len() > 1);
    }
    assert!(partial > 50);
}

#[test]
fn exactly_the_states_in_range_are_reached() {
    ranges_match::<u32>(10.0);
    ranges_match::<u8>(170.0);
    ranges_match::<f64>(1.0);
}

#[test]
fn a_dense_search_that_fills_its_memory_keeps_what_it_found() {
    let edges: Vec<_> = (0..99_999).map(|node| (node, node + 1, 1_u32)).collect();
    let line = Graph::new(&edges, &[]);
    for limit in (5..25).map(|step| step * 100_000) {
        let reach = Storage::Dense.search(&line).memory_limit(limit).reach();
        assert_eq!(reach.stopped(), Some(StopReason::MemoryLimit));
        assert_eq!(reach.cost_to(&1000), Some(1000));
    }
}

#[test]
fn it_outlives_its_problem() {
    let mut wall = vec![3];
    let steps = |&at: &i32| [at - 1, at + 1].map(|to| (to, 1 + 9 * u32::from(wall.contains(&to))));
    let reach = Search::new(from_fn(0, steps, |_| true)).max_cost(4).reach();
    wall.clear();
    assert_eq!((reach.iter().len(), reach.stopped()), (7, None));
    assert_eq!(reach.path_to(&-2).unwrap().states(), [0, -1, -2]);
}
