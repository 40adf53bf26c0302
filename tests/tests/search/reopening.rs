//! Weighted A* and greedy search expand a state again only when their promise needs it.

use std::time::Duration;

use fastrand::Rng;
use search_core::{Outcome, ScalableCost, Search, StopReason, from_fn};
use search_tests::graph::{Graph, Weight, at_most};
use search_tests::graph_oracle::Truth;

const SIDE: usize = 100;
const CELLS: usize = SIDE * SIDE;

/// A grid with costs from 1 to 9, whose goal is in a corner or behind a wall.
fn rough<C: Weight>(is_walled_in: bool) -> Graph<C> {
    let rng = &mut Rng::with_seed(1);
    let mut edges = Graph::<C>::grid(rng, SIDE, 1).edges;
    edges.iter_mut().for_each(|edge| edge.2 = C::of(1.0 + 8.0 * rng.f64()));
    edges.retain(|edge| !(is_walled_in && edge.1 == CELLS / 2 + SIDE / 2));
    Graph::new(&edges, &[CELLS / 2 + SIDE / 2])
}

fn manhattan<C: Weight>(&cell: &usize) -> C {
    C::of(((cell % SIDE).abs_diff(SIDE / 2) + (cell / SIDE).abs_diff(SIDE / 2)) as f64)
}

fn each_state_is_expanded_once<C: Weight>() {
    let (open, walled) = (rough::<C>(false), rough::<C>(true));
    let least = Truth::of(&open).cost;
    for weight in [1.5, 2.0, 3.3, 5.0, 50.0] {
        let report = Search::new(&walled).weighted_astar(weight, manhattan::<C>);
        assert_eq!(
            (report.outcome, report.stats.expanded),
            (Outcome::Unsolvable, CELLS as u64 - 1)
        );

        let expanded = std::cell::RefCell::new(vec![0; CELLS]);
        let moves = |&at: &usize| {
            expanded.borrow_mut()[at] += 1;
            open.edges.iter().filter(move |edge| edge.0 == at).map(|edge| (edge.1, edge.2))
        };
        let counted = from_fn(0, moves, |at| open.goals.contains(at));
        let report = Search::new(counted).weighted_astar(weight, manhattan::<C>);
        let (path, bound) = (report.path().unwrap(), report.lower_bound.value());
        assert!(bound <= least && path.cost().value() <= weight * bound);
        // The path's own states are asked once more, for their actions.
        path.states().iter().for_each(|&at| expanded.borrow_mut()[at] -= 1);
        assert!(expanded.into_inner().iter().all(|&times| times <= 1), "weight {weight}");
    }
}

#[test]
fn a_consistent_heuristic_needs_no_reopening() {
    each_state_is_expanded_once::<u32>();
    each_state_is_expanded_once::<f64>();
}

const STRIP: (u32, u32) = (3000, 4);

/// A long, narrow grid with costs from 1 to 9, on which a cheaper way to an early cell improves all
/// the later ones. Returns how often the search expands a cell, on average.
fn expansions_on_a_strip<C: ScalableCost>(
    cast: fn(u32) -> C,
    weight: f64,
    is_anytime: bool,
) -> f64 {
    let (len, width) = STRIP;
    let moves = |&(x, y): &(u32, u32)| {
        let beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        let cost = move |(x, y)| cast(Rng::with_seed(u64::from(x * width + y)).u32(1..=9));
        beside.into_iter().filter(move |&(x, y)| x < len && y < width).map(move |to| (to, cost(to)))
    };
    let strip = from_fn((0, 0), moves, |&at| at == (len - 1, width - 1));
    let left = |&(x, y): &(u32, u32)| cast(len - 1 - x + width - 1 - y);
    let least = Search::new(&strip).dijkstra().lower_bound;
    let report = match is_anytime {
        true => Search::new(&strip).anytime_astar(weight, left),
        false => Search::new(&strip).weighted_astar(weight, left),
    };
    let most = if is_anytime { least } else { least.scaled(weight) };
    assert!(report.lower_bound <= least && report.path().unwrap().cost() <= most);
    report.stats.expanded as f64 / f64::from(len * width)
}

