//! Durations, pairs and triples as costs, against the oracle on the numbers that they stand for.

use std::time::Duration;

use fastrand::Rng;
use search_core::{Checker, Estimate, Fault, ScalableCost, Search, StopReason, from_fn};
use search_tests::algorithm::ALL;
use search_tests::graph::Graph;
use search_tests::graph_oracle::{Truth, simple_path_costs};
use search_tests::recast::Recast;

/// `cast` must keep sums and order, on costs whose digits in base 1000 do not carry.
fn costs_match<C: ScalableCost>(cast: fn(u64) -> C) {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let mut graph = Graph::<u64>::random(rng, 12, 1.0);
        for edge in &mut graph.edges {
            edge.2 = (0..3).fold(0, |cost, _| cost * 1000 + rng.u64(..3) * rng.u64(..2));
        }
        graph.starts.truncate(1);
        let (truth, every) = (Truth::of(&graph), simple_path_costs(&graph));
        let exact = |cost: f64| cost.is_finite().then(|| cast(cost as u64));
        // Exact or zero, which is admissible and seldom consistent.
        let [ahead, behind] = [&truth.to_goal, &truth.from_start].map(|distances| {
            let guess = |&it: &f64| Estimate::from(exact(if rng.bool() { it } else { 0.0 }));
            distances.iter().map(guess).collect::<Vec<_>>()
        });
        let problem = &Recast { graph, cast };
        for algorithm in ALL.into_iter().filter(|it| it.finds_cheapest()) {
            let report =
                algorithm.guided(Search::new(problem), &|&at| ahead[at], &|&at| behind[at]);
            assert_eq!(report.is_proved_cheapest(), truth.cost.is_finite());
            assert_eq!(report.into_path().map(|it| it.cost()), exact(truth.cost), "{algorithm:?}");
        }
        let (reach, table) =
            (Search::new(problem).reach(), Search::new(problem).distances().unwrap());
        for node in 0..12 {
            assert_eq!(reach.cost_to(&node), exact(truth.from_start[node]));
            assert_eq!(table.get(&node), exact(truth.to_goal[node]));
        }
        let paths = Search::new(problem).k_cheapest_paths(5, |&at| ahead[at]).unwrap();
        assert!(paths.iter().map(|it| Some(it.cost())).eq(every.into_iter().take(5).map(exact)));
    }
}

#[test]
fn durations() {
    costs_match(|cost| Duration::from_micros(cost * 700));
    assert_eq!(Duration::new(3, 1).scaled(1.5), Duration::new(4, 500_000_001));
    assert_eq!(Duration::from_secs(9).scaled(f64::MAX), Duration::MAX);
}

#[test]
fn pairs() {
    costs_match(|cost| ((cost / 1000) as u32, (cost % 1000) as f64 / 4.0));
}

#[test]
fn triples() {
    costs_match(|cost| ((cost / 1_000_000) as u16, (cost / 1000 % 1000) as i32, cost % 1000));
}

/// Tenths are inexact, so each tie here is lost if rounding decides it.
#[test]
fn decimals_in_any_part_tie_as_whole_numbers_do() {
    costs_match(|cost| ((cost / 1000) as f64 / 10.0, (cost % 1000) as u32));
    costs_match(|cost| {
        let tenths = |digit: u64| (digit % 1000) as f32 / 10.0;
        ((tenths(cost / 1_000_000), tenths(cost / 1000)), tenths(cost))
    });
}

#[test]
fn totals_that_round_to_one_f64_tie() {
    let graph = Graph::new(&[(0, 1, 1009), (1, 2, 2000), (0, 2, 3001)], &[2]);
    let problem =
        &Recast { graph, cast: |cost| ((cost / 1000) as f64 / 3.0, (cost % 1000) as u32) };
    for algorithm in ALL.into_iter().filter(|it| it.finds_cheapest()) {
        let report = algorithm.blind(Search::new(problem));
        assert_eq!(report.path().unwrap().cost(), (1.0, 1), "{algorithm:?}");
    }
}

