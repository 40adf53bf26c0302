//! The replanner, against the oracle's search from scratch after every change.

use fastrand::Rng;
use search_core::{Estimate, Outcome, Ranked, Reversible, Search, SearchProblem, StopReason};
use search_tests::graph::{Graph, Weight, at_most, same};
use search_tests::graph_oracle::{Truth, estimates};
use search_tests::storage::stored;

/// Each edge of `open` is at its cost there, at a higher one, or gone. So distances in `open` never overestimate.
fn keeps_up_with_changes<C: Weight>(dearest: f64) {
    let (mut solved, mut cut_off, mut stops) = (0, 0, 0);
    for seed in 0..1200 {
        let mut rng = Rng::with_seed(seed);
        let nodes = if seed % 10 == 0 { 40 } else { rng.usize(1..13) };
        let mut open = Graph::<C>::random(&mut rng, nodes, dearest);
        // These estimates are not consistent, and do not obey the triangle inequality.
        let apart = Vec::from_iter((0..nodes).map(|from| {
            open.starts = vec![from];
            estimates::<C>(&mut rng, &Truth::of(&open).from_start)
        }));
        let mut edges = Vec::from_iter(open.edges.iter().copied().map(Some));
        let mut search = stored(open.clone(), seed % 2 == 0);
        let max_cost = (seed % 7 == 0).then(|| C::of(dearest * 1.5));
        if let Some(cost) = max_cost {
            search = search.max_cost(cost);
        }
        let slice = if seed % 3 == 0 { rng.u64(1..5) } else { u64::MAX };
        let mut planner =
            search.max_expansions(slice).replanner(|&from, &to| -> Estimate<C> { apart[from][to] });
        let mut at = rng.usize(..nodes);
        for _ in 0..30 {
            let mut now = planner.problem().clone();
            now.starts = vec![at];
            let least = Truth::of(&now).cost;
            let mut report = planner.path_from(&at);
            // Now and then a change comes in the middle of a repair.
            while report.stop_reason() == Some(StopReason::ExpansionLimit) && rng.u8(..30) > 0 {
                assert!(
                    report.stats.expanded <= slice && at_most(report.lower_bound.value(), least),
                    "seed {seed}"
                );
                (report, stops) = (planner.path_from(&at), stops + 1);
            }
            let mut aimed_at = None;
            match &report.outcome {
                Outcome::Solved(path) => {
                    assert!(
                        now.goals.contains(&now.replay(path)) && report.is_proved_cheapest(),
                        "seed {seed}"
                    );
                    assert!(same(path.cost().value(), least), "seed {seed}");
                    assert!(max_cost.is_none_or(|max| at_most(least, max.value())));
                    at = path.states()[rng.usize(..path.states().len().min(3))];
                    (aimed_at, solved) =
                        (rng.choice(path.actions()).map(|&it| now.edges[it]), solved + 1);
                }
                Outcome::Unsolvable => {
                    assert!(least.is_infinite(), "seed {seed}");
                    cut_off += 1;
                }
                Outcome::Stopped(stop) => {
                    assert!(at_most(stop.lower_bound().value(), least), "seed {seed}");
                    match stop.reason() {
                        StopReason::ExpansionLimit => {}
                        StopReason::CostLimit => {
                            assert!(least > max_cost.unwrap().value(), "seed {seed}")
                        }
                        StopReason::CostOverflow => assert!(
                            least > max_cost.map_or(C::LARGEST, C::value) && C::LARGEST < 1e3,
                            "seed {seed}"
                        ),
                        reason => panic!("{reason:?} for seed {seed}"),
                    }
                }
            }
            if rng.u8(..6) == 0 {
                at = rng.usize(..nodes);
            }
            let mut touched = Vec::new();
            for _ in 0..rng.usize(..4) {
                let on_path =
                    aimed_at.take().and_then(|aim| edges.iter().position(|&it| it == Some(aim)));
                let index = on_path.unwrap_or_else(|| rng.usize(..edges.len()));
                let (from, to, cost) = open.edges[index];
                let dearer = C::of(cost.value() + dearest * f64::from(rng.u8(..10)) / 10.0);
                edges[index] = [None, Some(cost), Some(cost), Some(dearer)][rng.usize(..4)]
                    .map(|it| (from, to, it));
                // Either end of the move will do.
                touched.push(if rng.bool() { from } else { to });
            }
            let goals = if rng.u8(..10) == 0 { vec![rng.usize(..nodes)] } else { now.goals };
            planner.change(touched, |graph| {
                *graph = graph.with_edges(edges.iter().flatten().copied().collect());
                graph.goals = goals;
            });
        }
    }
    assert!(solved > 5000 && cut_off > 5000 && stops > 5000, "{solved}, {cut_off}, {stops}");
}

#[test]
fn every_path_is_cheapest_after_every_change() {
    keeps_up_with_changes::<u32>(10.0);
    keeps_up_with_changes::<u8>(100.0);
    keeps_up_with_changes::<f64>(1.0);
}

/// A grid as people write one: a wall lists its open neighbours as predecessors, though no move leads into it.
#[derive(Clone)]
struct Grid {
    side: usize,
    is_open: Vec<bool>,
    goal: usize,
}

impl Grid {
    fn open(side: usize) -> Self {
        Self { side, is_open: vec![true; side * side], goal: side * side - 1 }
    }

    fn beside(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (side, [x, y]) = (self.side, [cell % self.side, cell / self.side]);
        let cells = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        cells
            .into_iter()
            .filter(move |&(x, y)| x < side && y < side)
            .map(move |(x, y)| y * side + x)
    }
}

impl SearchProblem for Grid {
    type State = usize;
    type Action = ();
    type Cost = usize;

