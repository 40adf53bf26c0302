//! Searches that stop at a limit and go on.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use search_core::algorithms::{
    AllCheapestPaths, Astar, Dijkstra, Distances, Explore, KCheapestPaths, Reach, StateGraph,
};
use search_core::{Advance, Budget, Outcome, Search, Setting, StopReason, Workspace, from_fn};
use search_tests::algorithm::{Algorithm, ReportOf, every_way};
use search_tests::graph::{Graph, Weight, at_most};
use search_tests::graph_oracle::Truth;
use search_tests::graph_oracle::estimates;
use search_tests::storage::Storage;

/// The searches that store their states, and keep them after a stop for memory.
fn resumable() -> impl Iterator<Item = (Algorithm, Storage)> {
    every_way().filter(|way| !way.0.tries_every_path() && way.0 != Algorithm::Fringe)
}

fn is_pause<C: Weight>(report: &ReportOf<Graph<C>>) -> bool {
    use StopReason::*;
    matches!(report.stop_reason(), Some(TimeLimit | MemoryLimit | ExpansionLimit | Cancelled))
}

/// Returns how many pauses there were.
fn slice_at_random<C: Weight>(seeds: u64, make: impl Fn(&mut Rng) -> Graph<C>) -> u64 {
    let mut pauses = 0;
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let graph = &make(rng);
        let truth = Truth::of(graph);
        let (ahead, behind) = (estimates(rng, &truth.to_goal), estimates(rng, &truth.from_start));
        for (algorithm, storage) in
            every_way().filter(|way| graph.nodes() < 15 || !way.0.tries_every_path())
        {
            let case = format!("seed {seed}, {algorithm:?}, {storage:?}");
            let max_cost = C::of(truth.cost.min(99.0) * [0.9, 1.2][rng.usize(..2)]);
            let has_max_cost = rng.u8(..4) == 0;
            let search = || {
                let search = storage.search(graph).starts(graph.starts.clone());
                if has_max_cost { search.max_cost(max_cost) } else { search }
            };
            let (to_goal, from_start) = (&|&at: &usize| ahead[at], &|&at: &usize| behind[at]);
            let whole = algorithm.guided(search(), to_goal, from_start);
            // Fringe search starts again after it is cancelled, or is refused memory.
            let (is_tight, may_cancel) = (rng.bool(), algorithm != Algorithm::Fringe);
            let mut memory = if is_tight { 0 } else { usize::MAX };
            let (flag, cancel_at) = (AtomicBool::new(false), Cell::new(u64::MAX));
            let watched = search().cancel_on(&flag).on_progress(Duration::ZERO, |progress| {
                flag.store(progress.stats.expanded > cancel_at.get(), Relaxed);
            });
            let (mut running, mut expanded) = (algorithm.begin(watched, to_goal, from_start), 0);
            let last = loop {
                let (count, kind) = (rng.u64(..2 + whole.stats.expanded / 8), rng.u8(..8));
                cancel_at.set(if kind == 1 && may_cancel { expanded + count } else { u64::MAX });
                running.set_memory_limit(memory);
                let report = match kind {
                    0 => running.advance_for(Duration::ZERO),
                    1 => running.advance(u64::MAX),
                    _ => running.advance(count),
                };
                assert!(kind < 2 || report.stats.expanded <= expanded + count, "{case}");
                assert!(at_most(report.lower_bound.value(), truth.cost), "{case}");
                assert!(report.stats.peak_bytes <= memory, "{case}");
                expanded = report.stats.expanded;
                if !is_pause(&report) {
                    break report;
                } else if report.stop_reason() == Some(StopReason::MemoryLimit) {
                    memory += rng.usize(1..400 + memory / 8);
                }
                pauses += 1;
            };
            let cost = |report: &ReportOf<Graph<C>>| report.path().map(|path| path.cost());
            assert_eq!(
                (cost(&last), last.stop_reason()),
                (cost(&whole), whole.stop_reason()),
                "{case}"
            );
            // A search that goes through its tree again may meet another of the cheapest paths first.
            assert!(
                last.path() == whole.path() || is_tight && algorithm.tries_every_path(),
                "{case}"
            );
            assert_eq!(
                (running.advance(9).outcome, running.is_paused()),
                (last.outcome, false),
                "{case}"
            );
            // IDA* gives up its table for want of memory, and then proves what it would with none.
            let floor = match algorithm {
                Algorithm::IdaStarWithTable(_)
                    if is_tight && last.lower_bound < whole.lower_bound =>
                {
                    Algorithm::IdaStar.guided(search(), to_goal, from_start).lower_bound
                }
                _ => whole.lower_bound,
            };
            assert!(last.lower_bound >= floor, "{case}");
            assert!(is_tight || expanded <= whole.stats.expanded, "{case}");
        }
    }
    pauses
}

