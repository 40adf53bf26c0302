//! Negative estimates, with and without the negative costs that they may foresee.

use fastrand::Rng;
use search_core::{Estimate, Search, StopReason, from_fn};
use search_tests::algorithm::{ALL, Algorithm::*};
use search_tests::graph::{Graph, Weight};
use search_tests::graph_oracle::Truth;

const INVALID: Option<StopReason> = Some(StopReason::InvalidCost);

/// Edges lead only to higher nodes, so the oracle is right about negative ones too.
fn with_rewards<C: Weight>(rng: &mut Rng) -> Graph<C> {
    let edge = |_| {
        let from = rng.usize(..9);
        (from, rng.usize(from + 1..10), C::of(rng.i32(-4..9).into()))
    };
    let edges: Vec<_> = (0..14).map(edge).collect();
    Graph::new(&edges, &[9, rng.usize(..10)])
}

fn rewards_give_the_optimum_or_an_error<C: Weight>() {
    let mut refused = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let graph = with_rewards::<C>(rng);
        let truth = Truth::of(&graph);
        let left = |&at: &usize| {
            let left = truth.to_goal[at];
            Estimate::from(left.is_finite().then(|| C::of(left - (seed % 3) as f64)))
        };
        let takes_no_estimate = [Bfs, BidirectionalBfs, Dfs, Dijkstra, BestFirst];
        for algorithm in ALL.into_iter().filter(|it| !takes_no_estimate.contains(it)) {
            let behind = |&at: &usize| {
                let cost = truth.from_start[at];
                Estimate::from(cost.is_finite().then(|| C::of(cost)))
            };
            let search = match seed % 5 {
                0 => Search::new(&graph).max_cost(C::of(3.0)),
                1 => Search::new(&graph).max_expansions(seed % 3),
                _ => Search::new(&graph),
            };
            let report = algorithm.guided(search, &left, &behind);
            refused += usize::from(report.stop_reason() == INVALID);
            if report.stop_reason() != INVALID && truth.cost.is_finite() {
                assert!(report.lower_bound.value() <= truth.cost, "seed {seed}, {algorithm:?}");
            }
            if let Some(path) =
                report.path().filter(|_| algorithm.finds_cheapest() && seed % 5 != 1)
            {
                assert_eq!(path.cost().value(), truth.cost, "seed {seed}, {algorithm:?}");
            }
        }
        let all = Search::new(&graph).all_cheapest_paths(left).map(|it| it.paths().next());
        let first = Search::new(&graph).k_cheapest_paths(1, left).map(|mut it| it.pop());
        for found in [all, first] {
            match found {
                Ok(path) => {
                    assert_eq!(path.map_or(f64::INFINITY, |it| it.cost().value()), truth.cost)
                }
                Err(reason) => assert_eq!(Some(reason), INVALID),
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn a_reward_that_an_estimate_foresees_is_never_missed() {
    rewards_give_the_optimum_or_an_error::<i32>();
    rewards_give_the_optimum_or_an_error::<f64>();
}

#[test]
fn a_reward_is_found_far_beyond_a_goal() {
    let line = from_fn(0, |&at| [(at + 1, -i64::from(at == 200_000))], |_| true);
    assert_eq!(Search::new(&line).astar(|_| -1).stop_reason(), INVALID);
    assert_eq!(Search::new(&line).parallel_ida_star(2, |_| -1).stop_reason(), INVALID);
    let pairs = from_fn(0, |&at| [(at + 1, (0, -i32::from(at == 5)))], |_| true);
    assert_eq!(Search::new(pairs).branch_and_bound(|_| (0, -1)).stop_reason(), INVALID);
}

#[test]
fn a_cost_limit_does_not_hide_a_reward() {
    let graph = Graph::new(&[(0, 1, 12), (1, 2, -5)], &[2]);
    let (search, left) = (|| Search::new(&graph).max_cost(11), |&at: &usize| [3, -5, 0][at]);
    assert_eq!(search().astar(left).stop_reason(), INVALID);
    assert_eq!(search().all_cheapest_paths(left).err(), INVALID);
    assert_eq!(search().k_cheapest_paths(2, left).err(), INVALID);

    let graph = Graph::new(&[(0, 1, 9), (1, 2, -4)], &[1, 2]);
    let report = Search::new(graph)
        .max_cost(8)
        .bidirectional_astar(|&at| [5, -4, 0][at], |&at| [0, 9, 5][at]);
    assert_eq!(report.stop_reason(), INVALID);
}

#[test]
fn negative_estimates_on_valid_costs_still_prove_the_optimum() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut graph = Graph::<f64>::random(rng, 12, 10.0);
        graph.starts.truncate(1);
        let truth = Truth::of(&graph);
        let less: Vec<f64> =
            (0..12).map(|_| [0.0, 3.0, 1e9, f64::INFINITY][rng.usize(..4)]).collect();
        let left = |&at: &usize| Estimate::new(truth.to_goal[at].min(100.0) - less[at]);
        for algorithm in ALL.into_iter().filter(|it| it.finds_cheapest()) {
            let report = algorithm.guided(Search::new(&graph), &left, &|_| Estimate::new(-1.0));
            assert_eq!(report.path().map_or(f64::INFINITY, |it| it.cost()), truth.cost);
            assert_eq!(report.is_proved_cheapest(), truth.cost.is_finite(), "{seed} {algorithm:?}");
        }
    }
}

#[test]
fn estimates_that_fall_for_ever_leave_the_path_but_no_proof() {
    let line = from_fn(0_i64, |&at| [(at + 1, 1_i64)], |&at| at == 9);
    let report = Search::new(&line).astar(|&at| 8 - 2 * at);
    assert_eq!((report.path().unwrap().cost(), report.is_proved_cheapest()), (9, false));
    assert!(Search::new(&line).k_cheapest_paths(1, |&at| 8 - 2 * at).is_err());
    assert!(Search::new(&line).astar(|_| -50).is_proved_cheapest());
}
