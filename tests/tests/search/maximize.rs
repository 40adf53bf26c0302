//! `maximize`, against a trial of every path.

use std::collections::HashSet;

use fastrand::Rng;
use search_core::algorithms::Maximize;
use search_core::{Estimate, Outcome, Path, Search, StopReason};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::greatest_rewards;

/// Half of the graphs have no cycle, so that a transposition table serves to the end.
fn case<C: Weight>(seed: u64, dearest: f64) -> (Rng, Graph<C>) {
    let mut rng = Rng::with_seed(seed);
    let nodes = rng.usize(1..10);
    let mut graph = Graph::<C>::random(&mut rng, nodes, dearest);
    graph.goals.extend((0..nodes).filter(|_| seed.is_multiple_of(5)));
    let upward = graph
        .edges
        .iter()
        .filter(|it| it.0 != it.1)
        .map(|&(a, b, cost)| (a.min(b), a.max(b), cost));
    (rng, if seed.is_multiple_of(2) { graph.with_edges(upward.collect()) } else { graph })
}

/// Exact bounds, loose ones, the largest cost, and dead ends.
fn bounds<C: Weight>(rng: &mut Rng, rewards: &[Option<f64>]) -> Vec<Estimate<C>> {
    let slack = [0.0, 0.5, 3.0][rng.usize(..3)];
    let bound = |reward: &Option<f64>| match reward {
        _ if rng.u8(..20) == 0 => Estimate::new(C::of(f64::INFINITY)),
        Some(reward) => Estimate::new(C::of(reward * (1.0 + slack * rng.f64()))),
        None if rng.bool() => Estimate::dead_end(),
        None => Estimate::new(C::zero()),
    };
    rewards.iter().map(bound).collect()
}

fn assert_is_a_solution<C: Weight>(graph: &Graph<C>, path: &Path<usize, usize, C>) {
    assert!(graph.goals.contains(&graph.replay(path)));
    assert_eq!(HashSet::<_>::from_iter(path.states()).len(), path.states().len());
}

fn finds_the_greatest<C: Weight>(dearest: f64) {
    let (mut past_goals, mut improved) = (0, 0);
    for seed in 0..4000 {
        let (mut rng, graph) = case::<C>(seed, dearest);
        let rewards = greatest_rewards(&graph);
        let greatest = graph.starts.iter().filter_map(|&start| rewards[start]).reduce(f64::max);
        let (bounds, table) = (bounds::<C>(&mut rng, &rewards), [0, 200, 1 << 16][rng.usize(..3)]);
        let maximize = Maximize::new(|&at: &usize| bounds[at]);
        let search = || Search::new(&graph).starts(graph.starts.clone()).transpositions(table);
        let whole = search().run(maximize);
        match &whole.outcome {
            Outcome::Solved(path) => {
                assert_is_a_solution(&graph, path);
                assert!(same(path.cost().value(), greatest.unwrap()), "seed {seed}");
                assert_eq!(whole.upper_bound, Some(path.cost()));
                past_goals += usize::from(
                    path.states().iter().filter(|it| graph.goals.contains(it)).count() > 1,
                );
            }
            Outcome::Unsolvable => assert_eq!(greatest, None, "seed {seed}"),
            Outcome::Stopped(stop) => {
                assert!(
                    stop.reason() == StopReason::CostOverflow && C::LARGEST < 1e3,
                    "seed {seed}"
                );
                continue;
            }
        }
        // Each slice, and each stop for memory, has a true bound and a path that is no worse than before.
        let mut memory = if rng.bool() { usize::MAX } else { 8000 };
        let (mut running, mut best, mut bound) =
            (search().memory_limit(memory).begin(maximize), None, None);
        while let Err(stop) = running.advance(rng.u64(..3)).into_result() {
            if stop.reason() == StopReason::MemoryLimit {
                memory += 300;
                running.set_memory_limit(memory);
            }
            stop.best().inspect(|path| assert_is_a_solution(&graph, path));
            assert!(stop.best().map(Path::cost) >= best);
            improved += usize::from(best.is_some() && stop.best().map(Path::cost) > best);
            assert!(
                stop.upper_bound().is_none_or(|it| at_most(greatest.unwrap_or(0.0), it.value())),
                "seed {seed}"
            );
            assert!(
                bound
                    .is_none_or(|old: C| at_most(stop.upper_bound().unwrap().value(), old.value()))
            );
            (best, bound) = (stop.best().map(Path::cost), stop.upper_bound());
        }
        let last = running.advance(0).path().map(|path| path.cost().value());
        assert!(last == greatest || same(last.unwrap(), greatest.unwrap()), "seed {seed}");
    }
    assert!(past_goals > 200 && improved > 50, "{past_goals}, {improved}");
}

#[test]
fn it_finds_the_greatest_reward_of_all_paths_that_repeat_no_state() {
    finds_the_greatest::<u32>(10.0);
    finds_the_greatest::<u8>(60.0);
    finds_the_greatest::<f64>(1.0);
}

#[test]
fn the_longest_way_across_a_five_by_five_grid_enters_every_cell() {
    let grid = Graph::<u32>::grid(&mut Rng::with_seed(1), 5, 0);
    let grid = grid.with_edges(grid.edges.iter().map(|&(from, to, _)| (from, to, 1)).collect());
    let report = Search::new(&grid).transpositions(1 << 20).maximize(|_| u32::MAX);
    assert_eq!(report.path().unwrap().cost(), 24);
}

#[test]
fn a_table_spares_the_other_ways_to_a_state() {
    // Each of 40 stages has two moves, so there are 2^40 paths.
    let edges = Vec::from_iter((0..40).flat_map(|at| [(at, at + 1, 1_u32), (at, at + 1, 2)]));
    let graph = Graph::new(&edges, &[40]);
    let report =
        Search::new(&graph).transpositions(1 << 20).max_expansions(1000).maximize(|_| u32::MAX);
    assert_eq!(report.path().unwrap().cost(), 80);
}

#[test]
fn a_bound_of_zero_is_caught() {
    let edges = [(0, 1, 0_u32), (1, 3, 3), (0, 2, 0), (2, 3, 9)];
    // In the second case the start is a goal, so the empty path seems to meet the bound.
    for goals in [&[3][..], &[0, 1, 2, 3]] {
        let report = Search::new(&Graph::new(&edges, goals)).maximize(|_| 0);
        assert_eq!(
            (report.stop_reason(), report.upper_bound),
            (Some(StopReason::BoundTooLow), None)
        );
    }
}

#[test]
fn a_goal_with_nothing_left_to_gain_is_no_dead_end() {
    let graph = Graph::new(&[(0, 1, 3_u32)], &[1]);
    let report = Search::new(&graph).maximize(|&at| (at == 0).then_some(3));
    assert_eq!(report.path().unwrap().cost(), 3);
}

#[test]
fn a_negative_cost_points_to_it() {
    let reason =
        Search::new(&Graph::new(&[(0, 1, -1.0_f64)], &[1])).dijkstra().stop_reason().unwrap();
    assert!(reason == StopReason::InvalidCost && reason.to_string().contains("`maximize`"));
}