#[test]
fn a_long_strip_takes_one_expansion_of_a_state_in_each_round() {
    fn check<C: ScalableCost>(cast: fn(u32) -> C, most_at_a_fraction: f64) {
        for weight in [1.1, 1.2, 1.5, 2.0, 3.0, 10.0_f64] {
            let most = if weight.fract() == 0.0 { 1.0 } else { most_at_a_fraction };
            let times = [false, true].map(|it| expansions_on_a_strip(cast, weight, it));
            assert!(times[0] <= most && times[1] <= 9.0, "{:?} {weight}: {times:?}", cast(1));
        }
    }
    check(|cost| cost, 1.0);
    check(|cost| f64::from(cost) / 10.0, 1.0);
    check(|cost| Duration::from_secs(cost.into()), 1.0);
    check(|cost| (cost, 0_u8), 2.0);
}

#[test]
fn a_cost_limit_takes_one_more_expansion_of_a_state_at_most() {
    let graph = rough::<u32>(true);
    let search = || Search::new(&graph).max_cost(550);
    for report in
        [search().weighted_astar(5.0, manhattan::<u32>), search().greedy(manhattan::<u32>)]
    {
        assert_eq!(report.stop_reason(), Some(StopReason::CostLimit));
        assert!(report.stats.expanded <= 2 * report.stats.stored);
    }
}

#[test]
fn an_inconsistent_heuristic_cannot_break_the_bound() {
    // In each diamond a high estimate hides the cheap way until the dear one has been expanded.
    let diamond = |at| [(at, at + 2, 30_u32), (at, at + 1, 1), (at + 1, at + 2, 1)];
    let edges: Vec<_> = (0..20).step_by(2).flat_map(diamond).chain([(20, 21, 500)]).collect();
    let graph = Graph::new(&edges, &[21]);
    let hiding = |&at: &usize| if at % 2 == 1 && at < 20 { 500 } else { 0 };
    for weight in [1.1, 1.5, 2.0] {
        let report = Search::new(&graph).weighted_astar(weight, hiding);
        assert!(report.lower_bound <= 520);
        assert!(f64::from(report.path().unwrap().cost()) <= weight * f64::from(report.lower_bound));
    }
}

fn keeps_its_bound<C: Weight>(dearest: f64) {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let graph = Graph::<C>::random(rng, 60, dearest);
        let truth = Truth::of(&graph);
        // Distances under lower costs are consistent, and changing a few leaves them admissible.
        let mut relaxed = graph.clone();
        relaxed
            .edges
            .iter_mut()
            .for_each(|it| it.2 = C::of(it.2.value() * (rng.f64() * 1.5).min(1.0)));
        let mut left = Truth::of(&relaxed).to_goal;
        for _ in 0..[0, 0, 1, 5][rng.usize(..4)] {
            let node = rng.usize(..60);
            left[node] = if rng.bool() { 0.0 } else { truth.to_goal[node] };
        }
        for weight in [1.05, 1.25, 1.5, 2.0, 4.5] {
            let search = Search::new(&graph).starts(graph.starts.clone());
            let report =
                search.weighted_astar(weight, |&at| left[at].is_finite().then(|| C::of(left[at])));
            let cost = report.path().map_or(f64::INFINITY, |path| path.cost().value());
            let bound = report.lower_bound.value();
            assert!(at_most(bound, truth.cost), "seed {seed}, weight {weight}");
            assert!(truth.cost.is_infinite() || at_most(cost, weight * bound), "seed {seed}");

            // Each round of anytime A* claims such a bound too.
            let search = Search::new(&graph).starts(graph.starts.clone());
            let report = search
                .max_expansions(rng.u64(..90))
                .anytime_astar(weight, |&at| left[at].is_finite().then(|| C::of(left[at])));
            assert!(
                at_most(report.lower_bound.value(), truth.cost),
                "seed {seed}, weight {weight}"
            );
        }
    }
}

#[test]
fn the_bound_holds_under_heuristics_that_are_nearly_consistent() {
    keeps_its_bound::<u32>(4.0);
    keeps_its_bound::<u32>(30.0);
    keeps_its_bound::<f64>(1.0);
}
