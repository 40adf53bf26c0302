//! Float costs: the truly cheaper way wins, rounding makes ties, and infinity closes a move.

use fastrand::Rng;
use search_core::{Checker, Estimate, Outcome, PathCount, Search, StopReason, from_fn};
use search_tests::algorithm::{Algorithm, every_way};
use search_tests::graph::{Graph, Weight};
use search_tests::recast::Recast;
use search_tests::storage::Storage;

/// One move of `first`, then `count` forks, each a direct move or a detour of two.
fn forks<C: Weight>(first: C, count: usize, [direct, out, back]: [C; 3]) -> Graph<C> {
    let fork = |at| [(at, at + 2, direct), (at, at + 1, out), (at + 1, at + 2, back)];
    let edges = (0..count).flat_map(|index| fork(1 + 2 * index)).chain([(0, 1, first)]);
    Graph::new(&edges.collect::<Vec<_>>(), &[1 + 2 * count])
}

fn every_detour_is_taken<C: Weight>(first: f64, fork: [f64; 3]) {
    const FORKS: usize = 1000;
    let (first, fork) = (C::of(first), fork.map(C::of));
    let graph = forks(first, FORKS, fork);
    let least = C::of(first.value() + FORKS as f64 * (fork[1].value() + fork[2].value()));
    let zero = |_: &usize| Estimate::new(C::zero());
    for storage in Storage::ALL {
        let search = || storage.search(&graph);
        let table = search().distances().unwrap();
        assert_eq!(table.get(&0), Some(least));
        assert_eq!(search().parallel_distances(2).unwrap().get(&0), Some(least));
        // Each detour is found only after the direct move's end has been expanded.
        let misleading = |&at: &usize| {
            Estimate::from(if at % 2 == 0 { table.get(&at) } else { Some(C::zero()) })
        };
        let cheapest = [Algorithm::Dijkstra, Algorithm::BidirectionalAstar, Algorithm::BestFirst];
        let reports = cheapest.map(|algorithm| algorithm.guided(search(), &zero, &zero));
        for report in reports.into_iter().chain([search().astar(misleading)]) {
            assert_eq!((report.path().unwrap().cost(), report.lower_bound), (least, least));
        }
        let all = search().all_cheapest_paths(zero).unwrap();
        assert_eq!((all.cost(), all.count()), (Some(least), PathCount::Exactly(1)));
    }
}

#[test]
fn small_gains_after_a_large_move_add_up() {
    for first in [1e6, 16e6, 1e9] {
        every_detour_is_taken::<f32>(first, [3.0, 1.0, 1.0]);
    }
    for first in [1e13, 1e12 + 0.1, 9e15, 1e18] {
        every_detour_is_taken::<f64>(first, [3.0, 1.0, 1.0]);
    }
    every_detour_is_taken::<f32>(1e6, [0.09, 0.04, 0.04]);
    every_detour_is_taken::<f32>(1000.1, [0.003, 0.001, 0.001]);
    every_detour_is_taken::<f64>(1e-3, [3e-17, 1e-17, 1e-17]);
}

#[test]
fn one_last_digit_decides_where_sums_are_exact() {
    for first in [16e6_f32, 5_000_000.5, 1e6] {
        for edges in [
            [(0, 1, first), (1, 3, 3.0), (1, 2, 1.0), (2, 3, 1.0)],
            [(0, 1, first), (0, 3, first + 3.0), (1, 2, 1.0), (2, 3, 1.0)],
        ] {
            let graph = Graph::new(&edges, &[3]);
            for (algorithm, storage) in every_way() {
                let report = algorithm.blind(storage.search(&graph));
                let is_cheapest = report.path().unwrap().cost() == first + 2.0;
                assert!(report.lower_bound <= first + 2.0, "{algorithm:?}");
                assert!(
                    is_cheapest || !(algorithm.finds_cheapest() || report.is_proved_cheapest())
                );
                let limited = algorithm.blind(storage.search(&graph).max_cost(first + 1.0));
                assert_eq!(limited.stop_reason(), Some(StopReason::CostLimit), "{algorithm:?}");
            }
        }
    }
}

fn tenths_tie<C: Weight>(first: f64) {
    let graph = forks(C::of(first), 100, [0.3, 0.1, 0.2].map(C::of));
    let all = Search::new(&graph).all_cheapest_paths(|_| C::zero()).unwrap();
    assert_eq!(all.count(), PathCount::Exactly(1 << 100));
    let left = |&at: &usize| C::of((201 - at.max(1)) as f64 * 0.15 - (1 - at % 2) as f64 * 0.05);
    let deepening = Search::new(&graph).starts([1]).max_expansions(2000).ida_star(left);
    assert!(deepening.is_proved_cheapest());
}

