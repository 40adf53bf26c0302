//! IDA*'s larger steps and its transposition table, on spaces too large for trying every path.

use allocation_counter::measure;
use fastrand::Rng;
use search_core::{Outcome, Search, StopReason, from_fn};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::Truth;
use search_tests::graph_oracle::estimates;

/// A random tree whose paths nearly all cost something else.
fn tree<C: Weight>(rng: &mut Rng, nodes: usize, dearest: f64) -> Graph<C> {
    let reach = [2, 30, nodes][rng.usize(..3)];
    let edge = |node: usize| {
        (rng.usize(node.saturating_sub(reach)..node), node, C::of(rng.f64() * dearest))
    };
    let edges: Vec<_> = (1..nodes).map(edge).collect();
    Graph::new(
        &edges,
        &(0..rng.usize(..9)).map(|_| rng.usize(nodes / 2..nodes)).collect::<Vec<_>>(),
    )
}

fn steps_keep_the_answer<C: Weight>(dearest: f64) {
    let mut dearer_first = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let graph = tree::<C>(&mut rng, 2000, dearest);
        let truth = Truth::of(&graph);
        let ahead = if rng.bool() {
            vec![C::of(0.0).into(); 2000]
        } else {
            estimates::<C>(&mut rng, &truth.to_goal)
        };
        let report = Search::new(&graph).ida_star(|&node| ahead[node]);
        assert!(
            same(report.path().map_or(f64::INFINITY, |it| it.cost().value()), truth.cost),
            "seed {seed}"
        );
        assert!(report.is_proved_cheapest() || report.outcome == Outcome::Unsolvable);
        // One node at a time would take two million.
        assert!(report.stats.expanded < 40_000, "seed {seed}: {:?}", report.stats);

        let early = report.stats.expanded - rng.u64(..=report.stats.expanded / 4);
        let stopped = Search::new(&graph).max_expansions(early).ida_star(|&node| ahead[node]);
        assert!(at_most(stopped.lower_bound.value(), truth.cost));
        if let Outcome::Stopped(stop) = stopped.outcome {
            dearer_first +=
                stop.closest().iter().filter(|it| graph.goals.contains(&graph.replay(it))).count();
        }
        for share in [0.99, 1.01].into_iter().filter(|_| truth.cost.is_finite()) {
            let limited = Search::new(&graph)
                .max_cost(C::of(truth.cost * share))
                .ida_star(|&node| ahead[node]);
            assert_eq!(limited.stop_reason(), (share < 1.0).then_some(StopReason::CostLimit));
            assert!(at_most(limited.lower_bound.value(), truth.cost));
        }
    }
    assert!(dearer_first > 5, "{dearer_first}");
}

#[test]
fn larger_steps_save_work_and_keep_the_answer() {
    steps_keep_the_answer::<f64>(1.0);
    steps_keep_the_answer::<u64>(1e9);
}

/// The goal is at the end of a long line, and just past its cost lie countless free paths.
#[test]
fn a_step_that_overshoots_is_given_up() {
    let moves = |&(at, bush): &(u32, u64)| match (at, bush) {
        (0, 0) => vec![((1, 0), 1), ((0, 1), 1001)],
        (_, 0) => vec![((at + 1, 0), 1)],
        _ => vec![((0, bush.wrapping_mul(2) | 1 << 63), 0), ((0, bush.wrapping_mul(2) | 1), 0)],
    };
    let line = from_fn((0, 0), moves, |it| it.0 == 1000);
    let polled = Search::new(&line).on_progress(std::time::Duration::ZERO, |_| ()).ida_star(|_| 0);
    let report = Search::new(&line).max_expansions(200_000).ida_star(|_| 0);
    assert_eq!(report.path().map(|path| path.cost()), Some(1000));
    assert_eq!(polled.stats.expanded, report.stats.expanded);
}

fn tables_keep_the_answer<C: Weight>(dearest: f64) {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let graph = match seed % 2 {
            0 => Graph::<C>::grid(&mut rng, 14, 1),
            _ => Graph::random(&mut rng, 300, dearest),
        };
        let truth = Truth::of(&graph);
        let ahead = estimates::<C>(&mut rng, &truth.to_goal);
        // The smaller table has room for about half of the states.
        for bytes in [20 * graph.nodes(), 1 << 20] {
            let search = Search::new(&graph).starts(graph.starts.clone()).transpositions(bytes);
            let report = search.max_expansions(300_000).ida_star(|&node| ahead[node]);
            match &report.outcome {
                Outcome::Solved(path) => {
                    assert!(
                        graph.goals.contains(&graph.replay(path)) && report.is_proved_cheapest()
                    );
                    assert!(same(path.cost().value(), truth.cost), "seed {seed}");
                }
                Outcome::Unsolvable => assert!(truth.cost.is_infinite(), "seed {seed}"),
                Outcome::Stopped(_) => {
                    assert!(
                        bytes < 1 << 20 && at_most(report.lower_bound.value(), truth.cost),
                        "seed {seed}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_table_of_any_size_keeps_the_answer() {
    tables_keep_the_answer::<u32>(10.0);
    tables_keep_the_answer::<f64>(1.0);
}

#[test]
fn a_table_keeps_to_its_bytes_and_to_the_memory_limit() {
    let steps =
        |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|to| (to, 1));
    let plane = from_fn((0, 0), steps, |&at| at == (20, 20));
    for (bytes, limit) in [(300_000, usize::MAX), (usize::MAX, 400_000)] {
        let seen = measure(|| {
            let report =
                Search::new(&plane).transpositions(bytes).memory_limit(limit).ida_star(|_| 0);
            assert_eq!(report.path().unwrap().cost(), 40);
        });
        assert!(seen.bytes_max < 330_000, "{seen:?}");
    }
    let near = Search::new(&plane).starts([(19, 19)]).transpositions(usize::MAX).ida_star(|_| 0);
    assert!(near.stats.peak_bytes < 100_000);
}

#[test]
fn a_cycle_adds_no_cost_that_could_pass_a_limit() {
    let ring = Graph::new(&[(0, 1, 1_u32), (1, 2, 1), (2, 0, 1)], &[]);
    assert_eq!(Search::new(&ring).max_cost(3).ida_star(|_| 0).outcome, Outcome::Unsolvable);
}
