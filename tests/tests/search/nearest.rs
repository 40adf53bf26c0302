//! What a report gives besides a path: `nearest`, `best` and `into_result`.

use search_core::{Estimate, Outcome, StopReason};
use search_tests::algorithm::{ALL, Algorithm::*};
use search_tests::graph_oracle::{Truth, estimates};

use crate::whole_space::cases;

#[test]
fn the_nearest_path_is_the_cheapest_to_a_state_of_least_estimate() {
    let mut walled_off = 0;
    for (mut rng, graph, storage) in cases::<u32>(12, 10.0).step_by(3) {
        let truth = Truth::of(&graph);
        if truth.cost.is_finite() {
            continue;
        }
        let left = Vec::from_iter((0..graph.nodes()).map(|_| rng.u32(..6)));
        let reached = (0..graph.nodes()).filter(|&node| truth.from_start[node].is_finite());
        let expected =
            reached.map(|node| (left[node], truth.from_start[node] as u32)).min().unwrap();
        let has_no_estimate = [Bfs, BidirectionalBfs, Dfs, Dijkstra, BestFirst, Beam(2)];
        for algorithm in ALL.into_iter().filter(|it| !has_no_estimate.contains(it)) {
            let search = storage.search(&graph).starts(graph.starts.clone());
            let report =
                algorithm.guided(search, &|&at| Estimate::new(left[at]), &|_| Estimate::new(0));
            assert_eq!(report.outcome, Outcome::Unsolvable);
            // Its backward side may run out before the forward one has seen everything.
            let Some(path) = report.nearest() else {
                assert_eq!(algorithm, BidirectionalAstar);
                continue;
            };
            assert_eq!(left[graph.replay(path)], expected.0, "{algorithm:?} {graph:?}");
            let is_exact = algorithm.finds_cheapest() && !matches!(algorithm, Anytime(_));
            assert!(!is_exact || path.cost() == expected.1, "{algorithm:?} {graph:?}");
            walled_off += usize::from(path.cost() > 0);
        }
    }
    assert!(walled_off > 1000, "{walled_off}");
}

#[test]
fn a_stop_is_an_error_and_its_best_path_is_whole() {
    let (mut whole, mut pieces, mut too_dear) = (0, 0, 0);
    for (mut rng, graph, storage) in cases::<u32>(12, 10.0).step_by(3) {
        let truth = Truth::of(&graph);
        let (left, max_cost) = (estimates::<u32>(&mut rng, &truth.to_goal), rng.u32(..60));
        for algorithm in ALL {
            let search = storage.search(&graph).starts(graph.starts.clone());
            let search = search.max_cost(max_cost).max_expansions(rng.u64(..6));
            let report = algorithm.guided(search, &|&at| left[at], &|_| Estimate::new(0));
            match report.clone().into_result() {
                Ok(Some(path)) => assert_eq!([report.path(), report.nearest()], [Some(&path); 2]),
                Ok(None) => assert!(truth.cost.is_infinite()),
                Err(stop) => {
                    assert_eq!(
                        (Some(stop.reason()), stop.closest()),
                        (report.stop_reason(), report.nearest())
                    );
                    let at_goal =
                        stop.closest().filter(|path| graph.goals.contains(&graph.replay(path)));
                    assert_eq!(stop.best(), at_goal.filter(|path| path.cost() <= max_cost));
                    whole += usize::from(stop.best().is_some());
                    pieces += usize::from(stop.closest().is_some() && at_goal.is_none());
                    too_dear +=
                        usize::from(stop.reason() == StopReason::CostLimit && at_goal.is_some());
                }
            }
        }
    }
    assert!(whole > 50 && pieces > 50 && too_dear > 5, "{whole}, {pieces}, {too_dear}");
}
