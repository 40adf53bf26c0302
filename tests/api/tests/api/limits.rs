//! Limits, cancelling, progress and statistics, on every kind of search.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use search_core::{Ranked, Reversible, Search, SearchProblem, StopReason, from_fn};
use search_tests::algorithm::{ALL, Algorithm, every_way};
use search_tests::graph::Graph;

/// Two endless planes: one has the start and the other the goal.
struct Planes;

type Point = (i32, i32, bool);

impl SearchProblem for Planes {
    type State = Point;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Point {
        (0, 0, false)
    }
    fn is_goal(&self, &point: &Point) -> bool {
        point == (0, 0, true)
    }
    fn successors(&self, &(x, y, plane): &Point, mut emit: impl FnMut((), Point, u32)) {
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            emit((), (x + dx, y + dy, plane), 1);
        }
    }
}

impl Reversible for Planes {
    fn goals(&self) -> impl IntoIterator<Item = Point> {
        [(0, 0, true)]
    }
    fn predecessors(&self, point: &Point, mut emit: impl FnMut(Point, u32)) {
        self.successors(point, |(), before, cost| emit(before, cost));
    }
}

impl Ranked for Planes {
    fn rank_count(&self) -> usize {
        1 << 53
    }
    fn rank(&self, &(x, y, plane): &Point) -> usize {
        usize::from(x as u16) << 17 | usize::from(y as u16) << 1 | usize::from(plane)
    }
}

#[track_caller]
fn all_stop<'a>(reason: StopReason, limited: impl Fn() -> Search<'a, Planes>) {
    // These keep no table, so they may stay within any memory limit.
    let needs_memory = matches!(reason, StopReason::MemoryLimit | StopReason::OutOfResources);
    for algorithm in ALL.into_iter().filter(|&it| !it.tries_every_path() || !needs_memory) {
        let stopped = algorithm.blind(limited()).stop_reason();
        let has_dropped = algorithm == Algorithm::Beam(2) && reason == StopReason::CostLimit;
        let expected = if has_dropped { StopReason::BeamExhausted } else { reason };
        assert_eq!(stopped, Some(expected), "{algorithm:?}");
    }
    assert_eq!(limited().explore(|_, _| {}).stopped, Some(reason));
    assert_eq!(limited().distances().err(), Some(reason));
    assert_eq!(limited().all_cheapest_paths(|_| 0).err(), Some(reason));
    assert_eq!(limited().k_cheapest_paths(2, |_| 0).err(), Some(reason));
    assert_eq!(limited().reach().stopped(), Some(reason).filter(|&it| it != StopReason::CostLimit));
    if reason != StopReason::CostLimit {
        assert_eq!(limited().state_graph(None).err(), Some(reason));
    }
}

#[test]
fn each_limit_ends_every_endless_search() {
    let search = || Search::new(Planes);
    all_stop(StopReason::TimeLimit, || search().time_limit(Duration::from_millis(5)));
    all_stop(StopReason::TimeLimit, || search().time_limit(Duration::ZERO));
    all_stop(StopReason::ExpansionLimit, || search().max_expansions(3000));
    all_stop(StopReason::MemoryLimit, || search().memory_limit(1 << 20));
    all_stop(StopReason::MemoryLimit, || search().memory_limit(0));
    all_stop(StopReason::CostLimit, || search().max_cost(7));
}

#[test]
fn a_dense_table_too_large_is_no_abort() {
    all_stop(StopReason::MemoryLimit, || Search::new(Planes).dense().memory_limit(1 << 30));
    all_stop(StopReason::OutOfResources, || Search::new(Planes).dense());
}

#[test]
fn a_callback_can_cancel_every_search_and_sees_it_advance() {
    let flag = &AtomicBool::new(false);
    all_stop(StopReason::Cancelled, || {
        flag.store(false, Relaxed);
        let mut last = (0, 0);
        Search::new(Planes).cancel_on(flag).on_progress(Duration::ZERO, move |progress| {
            let now = (progress.stats.expanded, progress.lower_bound);
            assert!(now.0 >= last.0 && now.1 >= last.1);
            last = now;
            flag.store(now.0 > 5000, Relaxed);
        })
    });
}

