//! Small cases that are easy to get wrong, each on every algorithm and storage that it concerns.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use search_core::{
    Estimate, Outcome, Ranked, Reversible, Search, SearchProblem, StopReason, from_fn,
};
use search_tests::algorithm::{Algorithm, every_way};
use search_tests::graph::{Graph, Weight};

#[track_caller]
fn cheapest_takes<C: Weight>(graph: &Graph<C>, edges: &[usize], cost: C) {
    for (algorithm, storage) in every_way().filter(|way| way.0.finds_cheapest()) {
        let report = algorithm.blind(storage.search(graph));
        let found = report.path().map(|path| (path.actions(), path.cost()));
        assert_eq!(found, Some((edges, cost)), "{algorithm:?}");
    }
}

#[track_caller]
fn all_stop<C: Weight>(graph: &Graph<C>, reason: StopReason) {
    for (algorithm, storage) in every_way() {
        let report = algorithm.blind(storage.search(graph));
        assert_eq!(report.stop_reason(), Some(reason), "{algorithm:?}");
    }
    assert_eq!(Search::new(graph).distances().err(), Some(reason));
    assert_eq!(Search::new(graph).all_cheapest_paths(|_| C::zero()).err(), Some(reason));
}

#[test]
fn a_sum_that_overflows_does_not_wrap() {
    cheapest_takes(&Graph::new(&[(0, 1, 200_u8), (1, 2, 100), (0, 2, 250)], &[2]), &[2], 250);
    all_stop(&Graph::new(&[(0, 1, 200_u8), (1, 2, 100)], &[2]), StopReason::CostOverflow);
    all_stop(&Graph::new(&[(0, 1, f64::MAX), (1, 2, f64::MAX)], &[2]), StopReason::CostOverflow);
}

#[test]
fn negative_and_nan_costs_stop_the_search() {
    all_stop(&Graph::new(&[(0, 1, 1), (1, 2, -1), (2, 3, 1)], &[3]), StopReason::InvalidCost);
    all_stop(&Graph::new(&[(0, 1, f64::NAN)], &[1]), StopReason::InvalidCost);
    let report = Search::new(&Graph::new(&[(0, 1, 1.0)], &[1])).astar(|_| f64::NAN);
    assert_eq!(report.stop_reason(), Some(StopReason::InvalidCost));
    let report =
        Search::new(&Graph::new(&[(0, 1, 1.0)], &[1])).best_first(|_, cost: f64| (-cost).sqrt());
    assert_eq!(report.stop_reason(), Some(StopReason::InvalidCost));
}

#[test]
fn an_inconsistent_heuristic_still_gives_the_cheapest_path() {
    let [s, a, b, g] = [0, 1, 2, 3];
    let graph = Graph::new(&[(s, a, 3_u32), (s, b, 1), (b, a, 1), (a, g, 1)], &[g]);
    let heuristic = |&node: &usize| Estimate::new(if node == b { 2 } else { 0 });
    for (algorithm, storage) in every_way().filter(|way| way.0.finds_cheapest()) {
        let report = algorithm.guided(storage.search(&graph), &heuristic, &|_| 0.into());
        assert_eq!(report.path().unwrap().cost(), 3, "{algorithm:?}");
    }
}

#[test]
fn the_start_may_be_a_goal() {
    let graph = Graph::new(&[(0, 1, 1_u32), (1, 0, 1)], &[1, 0]);
    for (algorithm, storage) in every_way() {
        let report = algorithm.blind(storage.search(&graph).max_expansions(0));
        assert_eq!(report.path().unwrap().states(), [0], "{algorithm:?}");
        assert!(report.is_proved_cheapest());
    }
}

#[test]
fn the_nearest_of_several_goals_is_found() {
    cheapest_takes(&Graph::new(&[(0, 1, 5_u32), (0, 2, 1), (2, 3, 1)], &[1, 3]), &[1, 2], 2);
}

#[test]
fn one_way_moves_are_not_taken_backwards() {
    let graph = Graph::new(&[(0, 1, 1_u32), (2, 1, 1), (2, 0, 1)], &[2]);
    for (algorithm, storage) in every_way() {
        assert_eq!(algorithm.blind(storage.search(&graph)).outcome, Outcome::Unsolvable);
        assert_eq!(algorithm.blind(storage.search(&graph).starts([])).outcome, Outcome::Unsolvable);
    }
}