    fn start(&self) -> usize {
        0
    }
    fn is_goal(&self, &cell: &usize) -> bool {
        cell == self.goal
    }
    fn successors(&self, &cell: &usize, mut emit: impl FnMut((), usize, usize)) {
        self.beside(cell).filter(|&next| self.is_open[next]).for_each(|next| emit((), next, 1));
    }
}

impl Reversible for Grid {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        [self.goal]
    }
    fn predecessors(&self, cell: &usize, mut emit: impl FnMut(usize, usize)) {
        self.successors(cell, |(), before, cost| emit(before, cost));
    }
}

impl Ranked for Grid {
    fn rank_count(&self) -> usize {
        self.is_open.len()
    }
    fn rank(&self, &cell: &usize) -> usize {
        cell
    }
}

fn manhattan(side: usize, weight: usize) -> impl Fn(&usize, &usize) -> usize {
    move |a, b| weight * ((a % side).abs_diff(b % side) + (a / side).abs_diff(b / side))
}

#[test]
fn walls_may_fall_anywhere_on_a_grid_whose_predecessors_are_its_successors() {
    for seed in 0..400 {
        let (mut rng, side) = (Rng::with_seed(seed), 7);
        // An estimate that is too high gives dearer paths, but they must still be paths.
        let weight = if seed % 4 == 0 { 3 } else { 1 };
        let (mut planner, mut at) =
            (Search::new(Grid::open(side)).replanner(manhattan(side, weight)), 0);
        for _ in 0..80 {
            let expected = Search::new(planner.problem()).starts([at]).bfs().into_path();
            let path = planner.path_from(&at).into_result().unwrap();
            let [cost, least] = [&path, &expected].map(|it| it.as_ref().map(|path| path.cost()));
            assert!(
                cost == least || (weight > 1 && least.is_some() && cost > least),
                "seed {seed}"
            );
            at = path
                .and_then(|it| it.states().get(1).copied())
                .unwrap_or_else(|| rng.usize(..side * side));
            let cell = if rng.u8(..10) == 0 { at } else { rng.usize(..side * side) };
            let is_open = rng.u8(..3) > 0;
            // Naming the cell will do, and so will naming those whose moves change.
            let touched =
                if rng.bool() { vec![cell] } else { planner.problem().beside(cell).collect() };
            planner.change(touched, |grid| grid.is_open[cell] = is_open);
        }
    }
}

#[test]
fn work_is_small_on_open_ground_and_after_a_wall_nearby() {
    let side = 300;
    let mut planner = Search::new(Grid::open(side)).replanner(manhattan(side, 1));
    assert!(planner.path_from(&0).stats.expanded < 3 * side as u64);
    // A long wall forces a wide search.
    let wall = Vec::from_iter((1..side).map(|x| side * (side - 9) + x));
    planner.change(wall.clone(), |grid| wall.iter().for_each(|&cell| grid.is_open[cell] = false));
    let first = planner.path_from(&(side - 1));
    let [at, ahead] = [3, 6].map(|step| first.path().unwrap().states()[step]);
    planner.change([ahead], |grid| grid.is_open[ahead] = false);
    let (repair, afresh) =
        (planner.path_from(&at), Search::new(planner.problem()).starts([at]).bfs());
    assert_eq!(repair.path().unwrap().cost(), afresh.path().unwrap().cost());
    assert!(repair.stats.expanded < 100, "{:?}", repair.stats);
}

#[test]
fn a_change_that_is_not_named_is_an_error_and_the_next_path_is_right() {
    let mut planner = Search::new(Grid::open(5)).replanner(manhattan(5, 1));
    let wall = planner.path_from(&0).path().unwrap().states()[4];
    planner.change([], |grid| grid.is_open[wall] = false);
    assert_eq!(planner.path_from(&0).stop_reason(), Some(StopReason::MissingMove));
    assert!(!planner.path_from(&0).path().unwrap().states().contains(&wall));
}

#[test]
fn a_dense_map_may_change_its_size() {
    let mut planner = Search::new(Grid::open(5)).dense().replanner(manhattan(1, 0));
    assert_eq!(planner.path_from(&0).path().unwrap().cost(), 8);
    planner.change([], |grid| *grid = Grid::open(9));
    assert_eq!(planner.path_from(&0).path().unwrap().cost(), 16);
}

#[test]
fn memory_keeps_to_its_limit_and_does_not_grow_with_the_number_of_changes() {
    let search =
        |bytes| Search::new(Grid::open(20)).memory_limit(bytes).replanner(manhattan(20, 0));
    let mut small = search(5000);
    let report = small.path_from(&0);
    assert!(
        report.stop_reason() == Some(StopReason::MemoryLimit) && report.stats.peak_bytes <= 5000
    );
    assert_eq!(small.path_from(&398).path().unwrap().cost(), 1);

    let (mut planner, mut rng) = (search(300_000), Rng::with_seed(1));
    for _ in 0..20_000 {
        let (cell, is_open) = (rng.usize(..400), rng.u8(..5) > 0);
        planner.change([cell], |grid| grid.is_open[cell] = is_open);
        assert_eq!(planner.path_from(&250).stop_reason(), None);
    }
}

#[test]
fn memory_may_be_refused_between_parallel_moves() {
    let edges = Vec::from_iter((0..2000).flat_map(|at| [(at, at + 1, 2_u32), (at, at + 1, 1)]));
    let graph = Graph::new(&edges, &[2000]);
    for bytes in (0..50_000).step_by(500) {
        let report = Search::new(&graph).memory_limit(bytes).replanner(|_, _| 0).path_from(&0);
        assert_eq!(report.stop_reason(), Some(StopReason::MemoryLimit));
    }
}