#[test]
fn ways_that_differ_by_rounding_tie() {
    for first in [0.0, 0.7, 1e6, 1000.1] {
        tenths_tie::<f32>(first);
        tenths_tie::<f64>(first);
    }
    let line = Graph::new(&[(0, 1, 0.1), (1, 2, 0.2)], &[2]);
    for (algorithm, storage) in every_way() {
        assert!(algorithm.blind(storage.search(&line).max_cost(0.3)).path().is_some());
    }
}

fn each_cell_is_expanded_once<C: Weight>(unit: f64, diagonal: f64) {
    const SIDE: i32 = 150;
    let moves = |&(x, y): &(i32, i32)| {
        let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1), (3, 0)];
        let cost =
            |dx: i32, dy: i32| if dx * dy == 0 { f64::from((dx + dy).abs()) } else { diagonal };
        let ends = steps.map(|(dx, dy)| ((x + dx, y + dy), C::of(unit * cost(dx, dy))));
        ends.into_iter().filter(|((x, y), _)| (0..SIDE).contains(x) && (0..SIDE).contains(y))
    };
    let octile = |&(x, y): &(i32, i32)| {
        let (across, down) = (f64::from(SIDE - x), f64::from(SIDE - y));
        C::of(unit * (across.max(down) + across.min(down) * (diagonal - 1.0)))
    };
    let search = || Search::new(from_fn((0, 40), moves, |_| false));
    for stats in [search().astar(octile).stats, search().dijkstra().stats] {
        assert_eq!((stats.expanded, stats.stored), (22_500, 22_500), "{unit} {diagonal}");
    }
}

#[test]
fn ties_reopen_nothing() {
    for (unit, diagonal) in [(1.0, 2_f64.sqrt()), (0.1, 2_f64.sqrt()), (0.1, 1.4), (0.7, 1.5)] {
        each_cell_is_expanded_once::<f32>(unit, diagonal);
        each_cell_is_expanded_once::<f64>(unit, diagonal);
    }
}

#[test]
fn astar_dives_across_a_plateau_of_ties() {
    let root = 2_f64.sqrt();
    let moves =
        |&(x, y): &(u32, u32)| [((x + 1, y), 1.0), ((x, y + 1), 1.0), ((x + 1, y + 1), root)];
    let octile = |&(x, y): &(u32, u32)| {
        let (across, down) = (f64::from(x.abs_diff(300)), f64::from(y.abs_diff(120)));
        across.max(down) + across.min(down) * (root - 1.0)
    };
    let report = Search::new(from_fn((0, 0), moves, |&at| at == (300, 120))).astar(octile);
    // The cheapest paths cover 180 times 120 cells.
    assert!(report.is_proved_cheapest() && report.stats.expanded < 2000, "{:?}", report.stats);
}

#[test]
fn moves_too_small_to_show_in_a_total_reopen_nothing() {
    for (first, unit) in [(1e10, 1.0), (1000.1, 2_f32.powi(-26)), (1000.1, 1e-8)] {
        let mut edges = Graph::<f32>::grid(&mut Rng::with_seed(1), 60, 1).edges;
        edges.iter_mut().for_each(|edge| edge.2 *= unit);
        edges.push((3600, 0, first));
        let report = Search::new(&Graph::new(&edges, &[])).starts([3600]).dijkstra();
        assert_eq!(report.stats.expanded, 3601, "{first} {unit}");
    }
    let fork = Graph::new(&[(0, 1, 1000.1_f32), (1, 2, 1e-6), (2, 3, 1e-6), (1, 3, 3e-6)], &[3]);
    assert_eq!(Search::new(&fork).dijkstra().path().unwrap().actions(), [0, 1, 2]);
}

#[test]
fn large_costs_that_were_rounded_tie_too() {
    let line = [(0, 1, 100_000.1_f32), (1, 2, 0.2)];
    assert!(Search::new(&Graph::new(&line, &[2])).max_cost(100_000.3).dijkstra().path().is_some());
    let fork = Graph::new(&[line[0], line[1], (0, 2, 100_000.3)], &[2]);
    let all = Search::new(&fork).all_cheapest_paths(|_| 0.0).unwrap();
    assert_eq!(all.count(), PathCount::Exactly(2));
}

#[test]
fn ties_make_no_cycle_of_moves_that_cost_something() {
    let far = 1e12 + 0.1;
    let edges = [(0, 1, far), (0, 2, far), (1, 2, 1.0), (2, 1, 1.0), (1, 3, 1.0), (2, 3, 1.0)];
    let all = Search::new(&Graph::new(&edges, &[3])).all_cheapest_paths(|_| 0.0).unwrap();
    assert_eq!(all.count(), PathCount::Exactly(2));
}