#[test]
fn of_parallel_moves_the_cheapest_gives_the_label() {
    let graph = Graph::new(&[(0, 1, 7_u32), (0, 1, 2), (0, 1, 4)], &[1]);
    for (algorithm, storage) in every_way() {
        assert_eq!(algorithm.blind(storage.search(&graph)).path().unwrap().actions(), [1]);
    }
}

#[test]
fn zero_cost_cycles_end() {
    let edges = [(0, 0, 0_u32), (0, 1, 0), (1, 2, 0), (2, 0, 0), (2, 3, 4)];
    cheapest_takes(&Graph::new(&edges, &[3]), &[1, 2, 4], 4);
    let graph = Graph::new(&edges, &[4]);
    for (algorithm, storage) in every_way() {
        let report = algorithm.blind(storage.search(&graph));
        assert_eq!(report.outcome, Outcome::Unsolvable);
    }
}

#[test]
fn costs_may_be_huge_or_floats() {
    let huge = [(0, 1, 1_000_000_000_u32), (1, 2, 999_999_999), (0, 2, 2_000_000_000)];
    cheapest_takes(&Graph::new(&huge, &[2]), &[0, 1], 1_999_999_999);
    cheapest_takes(&Graph::new(&[(0, 1, 0.25), (1, 2, 0.5), (0, 2, 0.8)], &[2]), &[0, 1], 0.75);
}

#[test]
fn the_first_meeting_is_not_the_answer() {
    cheapest_takes(&Graph::new(&[(0, 1, 6_u32), (1, 2, 6), (0, 2, 10)], &[2]), &[2], 10);
    let routes = [(0, 1, 6_u32), (1, 4, 6), (0, 2, 7), (2, 4, 6), (0, 3, 10), (3, 4, 1)];
    cheapest_takes(&Graph::new(&routes, &[4]), &[4, 5], 11);
}

#[test]
fn states_that_differ_in_their_high_bits_are_seldom_compared() {
    thread_local!(static COMPARISONS: Cell<u64> = const { Cell::new(0) });
    #[derive(Clone, Eq)]
    struct High(u64);
    impl PartialEq for High {
        fn eq(&self, other: &Self) -> bool {
            COMPARISONS.set(COMPARISONS.get() + 1);
            self.0 == other.0
        }
    }
    impl Hash for High {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }
    for shift in [32, 40, 47] {
        let next = |state: &High| [(High(state.0 + (1 << shift)), 1_u32)];
        let climb = from_fn(High(0), next, |state| state.0 >> shift == 100_000);
        COMPARISONS.set(0);
        assert_eq!(Search::new(&climb).bfs().path().unwrap().cost(), 100_000);
        assert_eq!(Search::new(&climb).dijkstra().path().unwrap().cost(), 100_000);
        assert!(COMPARISONS.get() < 1_000_000, "{} at shift {shift}", COMPARISONS.get());
    }
}

#[test]
fn rounding_noise_reopens_nothing() {
    const SIDE: i32 = 120;
    let is_open = |x, y| (0..SIDE).contains(&x) && (0..SIDE).contains(&y);
    let moves = |&(x, y): &(i32, i32)| {
        let steps = (0..9).map(|step| (step % 3 - 1, step / 3 - 1));
        let steps = steps.filter(move |(dx, dy)| is_open(x + dx, y + dy));
        steps.map(move |(dx, dy)| ((x + dx, y + dy), f64::from(dx * dx + dy * dy).sqrt()))
    };
    let octile = |&(x, y): &(i32, i32)| {
        let (across, down) = (f64::from(SIDE - x), f64::from(SIDE - y));
        across.max(down) + across.min(down) * (2_f64.sqrt() - 1.0)
    };
    let stats = Search::new(from_fn((0, 40), moves, |_| false)).astar(octile).stats;
    assert_eq!((stats.expanded, stats.stored), (14_400, 14_400));
}

/// Counts upwards for ever. No move leads to its goal, and only 100 states have a valid rank.
struct Endless;

