//! The searches that find better and better paths: anytime A*, and branch and bound.

use std::cell::Cell;
use std::time::Duration;

use fastrand::Rng;
use search_core::algorithms::AnytimeAstar;
use search_core::{Outcome, Search, StopReason, from_fn};
use search_tests::algorithm::Algorithm;
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::Truth;
use search_tests::graph_oracle::estimates;

/// Runs in short slices. Returns how many times a path to a goal gave way to a better one.
fn watch<C: Weight>(rng: &mut Rng, graph: &Graph<C>, algorithm: Algorithm) -> usize {
    let truth = Truth::of(graph);
    let heuristic = estimates::<C>(rng, &truth.to_goal);
    let (mut costs, mut bound) = (Vec::<C>::new(), C::of(0.0));
    let (before, reported) = (Cell::new(None), Cell::new(None));
    let search =
        Search::new(graph).starts(graph.starts.clone()).on_progress(Duration::ZERO, |progress| {
            assert!(at_most(progress.lower_bound.value(), truth.cost));
            assert!(
                before
                    .get()
                    .is_none_or(|before| progress.best_cost.is_some_and(|now| now <= before))
            );
            reported.set(progress.best_cost);
        });
    let estimate = &|&at: &usize| heuristic[at];
    let mut running = algorithm.begin(search, estimate, estimate);
    loop {
        before.set(costs.last().copied());
        let report = running.advance(rng.u64(..2 + graph.nodes() as u64 / 20));
        assert!(at_most(bound.value(), report.lower_bound.value()));
        assert!(at_most(report.lower_bound.value(), truth.cost));
        bound = report.lower_bound;
        let best = match &report.outcome {
            Outcome::Stopped(stop) => stop.closest(),
            _ => report.path(),
        };
        let best =
            best.filter(|path| graph.goals.contains(&graph.replay(path))).map(|it| it.cost());
        for earlier in [before.get(), reported.get()].into_iter().flatten() {
            assert!(best.is_some_and(|best| best <= earlier), "the best path is kept");
        }
        costs.extend(best);
        if report.stop_reason() != Some(StopReason::ExpansionLimit) {
            assert!(same(best.map_or(f64::INFINITY, C::value), truth.cost), "{graph:?}");
            assert_eq!(report.is_proved_cheapest(), truth.cost.is_finite());
            costs.dedup();
            return costs.len().saturating_sub(1);
        }
    }
}

fn improvements<C: Weight>(algorithm: Algorithm, seeds: u64, nodes: usize, dearest: f64) -> usize {
    let case = |seed| {
        let rng = &mut Rng::with_seed(seed);
        let graph = Graph::<C>::random(rng, nodes, dearest);
        watch(rng, &graph, algorithm)
    };
    (0..seeds).map(case).sum()
}

#[test]
fn paths_only_get_better_and_the_last_is_proved_cheapest() {
    for algorithm in [Algorithm::Anytime(1.5), Algorithm::Anytime(f64::INFINITY)] {
        assert!(improvements::<u32>(algorithm, 600, 80, 100.0) > 10);
        assert!(improvements::<f64>(algorithm, 600, 80, 1.0) > 10);
        let on_grid = |seed| {
            let rng = &mut Rng::with_seed(seed);
            let grid = Graph::<u32>::grid(rng, 80, seed as u32 % 2);
            watch(rng, &grid, algorithm)
        };
        assert!((0..30).map(on_grid).sum::<usize>() > 3);
    }
    assert!(improvements::<u32>(Algorithm::BranchAndBound, 1000, 14, 10.0) > 30);
    assert!(improvements::<f64>(Algorithm::BranchAndBound, 1000, 14, 1.0) > 30);
}

#[test]
fn anytime_astar_has_a_path_long_before_astar_and_ends_not_long_after() {
    let grid = Graph::<u32>::grid(&mut Rng::with_seed(1), 200, 2);
    let left = |&at: &usize| 2 * (398 - at / 200 - at % 200) as u32;
    let work = Search::new(&grid).astar(left).stats.expanded;
    let early = Search::new(&grid).max_expansions(work / 20).anytime_astar(3.0, left);
    let Outcome::Stopped(stop) = early.outcome else { panic!("it is too soon for a proof") };
    assert!(grid.goals.contains(&grid.replay(stop.closest().unwrap())));
    assert!(stop.closest().unwrap().cost() <= 3 * stop.lower_bound());
    assert!(Search::new(&grid).anytime_astar(3.0, left).stats.expanded < 4 * work);
}

#[test]
fn a_bad_weight_makes_it_astar() {
    let grid = Graph::<u32>::grid(&mut Rng::with_seed(1), 20, 1);
    let left = |&at: &usize| (19 - at % 20) as u32;
    for weight in [1.0, 0.5, 0.0, -3.0, f64::NEG_INFINITY, f64::NAN] {
        let report = Search::new(&grid).anytime_astar(weight, left);
        assert_eq!(report.outcome, Search::new(&grid).astar(left).outcome);
    }
}

#[test]
fn a_pause_gives_the_best_path_however_long_it_is() {
    // The first move has a cheaper twin that starts a second corridor, which the estimates hide.
    let step = |&(at, side): &(u32, bool)| {
        [((at + 1, side), 2 - u32::from(side))]
            .into_iter()
            .chain((at == 0).then_some(((1, true), 1)))
    };
    let corridors = from_fn((0, false), step, |&(at, _)| at == 10_000);
    let left = |&(at, side): &(u32, bool)| if side { 10_000 - at } else { 0 };
    let mut running = Search::new(&corridors).begin(AnytimeAstar::new(9.0, left));
    for expansions in [10_010, 5] {
        let Outcome::Stopped(stop) = running.advance(expansions).outcome else { panic!() };
        assert_eq!(stop.closest().unwrap().cost(), 20_000);
    }
}

#[test]
fn branch_and_bound_tours_in_little_memory_and_keeps_its_best_when_that_runs_out() {
    let toll = |a: u32, b: u32| 1 + (a * 7 + b * 13 + a * b) % 20;
    let visit = |&(at, seen): &(u32, u32)| {
        (0..9)
            .filter(move |to| seen >> to & 1 == 0)
            .map(move |to| ((to, seen | 1 << to), toll(at, to)))
    };
    let tour = from_fn((0, 1), visit, |&(_, seen)| seen == 511);
    let report = Search::new(&tour).branch_and_bound(|_| 0);
    assert_eq!(report.path().unwrap().cost(), Search::new(&tour).dijkstra().path().unwrap().cost());
    assert!(report.stats.stored < 50, "{:?}", report.stats);

    // A free move that ends in a dear goal, and then an endless corridor that stays cheaper.
    let step = |&at: &u64| match at {
        0 => vec![(1, 0_u32), (3, 1)],
        1 => vec![(2, 5)],
        _ => vec![(at + 1, 0)],
    };
    let search = Search::new(from_fn(0, step, |&at| at == 2)).memory_limit(100_000);
    let Outcome::Stopped(stop) = search.branch_and_bound(|_| 0).outcome else { panic!() };
    assert_eq!((stop.reason(), stop.lower_bound()), (StopReason::MemoryLimit, 1));
    assert_eq!(stop.closest().unwrap().states(), [0, 1, 2]);
}