fn ida_star_crosses_a_grid<C: Weight>(side: usize, unit: f64) {
    let step = C::of(unit);
    let table: Vec<C> =
        std::iter::successors(Some(C::zero()), |sum| sum.checked_add(step)).take(999).collect();
    let moves = |&(x, y): &(usize, usize)| {
        let ends = [x.checked_sub(1).map(|x| (x, y)), y.checked_sub(1).map(|y| (x, y))];
        ends.into_iter().flatten().map(move |end| (end, step))
    };
    let search = Search::new(from_fn((side, side), moves, |&at| at == (0, 0)));
    let report = search.max_expansions(50_000).ida_star(|&(x, y)| table[x + y]);
    assert!(report.is_proved_cheapest(), "{side} {unit}: {:?}", report.stats);
}

#[test]
fn ida_star_forgives_a_heuristic_that_was_added_up_plainly() {
    for unit in [0.1, 0.3, 0.7, 2_f64.sqrt()] {
        [20, 50, 400].into_iter().for_each(|side| ida_star_crosses_a_grid::<f64>(side, unit));
        [20, 50].into_iter().for_each(|side| ida_star_crosses_a_grid::<f32>(side, unit));
    }
}

#[test]
fn a_long_breadth_first_search_proves_a_true_bound() {
    let line = from_fn(0, |&at| [(at + 1, 0.1_f32)], |&at| at == 100_000);
    let report = Search::new(line).max_cost(10_000.0).bfs();
    assert!(report.path().unwrap().cost() == 10_000.0 && report.lower_bound <= 10_000.0);
}

/// Every cost in the property test is a whole number of these, so `i128` adds them exactly.
const UNIT: f64 = 1.0 / (1_u64 << 62) as f64;

fn units<C: Weight>(cost: C) -> i128 {
    assert_eq!((cost.value() / UNIT).fract(), 0.0);
    (cost.value() / UNIT) as i128
}

/// Each node's least cost to a goal by Bellman-Ford, and its number of cheapest paths.
fn exactly<C: Weight>(graph: &Graph<C>) -> Vec<Option<(i128, u128)>> {
    let mut best = vec![None; graph.nodes()];
    loop {
        let from = |node| {
            let edges = graph.edges.iter().filter(|edge| edge.0 == node);
            let ways = edges.filter_map(|&(_, to, cost)| {
                best[to].map(|(rest, count)| (units(cost) + rest, count))
            });
            let ways: Vec<(i128, u128)> = ways.collect();
            let least = ways.iter().map(|way| way.0).min()?;
            Some((least, ways.iter().filter(|way| way.0 == least).map(|way| way.1).sum()))
        };
        let next: Vec<_> = (0..graph.nodes())
            .map(|node| if graph.goals.contains(&node) { Some((0, 1)) } else { from(node) })
            .collect();
        if next == best {
            return best;
        }
        best = next;
    }
}

/// `is_exact` says that no cost is doubtful, so that only equal ways tie.
fn agree_exactly<C: Weight>(is_exact: bool, nearest: fn(i128) -> C, draw: fn(&mut Rng) -> f64) {
    let nearest = |units: i128| C::of(nearest(units).value() * UNIT);
    let mut solved = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let nodes = if seed % 8 == 0 { 120 } else { 10 };
        let mut graph = Graph::<C>::random(rng, nodes, 1.0);
        graph.edges.iter_mut().for_each(|edge| edge.2 = C::of(draw(rng)));
        let truth = exactly(&graph);
        let least = |node: usize| truth[node].map(|(least, _)| nearest(least));
        let search = || Storage::nth(seed).search(&graph);
        let table = search().distances().unwrap();
        assert!((0..nodes).all(|node| table.get(&node) == least(node)), "seed {seed}");

        let start = graph.starts[0];
        let shares: Vec<f64> = (0..nodes).map(|_| [0.0, 0.5, 0.99][rng.usize(..3)]).collect();
        let heuristic = |&at: &usize| least(at).map(|it| C::of(it.value() * shares[at])).into();
        // IDA* tries every path, and makes a pass for each total that a small move can give.
        for (algorithm, _) in
            every_way().step_by(3).filter(|way| !way.0.tries_every_path() || nodes < 15)
        {
            let report = algorithm
                .guided(search().max_expansions(1 << 20), &heuristic, &|_| C::zero().into());
            let Some(least) = least(start) else {
                assert!(report.path().is_none());
                continue;
            };
            let Some(path) = report.path() else {
                assert!(matches!(algorithm, Algorithm::Beam(2)), "seed {seed}: {algorithm:?}");
                continue;
            };
            let cost = path.actions().iter().map(|&edge| units(graph.edges[edge].2)).sum();
            assert_eq!(path.cost(), nearest(cost), "seed {seed}: {algorithm:?}");
            let is_sharp = is_exact || algorithm == Algorithm::Dijkstra;
            let slack = if is_sharp { 0.0 } else { 1e-6_f64.powi(size_of::<C>() as i32 / 4) };
            let most = least.value() * (1.0 + slack);
            assert!(report.lower_bound.value() <= most, "seed {seed}: {algorithm:?}");
            assert!(report.is_proved_cheapest() || !algorithm.finds_cheapest());
            solved += 1;
        }
        if is_exact {
            let count = search().all_cheapest_paths(heuristic).unwrap().count();
            assert_eq!(count, PathCount::Exactly(truth[start].map_or(0, |it| it.1)), "seed {seed}");
        }
    }
    assert!(solved > 1500, "{solved}");
}