#[test]
fn any_slicing_gives_the_answer_of_one_run() {
    let of_size = |nodes: std::ops::Range<usize>| move |rng: &mut Rng| rng.usize(nodes.clone());
    let (small, large) = (of_size(1..60), of_size(500..3000));
    let pauses = [
        slice_at_random::<u32>(400, |rng| Graph::random(&mut rng.fork(), small(rng), 10.0)),
        slice_at_random::<u8>(200, |rng| Graph::random(&mut rng.fork(), small(rng), 90.0)),
        slice_at_random::<f64>(200, |rng| Graph::random(&mut rng.fork(), small(rng), 1.0)),
        slice_at_random::<u32>(25, |rng| Graph::random(&mut rng.fork(), large(rng), 10.0)),
        // Large enough for A* to expand in batches.
        slice_at_random::<u32>(4, |rng| Graph::grid(&mut rng.fork(), 150, rng.u32(..2))),
    ];
    assert!(pauses.iter().all(|&count| count > 1000), "{pauses:?}");
}

#[test]
fn states_that_own_memory_survive_stops_for_it() {
    struct Swaps;
    impl search_core::SearchProblem for Swaps {
        type State = Vec<u8>;
        type Action = usize;
        type Cost = u32;

        fn start(&self) -> Vec<u8> {
            b"abcdef".to_vec()
        }
        fn is_goal(&self, word: &Vec<u8>) -> bool {
            word == b"fedcba"
        }
        fn successors(&self, word: &Vec<u8>, mut emit: impl FnMut(usize, Vec<u8>, u32)) {
            for at in 1..word.len() {
                let mut next = word.clone();
                next.swap(at - 1, at);
                emit(at, next, 1);
            }
        }
        fn heap_bytes(&self, word: &Vec<u8>) -> usize {
            usize::from(word[0] - b'a') * 50
        }
    }
    let searches: [Box<dyn Advance<ReportOf<Swaps>>>; 3] = [
        Box::new(Search::new(Swaps).begin(search_core::algorithms::Bfs::new())),
        Box::new(Search::new(Swaps).begin(search_core::algorithms::Dfs::new())),
        Box::new(Search::new(Swaps).begin(Dijkstra::new())),
    ];
    let whole = [Search::new(Swaps).bfs(), Search::new(Swaps).dfs(), Search::new(Swaps).dijkstra()];
    for (mut running, whole) in searches.into_iter().zip(whole) {
        let slice = |limit| {
            running.set_memory_limit(limit);
            running.advance(u64::MAX)
        };
        let last = (0..1 << 20).step_by(70).map(slice).find(|it| it.stop_reason().is_none());
        assert_eq!(last.unwrap().outcome, whole.outcome);
    }
}

fn grid() -> Graph<u32> {
    Graph::grid(&mut Rng::with_seed(1), 30, 1)
}

#[test]
fn a_smaller_memory_limit_stops_it_at_once_and_loses_nothing() {
    let grid = grid();
    for (algorithm, storage) in resumable() {
        let mut running = algorithm.begin_blind(storage.search(&grid));
        let mut slice = |expansions, memory| {
            running.set_memory_limit(memory);
            running.advance(expansions)
        };
        let first = slice(20, usize::MAX).stats;
        let refused = slice(20, 100);
        assert_eq!(
            (refused.stop_reason(), refused.stats.expanded),
            (Some(StopReason::MemoryLimit), 20)
        );
        assert_eq!(slice(0, usize::MAX).stats.stored, first.stored, "{algorithm:?}");
    }
}

#[test]
fn the_builder_s_limits_hold_for_the_whole_search() {
    let grid = grid();
    for (algorithm, storage) in
        every_way().filter(|way| way.0 != Algorithm::Dfs && way.0 != Algorithm::Beam(2))
    {
        let mut running = algorithm.begin_blind(storage.search(&grid).max_expansions(25));
        let slices = [(); 4].map(|()| (running.advance(10).stats.expanded, running.is_paused()));
        assert_eq!(slices, [(10, true), (20, true), (25, false), (25, false)], "{algorithm:?}");
        let mut running = algorithm.begin_blind(storage.search(&grid).time_limit(Duration::ZERO));
        let reason = running.advance_for(Duration::MAX).stop_reason();
        assert_eq!((reason, running.is_paused()), (Some(StopReason::TimeLimit), false));
    }
}

