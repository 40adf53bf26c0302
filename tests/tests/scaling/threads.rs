//! Several threads give exactly what one gives.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use search_core::{Outcome, Search, SearchProblem, StopReason, from_fn, try_from_fn};
use search_examples::{pancakes::Pancakes, tiles::Tiles};
use search_tests::published::{
    EIGHT_PUZZLE, HARDEST_BOARD, NINE_PANCAKES, assert_solves_hardest_board,
};
use search_tests::{boxed::Boxed, graph::Graph, graph_oracle::Truth, storage::Storage};

fn settings() -> impl Iterator<Item = (usize, Storage)> {
    [1, 2, 7].into_iter().flat_map(|threads| Storage::ALL.map(|storage| (threads, storage)))
}

/// Layer n holds the 2^n numbers from 2^n, and there is no last.
fn endless_tree() -> impl SearchProblem<State = u64, Action = (), Cost = u32> + Sync {
    from_fn(1, |&n| [(2 * n, 1), (2 * n + 1, 1)], |_| false)
}

#[test]
fn layers_are_the_published_ones_visited_in_one_order() {
    let (pancakes, tiles) = (Pancakes::new(9).unwrap(), Tiles::new(3, 3).unwrap());
    for (threads, storage) in settings() {
        // Only a scan has an order of its own.
        let like = if storage == Storage::Scan { storage } else { Storage::Hashed };
        let mut order = Vec::new();
        let alone = like.search(&pancakes).explore(|&stack, depth| order.push((stack, depth)));
        let mut expected = order.iter();
        let visit = |&stack: &u64, depth| assert_eq!(expected.next(), Some(&(stack, depth)));
        let found = storage.search(&pancakes).parallel_explore(threads, visit);
        assert_eq!((&found.layers[..], found.stopped), (&NINE_PANCAKES[..], None));
        assert_eq!(expected.next(), None);
        let counts = |stats: search_core::Stats| (stats.expanded, stats.generated, stats.stored);
        assert_eq!(counts(found.stats), counts(alone.stats));
        assert_eq!(
            storage.search(&tiles).parallel_explore(threads, |_, _| ()).layers,
            EIGHT_PUZZLE
        );
    }
}

#[test]
fn the_path_is_shortest_and_the_same_at_any_count() {
    let tiles = Tiles::new(3, 3).unwrap();
    let hardest = tiles.starting_at(tiles.board(&HARDEST_BOARD).unwrap());
    let alone = Search::new(&hardest).bfs();
    for (threads, storage) in settings() {
        let report = storage.search(&hardest).parallel_bfs(threads);
        assert_solves_hardest_board(report.path().unwrap().actions());
        assert_eq!((&report.outcome, report.lower_bound), (&alone.outcome, alone.lower_bound));
    }
}

#[test]
fn distance_tables_hold_the_published_layers() {
    let pancakes = Pancakes::new(9).unwrap();
    for (threads, storage) in settings() {
        let table = storage.search(&pancakes).parallel_distances(threads).unwrap();
        let check = |stack: &u64, depth| assert_eq!(table.get(stack), Some(depth as u32));
        assert_eq!(Search::new(&pancakes).dense().explore(check).layers, NINE_PANCAKES);
        assert_eq!(table.stats().stored, NINE_PANCAKES.iter().sum::<u64>());
    }
}

#[test]
fn wide_random_graphs_match_the_oracle() {
    let mut rng = Rng::with_seed(6);
    for case in 0..8 {
        // Wide enough that threads are used, with free moves and many ties.
        let nodes = rng.usize(10_000..40_000);
        let edge = |_| (rng.usize(..nodes), rng.usize(..nodes), rng.u32(case % 2..4));
        let edges: Vec<_> = (0..nodes * 3).map(edge).collect();
        let graph = Graph::new(&edges, &[rng.usize(..nodes), rng.usize(..nodes)]);
        let (truth, alone) = (Truth::of(&graph), Search::new(&graph).bfs());
        assert_eq!(alone.path().map_or(f64::INFINITY, |p| p.actions().len() as f64), truth.moves);
        for (threads, storage) in settings() {
            assert_eq!(storage.search(&graph).parallel_bfs(threads).outcome, alone.outcome);
            let exploration = storage.search(&graph).parallel_explore(threads, |_, _| ());
            assert_eq!(exploration.layers, truth.layers(), "case {case}");
            let table = storage.search(&graph).parallel_distances(threads).unwrap();
            let distance = |node| table.get(&node).map_or(f64::INFINITY, f64::from);
            assert!((0..graph.nodes()).map(distance).eq(truth.to_goal.iter().copied()));
        }
    }
}

