//! Of the states that are equally near a goal, a stopped search shows the cheapest.

use search_core::{Estimate, Outcome, Search};
use search_tests::algorithm::{ALL, Algorithm::*};
use search_tests::graph::Graph;

#[test]
fn the_closest_path_is_the_cheapest_to_a_state_of_least_estimate() {
    // The goal is past the cost limit. Nodes 1 and 3 are as near to it as each other.
    let far = [(1, 4, 900_u32), (3, 4, 900)];
    let mut ways = [(0, 1, 50), (0, 2, 1), (2, 3, 1)];
    for _ in 0..2 {
        ways.reverse();
        let graph = Graph::new(&[&ways[..], &far].concat(), &[4]);
        let left = |&at: &usize| Estimate::new([7, 5, 6, 5, 0][at]);
        let has_no_estimate = [Bfs, BidirectionalBfs, Dfs, Dijkstra, BestFirst, BidirectionalAstar];
        for algorithm in ALL.into_iter().filter(|it| !has_no_estimate.contains(it)) {
            let report = algorithm.guided(Search::new(&graph).max_cost(100), &left, &left);
            let Outcome::Stopped(stop) = report.outcome else { panic!("{algorithm:?}") };
            assert_eq!(stop.closest().unwrap().states(), [0, 2, 3], "{algorithm:?}");
        }
    }
}
