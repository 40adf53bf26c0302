//! Searches that stop at a limit and go on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use search_core::{Estimate, Outcome, Search, StopReason, Workspace, from_fn};
use search_tests::graph::{Graph, Weight, at_most};
use search_tests::graph_oracle::Truth;
use search_tests::storage::Storage;

use crate::algorithm::{Algorithm, ReportOf, every_way};
use crate::one_path::estimates;

fn resumable() -> impl Iterator<Item = (Algorithm, Storage)> {
    every_way().filter(|way| way.0.uses_the_workspace() && !way.0.tries_every_path())
}

fn is_pause<C: Weight>(report: &ReportOf<Graph<C>>) -> bool {
    use StopReason::*;
    matches!(report.stop_reason(), Some(TimeLimit | MemoryLimit | ExpansionLimit | Cancelled))
}

/// Returns how many pauses there were.
fn slice_at_random<C: Weight>(seeds: u64, make: impl Fn(&mut Rng) -> Graph<C>) -> u64 {
    let (mut pauses, mut workspace) = (0, Workspace::new());
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let graph = &make(rng);
        let truth = Truth::of(graph);
        let (ahead, behind) = (estimates(rng, &truth.to_goal), estimates(rng, &truth.from_start));
        let if_small = (graph.nodes() < 20).then_some((Algorithm::BranchAndBound, Storage::Hashed));
        for (algorithm, storage) in resumable().chain(if_small) {
            let case = format!("seed {seed}, {algorithm:?}, {storage:?}");
            let max_cost = C::of(truth.cost.min(99.0) * [0.9, 1.2][rng.usize(..2)]);
            let has_max_cost = rng.u8(..4) == 0;
            let search = || {
                let search = storage.search(graph).starts(graph.starts.clone());
                if has_max_cost { search.max_cost(max_cost) } else { search }
            };
            let run = |search: Search<'_, _>| {
                algorithm.guided(search, &|&at| ahead[at], &|&at| behind[at])
            };
            let whole = run(search());
            let is_tight = rng.bool();
            let (mut memory, mut expanded) = (if is_tight { 0 } else { usize::MAX }, 0);
            let last = loop {
                // A tight limit gets a new workspace, which has had to grow within it.
                if memory == 0 {
                    workspace = Workspace::new();
                }
                let flag = AtomicBool::new(false);
                let count = rng.u64(..2 + whole.stats.expanded / 8);
                let slice = search().resume(&mut workspace).memory_limit(memory);
                let report = run(match rng.u8(..8) {
                    0 => slice.time_limit(Duration::ZERO),
                    1 => slice.cancel_on(&flag).on_progress(Duration::ZERO, |progress| {
                        flag.store(progress.stats.expanded > count, Relaxed);
                    }),
                    _ => slice.max_expansions(count),
                });
                assert!(at_most(report.lower_bound.value(), truth.cost), "{case}");
                assert!(report.stats.peak_bytes <= memory, "{case}");
                expanded += report.stats.expanded;
                if !is_pause(&report) {
                    break report;
                } else if report.stop_reason() == Some(StopReason::MemoryLimit) {
                    memory += rng.usize(1..400 + memory / 8);
                }
                pauses += 1;
            };
            assert_eq!(
                (last.path(), last.stop_reason()),
                (whole.path(), whole.stop_reason()),
                "{case}"
            );
            assert!(last.lower_bound >= whole.lower_bound, "{case}");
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
    let run = |kind, search: Search<'_, Swaps>| match kind {
        0 => search.bfs(),
        1 => search.dfs(),
        _ => search.dijkstra(),
    };
    for kind in 0..3 {
        let mut workspace = Workspace::new();
        let slice =
            |limit| run(kind, Search::new(Swaps).resume(&mut workspace).memory_limit(limit));
        let last = (0..1 << 20).step_by(70).map(slice).find(|it| it.stop_reason().is_none());
        assert_eq!(last.unwrap().outcome, run(kind, Search::new(Swaps)).outcome);
    }
}