#[test]
fn a_dropped_search_leaves_only_its_memory_in_the_workspace() {
    let (grid, mut workspace) = (grid(), Workspace::new());
    for (algorithm, storage) in every_way().filter(|way| !way.0.tries_every_path()) {
        _ = algorithm.begin_blind(storage.search(&grid).reuse(&mut workspace)).advance(20);
        let [reused, fresh] = [storage.search(&grid).reuse(&mut workspace), storage.search(&grid)]
            .map(|it| algorithm.blind(it));
        assert_eq!((reused.outcome, reused.stats.expanded), (fresh.outcome, fresh.stats.expanded));
    }
}

/// Advances by random slices under a rising memory limit, until `stopped` gives no reason.
fn finish<T>(
    rng: &mut Rng,
    mut running: impl Advance<T>,
    stopped: impl Fn(&T) -> Option<StopReason>,
) -> T {
    let mut memory = if rng.bool() { 0 } else { usize::MAX };
    loop {
        running.set_memory_limit(memory);
        let output = match rng.u8(..8) {
            0 => running.advance_for(Duration::ZERO),
            _ => running.advance(rng.u64(..40)),
        };
        match stopped(&output) {
            Some(StopReason::MemoryLimit) => memory += rng.usize(1..400 + memory / 8),
            Some(reason) => assert!(running.is_paused(), "{reason}"),
            None => return output,
        }
    }
}

#[test]
fn the_searches_of_a_whole_space_give_the_answer_of_one_run() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let nodes = if seed < 8 { 5000 } else { rng.usize(1..100) };
        let graph = &Graph::<u32>::random(rng, nodes, 10.0);
        let graph = &if seed % 8 == 7 { graph.clone().undirected() } else { graph.clone() };
        let (truth, search) = (Truth::of(graph), || Storage::nth(seed).search(graph));
        let started = || search().starts(graph.starts.clone());

        let mut visits = vec![0; nodes];
        let explore = started().begin(Explore::new(|&at: &usize, _| visits[at] += 1));
        assert_eq!(finish(rng, explore, |it| it.stopped).layers, truth.layers(), "seed {seed}");
        let table =
            finish(rng, search().begin(Distances::new()), |it| it.as_ref().err().copied()).unwrap();
        let reach = finish(rng, started().begin(Reach::new()), |it| it.stopped());
        for (at, visits) in visits.into_iter().enumerate() {
            let costs =
                [reach.cost_to(&at), table.get(&at)].map(|it| it.map_or(f64::INFINITY, f64::from));
            assert_eq!(costs, [truth.from_start[at], truth.to_goal[at]], "seed {seed}");
            assert_eq!(visits, i32::from(costs[0].is_finite()), "seed {seed}");
        }

        let blind = search_core::engine::blind;
        let paths = finish(rng, started().begin(KCheapestPaths::new(4, blind)), |it| {
            it.as_ref().err().copied()
        });
        assert_eq!(paths, started().k_cheapest_paths(4, blind), "seed {seed}");
        let all = finish(rng, started().begin(AllCheapestPaths::new(blind)), |it| {
            it.as_ref().err().copied()
        });
        assert_eq!(all.unwrap().count(), started().all_cheapest_paths(blind).unwrap().count());
        let copy = StateGraph::new::<usize, u32>(None);
        let copy = finish(rng, started().begin(copy), |it| it.as_ref().err().copied());
        assert_eq!(copy.unwrap().node_count(), reach.iter().len(), "seed {seed}");
    }
}

#[test]
fn a_paused_reach_has_the_states_that_were_finished_and_keeps_them() {
    let grid = grid();
    for storage in Storage::FOR_PATHS {
        let mut running = storage.search(&grid).begin(Reach::new());
        let (early, whole) = (running.advance(50), running.advance(u64::MAX));
        let limited = storage.search(&grid).max_expansions(50).reach();
        assert!(early.iter().eq(limited.iter()) && whole.iter().len() == 900);
        assert!((0..900).all(|at| early.path_to(&at) == limited.path_to(&at)));
    }
}

#[test]
fn a_result_that_cannot_be_copied_is_handed_over_once() {
    let mut table = Search::new(grid()).dense().begin(Distances::new());
    assert_eq!(table.advance(u64::MAX).unwrap().get(&899), Some(0));
    assert_eq!(table.advance(1).err(), Some(StopReason::Finished));
    let grid = grid();
    let mut paths = Search::new(&grid).begin(KCheapestPaths::new(2, search_core::engine::blind));
    assert_eq!(paths.advance(u64::MAX).unwrap().len(), 2);
    assert_eq!(paths.advance(1), Err(StopReason::Finished));
}