#[test]
fn costs_of_mixed_sizes_agree_with_exact_arithmetic() {
    fn short<const MOST: i32>(rng: &mut Rng) -> f64 {
        f64::from(rng.u8(1..4)) * 2_f64.powi([-2, 0, 0, MOST / 2, MOST][rng.usize(..5)])
    }
    fn any<const MOST: i32>(rng: &mut Rng) -> f64 {
        (1.0 + rng.f64()) * 2_f64.powi([-8, -3, 0, MOST / 2, MOST][rng.usize(..5)])
    }
    agree_exactly(true, |units| units as f32, short::<19>);
    agree_exactly(true, |units| units as f32, short::<27>);
    agree_exactly(true, |units| units as f64, short::<48>);
    agree_exactly(true, |units| units as f64, short::<56>);
    agree_exactly(false, |units| units as f32, any::<14>);
    agree_exactly(false, |units| units as f64, any::<38>);
}

#[test]
fn a_move_of_infinite_cost_is_no_move() {
    let closed = f64::INFINITY;
    let round = Graph::new(&[(0, 2, closed), (0, 1, closed), (0, 1, 1.0), (1, 2, 1.0)], &[2]);
    let cut = Graph::new(&[(0, 1, 1.0), (1, 2, closed)], &[2]);
    for (algorithm, storage) in every_way() {
        assert_eq!(algorithm.blind(storage.search(&round)).path().unwrap().actions(), [2, 3]);
        assert_eq!(algorithm.blind(storage.search(&cut)).outcome, Outcome::Unsolvable);
    }
    assert_eq!(Search::new(&cut).parallel_bfs(2).outcome, Outcome::Unsolvable);
    assert_eq!(Search::new(&cut).explore(|_, _| {}).layers, [1, 1]);
    assert_eq!(Search::new(&cut).distances().unwrap().get(&0), None);
    assert_eq!(Search::new(&cut).parallel_distances(2).unwrap().get(&1), None);
    assert_eq!(Search::new(&round).state_graph(None).unwrap().edge_count(), 2);
    let count = |graph| Search::new(graph).all_cheapest_paths(|_| 0.0).unwrap().count();
    assert_eq!([&round, &cut].map(count), [1, 0].map(PathCount::Exactly));
    assert_eq!(Checker::new(&cut).reversible().run().unwrap().states, 3);
    let negative = Graph::new(&[(0, 1, -closed)], &[1]);
    assert_eq!(Search::new(&negative).bfs().stop_reason(), Some(StopReason::InvalidCost));
}

#[test]
fn a_long_path_of_floats_in_a_tuple_keeps_its_true_cost() {
    const MOVES: usize = 1_000_000;
    // The dearer of two parallel moves is dearer by less than the total's last digit.
    let steps = (0..MOVES).flat_map(|at| [(at, at + 1, 1010), (at, at + 1, 1001)]);
    let graph = Graph::new(&steps.chain([(0, MOVES, 2000)]).collect::<Vec<_>>(), &[MOVES]);
    let cast = |cost| match cost {
        1010 => (0.101_f32, 0_u32),
        1001 => (0.1, 1),
        _ => (100_500.0, 0),
    };
    let (problem, least) = (&Recast { graph, cast }, Some((100_000.0, 1_000_000)));
    let search = || Search::new(problem);
    assert_eq!(search().dijkstra().into_path().map(|it| it.cost()), least);
    assert_eq!(search().reach().cost_to(&MOVES), least);
    assert_eq!(search().distances().unwrap().get(&0), least);
}