#[test]
fn another_thread_can_cancel() {
    let flag = &AtomicBool::new(false);
    let (tell, told) = std::sync::mpsc::channel();
    let report = std::thread::scope(|scope| {
        scope.spawn(move || flag.store(told.recv().is_ok(), Relaxed));
        let search = Search::new(Planes).cancel_on(flag);
        search.on_progress(Duration::from_millis(2), |_| _ = tell.send(())).dijkstra()
    });
    assert_eq!(report.stop_reason(), Some(StopReason::Cancelled));
}

#[test]
fn progress_waits_for_its_interval() {
    let calls = Cell::new(0);
    let search = Search::new(Planes).max_expansions(5000);
    let report = search.on_progress(Duration::MAX, |_| calls.set(calls.get() + 1)).bfs();
    assert_eq!((report.stats.expanded, calls.get()), (5000, 0));
}

#[test]
fn a_stopped_search_gives_its_bound_and_its_closest_path() {
    let to_x_99 = |&(x, y, _): &Point| (x.abs_diff(99) + y.unsigned_abs()).into();
    for algorithm in [Algorithm::Astar, Algorithm::IdaStar, Algorithm::Greedy, Algorithm::Beam(1)] {
        let search = Search::new(Planes).max_expansions(10);
        let search_core::Outcome::Stopped(stop) =
            algorithm.guided(search, &to_x_99, &to_x_99).outcome
        else {
            panic!("{algorithm:?} did not stop");
        };
        assert_eq!(stop.lower_bound(), 99, "{algorithm:?}");
        assert_eq!(stop.closest().unwrap().states().last(), Some(&(10, 0, false)), "{algorithm:?}");
    }
}

#[test]
fn memory_is_checked_within_one_expansion() {
    let burst = from_fn(0_u32, |_| (1..2_000_000).map(|next| (next, 1_u32)), |_| false);
    let search = || Search::new(&burst).memory_limit(100_000);
    for report in [search().bfs(), search().dijkstra(), search().beam(5, |_| 0)] {
        assert_eq!(report.stop_reason(), Some(StopReason::MemoryLimit));
        assert!(report.stats.expanded == 1 && report.stats.peak_bytes <= 100_000);
    }
}

#[test]
fn what_states_own_counts_towards_the_limit() {
    struct Pages;
    impl SearchProblem for Pages {
        type State = Vec<u32>;
        type Action = ();
        type Cost = u32;

        fn start(&self) -> Vec<u32> {
            vec![0; 2500]
        }
        fn is_goal(&self, _: &Vec<u32>) -> bool {
            false
        }
        fn successors(&self, page: &Vec<u32>, mut emit: impl FnMut((), Vec<u32>, u32)) {
            // Most of these are known, and must not be counted twice.
            for number in page[0].saturating_sub(3)..page[0] + 2 {
                emit((), vec![number; 2500], 1);
            }
        }
        fn heap_bytes(&self, page: &Vec<u32>) -> usize {
            4 * page.capacity()
        }
    }
    let search = || Search::new(Pages).memory_limit(1_000_000);
    for report in [search().bfs(), search().dijkstra(), search().beam(5, |_| 0)] {
        assert_eq!(report.stop_reason(), Some(StopReason::MemoryLimit));
        assert!((85..100).contains(&report.stats.stored), "{:?}", report.stats);
    }
}

#[test]
fn statistics_count_the_work() {
    let diamond = Graph::new(&[(0, 1, 1_u32), (0, 2, 1), (1, 3, 1), (2, 3, 1), (3, 0, 1)], &[4]);
    let one_pass = |way: &(_, _)| {
        use Algorithm::{BidirectionalAstar, BidirectionalBfs};
        ![BidirectionalAstar, BidirectionalBfs].contains(&way.0) && !way.0.tries_every_path()
    };
    for (algorithm, storage) in every_way().filter(one_pass) {
        let stats = algorithm.blind(storage.search(&diamond)).stats;
        assert_eq!((stats.expanded, stats.generated, stats.stored), (4, 5, 4), "{algorithm:?}");
        assert!(stats.peak_bytes >= 4 * size_of::<usize>());
    }
}