#[test]
fn other_ranks_leave_no_mark_on_a_bitmap() {
    struct Shifted(usize);
    impl search_core::SearchProblem for Shifted {
        type State = usize;
        type Action = ();
        type Cost = u32;

        fn start(&self) -> usize {
            0
        }
        fn is_goal(&self, &at: &usize) -> bool {
            at == 9
        }
        fn successors(&self, &at: &usize, mut emit: impl FnMut((), usize, u32)) {
            emit((), at + 1, 1);
        }
    }
    impl search_core::Ranked for Shifted {
        fn rank_count(&self) -> usize {
            100
        }
        fn rank(&self, &at: &usize) -> usize {
            at + self.0
        }
    }
    let mut workspace = Workspace::new();
    let mut slice = |shift, expansions| {
        Search::new(Shifted(shift)).dense().reuse(&mut workspace).max_expansions(expansions).bfs()
    };
    let reports = [slice(0, 5), slice(50, 99), slice(0, 99)];
    assert_eq!(reports.map(|it| it.path().map(|path| path.cost())), [None, Some(9), Some(9)]);
}

#[test]
fn a_paused_search_can_move_to_another_thread() {
    let count = || from_fn(0_u32, |&n| [(n + 1, 1_u32)], |&n| n == 100);
    let mut running = Search::new(count()).begin(Dijkstra::new());
    _ = running.advance(60);
    let report = std::thread::spawn(move || running.advance(40)).join().unwrap();
    assert_eq!((report.path().unwrap().cost(), report.stats.expanded), (100, 100));

    let (calls, budget) = (Cell::new(0), Budget::new());
    let watched = Search::new(count()).on_progress(Duration::ZERO, |_| calls.set(calls.get() + 1));
    for (search, setting) in
        [(watched, Setting::OnProgress), (Search::new(count()).within(&budget), Setting::Within)]
    {
        let mut running = search.begin(Dijkstra::new());
        let elsewhere =
            std::thread::scope(|scope| scope.spawn(|| running.advance(9)).join().unwrap());
        assert_eq!(elsewhere.stop_reason(), Some(StopReason::Unsupported(setting)));
        assert!(running.advance(100).path().is_some());
    }
    assert!(calls.get() > 0 && budget.stats().expanded == 100);
}

#[test]
fn a_path_that_finds_no_room_is_given_under_a_larger_limit() {
    let edges: Vec<_> = (0..99_999).map(|node| (node, node + 1, 1_u32)).collect();
    let line = Graph::new(&edges, &[99_999]);
    for (algorithm, storage) in resumable() {
        let whole = algorithm.blind(storage.search(&line));
        let mut running = algorithm.begin_blind(storage.search(&line));
        let slices = (1..400).map(|step| {
            running.set_memory_limit(step * 100_000);
            running.advance(u64::MAX)
        });
        let mut expanded = [0; 2];
        let mut slices = slices.inspect(|it| expanded = [expanded[1], it.stats.expanded]);
        let last = slices.find(|it| it.stop_reason() != Some(StopReason::MemoryLimit)).unwrap();
        assert_eq!((last.outcome, expanded[0]), (whole.outcome, expanded[1]), "{algorithm:?}");
    }
}

#[test]
fn polling_the_clock_changes_no_count() {
    for seed in 0..20 {
        let graph = Graph::<u32>::random(&mut Rng::with_seed(seed), 3000, 10.0);
        for (algorithm, storage) in resumable() {
            let polled = storage.search(&graph).on_progress(Duration::ZERO, |_| ());
            let [polled, plain] = [polled, storage.search(&graph)].map(|it| algorithm.blind(it));
            assert_eq!(polled.stats.expanded, plain.stats.expanded, "seed {seed}, {algorithm:?}");
        }
    }
}

#[test]
fn short_slices_of_a_long_corridor_take_linear_time() {
    let (calls, length) = (std::cell::Cell::new(0), 100_000_u32);
    let step = |&at: &u32| {
        calls.set(calls.get() + 1);
        [(at + 1, 1_u32)]
    };
    let corridor = from_fn(0, step, |&at| at == length);
    let mut running = Search::new(corridor).begin(Astar::new(|at: &u32| length - at));
    let mut slice = || running.advance(200);
    let Outcome::Stopped(first) = slice().outcome else { panic!("it cannot be over yet") };
    assert_eq!(first.closest().unwrap().cost(), 200);
    while slice().path().is_none() {}
    assert!(calls.get() < 3 * length, "{}", calls.get());
}