fn grid() -> Graph<u32> {
    Graph::grid(&mut Rng::with_seed(1), 30, 1)
}

#[test]
fn a_smaller_memory_limit_stops_it_at_once_and_loses_nothing() {
    let grid = grid();
    for (algorithm, storage) in resumable() {
        let mut workspace = Workspace::new();
        let mut slice = |expansions, memory| {
            let search = storage.search(&grid).resume(&mut workspace);
            algorithm.blind(search.max_expansions(expansions).memory_limit(memory))
        };
        let first = slice(20, usize::MAX).stats;
        let refused = slice(20, 100);
        assert_eq!(
            (refused.stop_reason(), refused.stats.expanded),
            (Some(StopReason::MemoryLimit), 0)
        );
        assert_eq!(slice(0, usize::MAX).stats.stored, first.stored, "{algorithm:?}");
    }
}

#[test]
fn it_starts_afresh_unless_the_query_is_the_same() {
    let grid = grid();
    type Query<'g> = for<'a> fn(Search<'a, &'g Graph<u32>>) -> ReportOf<Graph<u32>>;
    let queries: [Query<'_>; 13] = [
        |search| search.bfs(),
        |search| search.dense().bfs(),
        |search| search.dense().starts([450]).bfs(),
        |search| search.dense().bidirectional_bfs(),
        |search| search.dijkstra(),
        |search| search.max_cost(30).dijkstra(),
        |search| search.astar(|at| 29 - *at as u32 % 30),
        |search| search.weighted_astar(2.0, |at| 29 - *at as u32 % 30),
        |search| search.weighted_astar(3.0, |at| 29 - *at as u32 % 30),
        |search| search.anytime_astar(2.0, |at| 29 - *at as u32 % 30),
        |search| search.anytime_astar(3.0, |at| 29 - *at as u32 % 30),
        |search| search.greedy(|at| 29 - *at as u32 % 30),
        |search| search.beam(3, |_| 0),
    ];
    let work = |report: ReportOf<Graph<u32>>| (report.outcome, report.stats.expanded);
    let mut workspace = Workspace::new();
    for (first, second) in (0..queries.len()).flat_map(|a| (0..queries.len()).map(move |b| (a, b)))
    {
        let paused = queries[first](Search::new(&grid).resume(&mut workspace).max_expansions(20));
        assert_eq!(paused.stop_reason(), Some(StopReason::ExpansionLimit));
        if first == second {
            workspace.clear();
        }
        let fresh = work(queries[second](Search::new(&grid)));
        // The second time, it follows a search that has ended.
        for _ in 0..2 {
            assert_eq!(work(queries[second](Search::new(&grid).resume(&mut workspace))), fresh);
        }
    }
}

#[test]
fn reuse_forgets_a_paused_search_and_leaves_none() {
    let (grid, mut workspace) = (grid(), Workspace::new());
    let whole = Search::new(&grid).dijkstra().stats.expanded;
    _ = Search::new(&grid).resume(&mut workspace).max_expansions(20).dijkstra();
    assert_eq!(Search::new(&grid).reuse(&mut workspace).dijkstra().stats.expanded, whole);
    _ = Search::new(&grid).reuse(&mut workspace).max_expansions(20).dijkstra();
    assert_eq!(Search::new(&grid).resume(&mut workspace).dijkstra().stats.expanded, whole);
}