impl SearchProblem for Endless {
    type State = i64;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> i64 {
        0
    }
    fn is_goal(&self, &number: &i64) -> bool {
        number == -1
    }
    fn successors(&self, &number: &i64, mut emit: impl FnMut((), i64, u32)) {
        emit((), if number < 0 { -1 } else { number + 1 }, u32::from(number < 0));
    }
}

impl Reversible for Endless {
    fn goals(&self) -> impl IntoIterator<Item = i64> {
        [-1]
    }
    fn predecessors(&self, &number: &i64, mut emit: impl FnMut(i64, u32)) {
        if number == -1 {
            (-9..0).for_each(|before| emit(before, 1));
        }
    }
}

impl Ranked for Endless {
    fn rank_count(&self) -> usize {
        100
    }
    fn rank(&self, &number: &i64) -> usize {
        number as usize
    }
}

#[test]
fn a_finite_goal_side_ends_a_search_of_an_infinite_space() {
    for algorithm in [Algorithm::BidirectionalBfs, Algorithm::BidirectionalAstar] {
        let report = algorithm.blind(Search::new(Endless).max_expansions(100_000));
        assert_eq!(report.outcome, Outcome::Unsolvable, "{algorithm:?}");
    }
}

#[test]
fn a_rank_out_of_range_stops_the_search() {
    let reason = Some(StopReason::RankOutOfRange);
    for algorithm in search_tests::algorithm::ALL.into_iter().filter(|it| !it.tries_every_path()) {
        assert_eq!(algorithm.blind(Search::new(Endless).dense()).stop_reason(), reason);
    }
    assert_eq!(Search::new(Endless).dense().explore(|_, _| {}).stopped, reason);
    assert_eq!(Search::new(Endless).dense().distances().err(), reason);
}

#[test]
fn ida_star_never_steps_straight_back() {
    let line = from_fn(0_i32, |&n| [(n - 1, 1), (n + 1, 1)], |&n| n == 50);
    let mut asked = Vec::new();
    let report = Search::new(line).ida_star(|&n| {
        asked.push(n);
        50 - n
    });
    asked.retain(|&n| n > 0);
    assert_eq!((report.stats.expanded, asked), (50, (1..=50).collect()));
}

#[test]
fn moves_that_change_are_reported() {
    let calls = Cell::new(0);
    let fickle = from_fn(0, |_| [(calls.replace(calls.get() + 1) + 1, 1)], |&n| n == 1);
    assert_eq!(Search::new(fickle).bfs().stop_reason(), Some(StopReason::MissingMove));
}

/// Counts to 9. Its states claim more memory each time that they are asked.
struct Swelling(Cell<usize>);

impl SearchProblem for Swelling {
    type State = u8;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> u8 {
        0
    }
    fn is_goal(&self, &number: &u8) -> bool {
        number == 9
    }
    fn successors(&self, &number: &u8, mut emit: impl FnMut((), u8, u32)) {
        (0..=number + 1).for_each(|next| emit((), next, 1));
    }
    fn heap_bytes(&self, _: &u8) -> usize {
        self.0.replace(self.0.get() + 10_000)
    }
}

#[test]
fn heap_bytes_may_change_while_a_state_is_held() {
    assert_eq!(Search::new(Swelling(Cell::new(0))).bfs().path().unwrap().cost(), 9);
}

#[test]
fn any_number_of_threads_may_be_asked_for() {
    let report = Search::new(&Graph::new(&[(0, 1, 1_u32)], &[1])).parallel_bfs(usize::MAX);
    assert_eq!(report.path().unwrap().cost(), 1);
}

#[test]
fn dfs_goes_down_before_across_and_expands_each_state_once() {
    let expanded = std::cell::RefCell::new(Vec::new());
    let children = |&n: &u32| {
        expanded.borrow_mut().push(n);
        [2 * n, 2 * n + 1, 1].into_iter().filter(|&next| next < 8).map(|next| (next, 1))
    };
    assert_eq!(Search::new(from_fn(1, children, |_| false)).dfs().outcome, Outcome::Unsolvable);
    assert_eq!(expanded.take(), [1, 2, 4, 5, 3, 6, 7]);
}