#[test]
fn limits_stop_every_kind_of_search() {
    let pancakes = Pancakes::new(9).unwrap();
    type Limit = fn(Search<'_, Pancakes>) -> Search<'_, Pancakes>;
    let limits: [(Limit, _); 5] = [
        (|search| search.max_expansions(20_000), StopReason::ExpansionLimit),
        (|search| search.memory_limit(90_000), StopReason::MemoryLimit),
        (|search| search.memory_limit(600_000), StopReason::MemoryLimit),
        (|search| search.max_cost(6), StopReason::CostLimit),
        (|search| search.time_limit(Duration::ZERO), StopReason::TimeLimit),
    ];
    let mut deepest = 0;
    assert_eq!(Search::new(&pancakes).explore(|&stack, _| deepest = stack).stopped, None);
    let cases = settings().flat_map(|s| limits.into_iter().enumerate().map(move |l| (s, l)));
    // A scan fits in the larger memory limit.
    for ((threads, storage), (_, (limit, reason))) in
        cases.filter(|(s, l)| s.1 != Storage::Scan || l.0 != 2)
    {
        let limited = || limit(storage.search(pancakes.clone().starting_at(deepest)));
        assert_eq!(limited().parallel_bfs(threads).stop_reason(), Some(reason));
        assert_eq!(limited().parallel_distances(threads).err(), Some(reason));
        let exploration = limited().parallel_explore(threads, |_, _| ());
        assert_eq!(exploration.stopped, Some(reason));
        assert!(NINE_PANCAKES.starts_with(&exploration.layers));
        match reason {
            StopReason::ExpansionLimit => assert_eq!(exploration.stats.expanded, 20_000),
            StopReason::MemoryLimit => assert!(exploration.stats.peak_bytes <= 600_000),
            _ => {}
        }
    }
}

#[test]
fn ida_star_finds_one_path_at_any_count() {
    let (fifteen, mut rng) = (Tiles::new(4, 4).unwrap(), Rng::with_seed(3));
    let (manhattan, mut most_work) = (fifteen.manhattan(), 0);
    for _ in 0..8 {
        let puzzle = fifteen.starting_at(fifteen.scrambled(&mut rng, 44));
        let alone = Search::new(&puzzle).ida_star(&manhattan);
        let least = Search::new(&puzzle).astar(&manhattan).lower_bound;
        most_work = most_work.max(alone.stats.expanded);
        for threads in [1, 2, 7] {
            let report = Search::new(&puzzle).parallel_ida_star(threads, &manhattan);
            assert_eq!((&report.outcome, report.lower_bound), (&alone.outcome, least));
            let remembering = Search::new(&puzzle).transpositions(1 << 16);
            assert_eq!(
                remembering.parallel_ida_star(threads, &manhattan).path().unwrap().cost(),
                least
            );
            let limited =
                Search::new(&puzzle).max_cost(least - 1).parallel_ida_star(threads, &manhattan);
            assert_eq!(
                (limited.stop_reason(), limited.lower_bound),
                (Some(StopReason::CostLimit), least)
            );
        }
    }
    assert!(most_work > 200_000, "{most_work} is too little to wake the threads");
}

#[test]
fn ida_star_on_threads_keeps_to_the_order_of_goals_and_to_the_limits() {
    // A tree with many goals, at costs that differ little.
    let cost = |n: u64| 1.0 + (n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as f64 / 1024.0;
    let moves = |&n: &u64| [2 * n, 2 * n + 1].map(|child| (child, cost(child)));
    for rare in [30_011, 70_001, 200_003] {
        let tree = from_fn(1, moves, |n| n % rare == 0);
        let alone = Search::new(&tree).ida_star(|_| 0.0);
        assert_eq!(alone.lower_bound, Search::new(&tree).dijkstra().lower_bound);
        for threads in [2, 5] {
            assert_eq!(
                Search::new(&tree).parallel_ida_star(threads, |_| 0.0).outcome,
                alone.outcome
            );
        }
    }
    let finite = from_fn(
        1_u32,
        |&n| (n < 1 << 17).then_some([(2 * n, 1), (2 * n + 1, 2)]).into_iter().flatten(),
        |_| false,
    );
    assert_eq!(Search::new(&finite).parallel_ida_star(3, |_| 0).outcome, Outcome::Unsolvable);
    let report = Search::new(endless_tree()).max_expansions(300_001).parallel_ida_star(3, |_| 0);
    assert_eq!(
        (report.stop_reason(), report.stats.expanded),
        (Some(StopReason::ExpansionLimit), 300_001)
    );
    let report = Search::new(endless_tree())
        .time_limit(Duration::from_millis(30))
        .parallel_ida_star(2, |_| 0);
    assert_eq!(report.stop_reason(), Some(StopReason::TimeLimit));
    let failing =
        |&n: &u64| if n == 500_000 { Err("no") } else { Ok([(2 * n, 1), (2 * n + 1, 1)]) };
    let report = Search::new(try_from_fn(1, failing, |_| false)).parallel_ida_star(2, |_| 0);
    assert_eq!(report.stop_reason(), Some(StopReason::ProblemFailed));
}

#[test]
fn a_search_on_threads_can_be_paused() {
    let tiles = Tiles::new(3, 3).unwrap();
    let hardest = tiles.starting_at(tiles.board(&HARDEST_BOARD).unwrap());
    let alone = Search::new(&hardest).bfs();
    for (threads, storage) in settings() {
        let mut running =
            storage.search(&hardest).begin(search_core::algorithms::ParallelBfs::new(threads));
        let mut memory = 50_000;
        let outcome = loop {
            running.set_memory_limit(memory);
            let report = running.advance(9000);
            match report.stop_reason() {
                Some(StopReason::ExpansionLimit) => {}
                Some(StopReason::MemoryLimit) => memory += memory / 8,
                _ => break report.outcome,
            }
        };
        assert!(memory > 1_000_000 && outcome == alone.outcome);
    }
}

#[test]
fn a_time_limit_stops_an_endless_search() {
    let search = Search::new(endless_tree()).memory_limit(4 << 30);
    let report = search.time_limit(Duration::from_millis(50)).parallel_bfs(2);
    assert_eq!(report.stop_reason(), Some(StopReason::TimeLimit));
}

#[test]
fn progress_comes_on_the_caller_s_thread_and_can_cancel() {
    let (cancel, caller, mut last) = (AtomicBool::new(false), thread::current().id(), 0);
    let search = Search::new(endless_tree()).cancel_on(&cancel);
    let search = search.on_progress(Duration::ZERO, |progress| {
        assert!(thread::current().id() == caller && progress.stats.expanded >= last);
        last = progress.stats.expanded;
        cancel.store(progress.lower_bound >= 16, Relaxed);
    });
    let report = search.parallel_bfs(3);
    assert_eq!(report.stop_reason(), Some(StopReason::Cancelled));
    assert_eq!(report.stats.expanded, last);
}

#[test]
fn packed_states_give_the_same_on_threads() {
    let tiles = Tiles::new(3, 3).unwrap();
    let hardest = Boxed(tiles.starting_at(tiles.board(&HARDEST_BOARD).unwrap()));
    let packed = || Search::new(&hardest).packed();
    assert_eq!(packed().parallel_bfs(3).outcome, Search::new(&hardest).bfs().outcome);
    assert_eq!(
        Search::new(Boxed(&tiles)).packed().parallel_explore(3, |_, _| ()).layers,
        EIGHT_PUZZLE
    );
    assert_eq!(packed().parallel_distances(3).unwrap().get(&hardest.start()), Some(31));
}

#[test]
fn a_search_on_a_rayon_worker_runs_no_other_job_inside_itself() {
    let (pancakes, running) = (Pancakes::new(8).unwrap(), AtomicU64::new(0));
    let job = |number: usize| {
        assert_eq!(running.fetch_add(1, Relaxed), 0, "another job is under way on this thread");
        let search = Storage::nth(number as u64 / 3).search(&pancakes);
        match number % 3 {
            0 => assert_eq!(search.parallel_explore(2, |_, _| ()).stats.stored, 40_320),
            1 => assert_eq!(search.parallel_distances(2).unwrap().stats().stored, 40_320),
            _ => {
                _ = Search::new(endless_tree()).max_expansions(200_000).parallel_ida_star(2, |_| 0)
            }
        }
        running.fetch_sub(1, Relaxed);
    };
    let one_worker = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_worker.scope(|scope| (0..12).for_each(|number| scope.spawn(move |_| job(number))));
}