#[test]
fn a_whole_float_in_a_tuple_has_no_margin() {
    let graph = Graph::new(&[(0, 1, 1_000_001), (0, 2, 1), (2, 1, 999_999)], &[1]);
    let problem = &Recast { graph, cast: |cost| (cost as f32, 0_u8) };
    for algorithm in ALL.into_iter().filter(|it| it.finds_cheapest()) {
        let report = algorithm.blind(Search::new(problem));
        assert_eq!(report.path().unwrap().cost(), (1e6, 0), "{algorithm:?}");
    }
    let limited = Search::new(problem).max_cost((999_999.0, 0)).dijkstra();
    assert_eq!(limited.stop_reason(), Some(StopReason::CostLimit));
}

#[test]
fn a_rounded_estimate_does_not_hide_the_second_part() {
    // Every way along the diagonal is as long, and the toll depends on the lane.
    let step = std::f64::consts::SQRT_2;
    for len in 2..40 {
        let toll = |at: u32, lane: u32| (at * 7 + lane * 3) % 5;
        let moves =
            |&(at, _): &(u32, u32)| [0, 1].map(|lane| ((at + 1, lane), (step, toll(at, lane))));
        let road = from_fn((0, 0), moves, |&(at, _)| at == len);
        let report = Search::new(&road).astar(|&(at, _)| (step * f64::from(len - at), 0));
        let least: u32 = (0..len).map(|at| toll(at, 0).min(toll(at, 1))).sum();
        assert_eq!(report.path().unwrap().cost().1, least, "{len}");
        assert!(report.is_proved_cheapest());
    }
}

#[test]
fn a_later_part_that_overflows_does_not_let_a_dearer_path_win() {
    let edges = [(0, 1, 200), (1, 2, 200), (2, 3, 0), (0, 3, 1000)];
    let cast = |cost| ((cost / 1000) as u8, (cost % 1000) as u8);
    let problem = &Recast { graph: Graph::new(&edges, &[3]), cast };
    let overflow = Some(StopReason::CostOverflow);
    for algorithm in ALL.into_iter().filter(|it| it.finds_cheapest()) {
        assert_eq!(algorithm.blind(Search::new(problem)).stop_reason(), overflow, "{algorithm:?}");
    }
    let search = || Search::new(problem).max_cost((5, 0));
    assert_eq!([search().reach().stopped(), search().distances().err()], [overflow; 2]);
    assert_eq!(search().all_cheapest_paths(|_| (0, 0)).err(), overflow);
    assert_eq!(search().k_cheapest_paths(1, |_| (0, 0)).err(), overflow);
}

#[test]
fn a_later_part_may_be_infinite_but_not_nan() {
    let line = |last: f64| from_fn(0, move |&at| [(at + 1, (1, last))], |&at| at == 2);
    assert_eq!(
        Search::new(line(f64::INFINITY)).dijkstra().outcome,
        search_core::Outcome::Unsolvable
    );
    let invalid = Some(StopReason::InvalidCost);
    assert_eq!(Search::new(line(f64::NAN)).dijkstra().stop_reason(), invalid);
    assert_eq!(Search::new(line(0.5)).astar(|_| (1, f64::NAN)).stop_reason(), invalid);
    assert!(matches!(Checker::new(line(f64::NAN)).run(), Err(Fault::InvalidCost { .. })));
}

#[test]
fn an_overflow_does_not_make_a_weighted_priority_a_bound() {
    let edges = [(0, 4, 100_000), (0, 1, 10_000), (0, 2, 1000), (2, 1, 1000), (1, 3, 10_200)];
    let edges = [&edges[..], &[(3, 4, 10_000), (3, 5, 100)]].concat();
    let cast = |cost| ((cost / 1000) as u8, (cost % 1000) as u8);
    let problem = Recast { graph: Graph::new(&edges, &[4]), cast };
    let report = Search::new(problem).anytime_astar(5.0, |&at| ([1, 1, 4, 10, 0, 0][at], 0));
    assert_eq!(report.stop_reason(), Some(StopReason::CostOverflow));
    assert!(report.lower_bound <= (22, 200), "{report:?}");
}