#[test]
fn another_problem_gets_a_real_path_or_a_stop_and_spoils_nothing() {
    let mut workspace = Workspace::new();
    let mut missing_moves = 0;
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let [first, second] = [(); 2].map(|()| {
            let mut graph = Graph::<u32>::random(rng, 80, 10.0);
            graph.starts = vec![0];
            graph
        });
        let noise: Vec<_> = (0..80).map(|_| Estimate::new(rng.u32(..20))).collect();
        for (algorithm, storage) in resumable() {
            let search = storage.search(&first).resume(&mut workspace);
            _ = algorithm.blind(search.max_expansions(rng.u64(..12)));
            let search = storage.search(&second).resume(&mut workspace);
            let report = algorithm.guided(search, &|&at| noise[at], &|&at| noise[79 - at]);
            match &report.outcome {
                Outcome::Solved(path) => assert!(second.goals.contains(&second.replay(path))),
                Outcome::Unsolvable => {}
                Outcome::Stopped(stop) => {
                    assert_eq!(stop.reason(), StopReason::MissingMove);
                    missing_moves += 1;
                }
            }
            let after = algorithm.blind(storage.search(&second).resume(&mut workspace));
            assert_eq!(after.outcome, algorithm.blind(storage.search(&second)).outcome);
        }
    }
    assert!(missing_moves > 50);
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
        Search::new(Shifted(shift)).dense().resume(&mut workspace).max_expansions(expansions).bfs()
    };
    let reports = [slice(0, 5), slice(50, 99), slice(0, 99)];
    assert_eq!(reports.map(|it| it.path().map(|path| path.cost())), [None, Some(9), Some(9)]);
}

#[test]
fn a_paused_search_can_move_to_another_thread() {
    let count = || from_fn(0_u32, |&n| [(n + 1, 1_u32)], |&n| n == 100);
    let mut workspace = Workspace::new();
    _ = Search::new(count()).resume(&mut workspace).max_expansions(60).dijkstra();
    let rest = std::thread::spawn(move || Search::new(count()).resume(&mut workspace).dijkstra());
    let report = rest.join().unwrap();
    assert_eq!((report.path().unwrap().cost(), report.stats.expanded), (100, 40));
}

#[test]
fn a_path_that_finds_no_room_is_given_under_a_larger_limit() {
    let edges: Vec<_> = (0..99_999).map(|node| (node, node + 1, 1_u32)).collect();
    let line = Graph::new(&edges, &[99_999]);
    for (algorithm, storage) in resumable() {
        let whole = algorithm.blind(storage.search(&line));
        let mut workspace = Workspace::new();
        let mut slice = |limit| {
            algorithm.blind(storage.search(&line).resume(&mut workspace).memory_limit(limit))
        };
        let (mut expanded, limits) = (0, (1..400).map(|step| step * 100_000));
        let mut slices = limits.map(&mut slice).inspect(|it| expanded = it.stats.expanded);
        let last = slices.find(|it| it.stop_reason() != Some(StopReason::MemoryLimit)).unwrap();
        assert_eq!((last.outcome, expanded), (whole.outcome, 0), "{algorithm:?}");
    }
}

#[test]
fn the_starts_are_compared_as_a_set() {
    // Only 0 reaches the goal, and it hashes to 0.
    let graph = Graph::new(&[(0, 1, 1_u32), (2, 3, 1), (3, 4, 1), (4, 5, 1)], &[1]);
    let mut workspace = Workspace::new();
    let mut slice = |starts: &[usize], count| {
        let search = Search::new(&graph).starts(starts.to_vec()).resume(&mut workspace);
        search.max_expansions(count).dijkstra()
    };
    _ = slice(&[2], 1);
    assert_eq!(slice(&[0, 2], 99).path().unwrap().states(), [0, 1]);
    _ = slice(&[2, 3], 3);
    assert_eq!(slice(&[3, 2, 3], 99).stats.expanded, 1);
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
    let (corridor, mut workspace) = (from_fn(0, step, |&at| at == length), Workspace::new());
    let mut slice = || {
        Search::new(&corridor).resume(&mut workspace).max_expansions(200).astar(|at| length - at)
    };
    let Outcome::Stopped(first) = slice().outcome else { panic!("it cannot be over yet") };
    assert_eq!(first.closest().unwrap().cost(), 200);
    while slice().path().is_none() {}
    assert!(calls.get() < 3 * length, "{}", calls.get());
}
