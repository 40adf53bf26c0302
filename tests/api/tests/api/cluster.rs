//! What a healthy cluster finds, and the limits that it obeys.

use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use search_core::{Outcome, Search, SearchProblem, StopReason, from_fn};
use search_examples::{pancakes::Pancakes, tiles::Tiles};
use search_tests::published::{EIGHT_PUZZLE, HARDEST_BOARD, assert_solves_hardest_board};
use search_tests::{boxed::Boxed, graph::Graph, graph_oracle::Truth, storage::Storage};

use crate::loopback::{members, run};

pub fn endless_plane() -> impl SearchProblem<State = (u32, u32), Action = (), Cost = u32> + Sync {
    from_fn((0, 0), |&(x, y)| [((x + 1, y), 2), ((x, y + 1), 3)], |_| false)
}

#[test]
fn the_eight_puzzle_has_its_published_layers_and_diameter() {
    let tiles = Tiles::new(3, 3).unwrap();
    let hardest = tiles.starting_at(tiles.board(&HARDEST_BOARD).unwrap());
    for (count, storage) in
        [1, 2, 3].into_iter().flat_map(|count| Storage::FOR_PATHS.map(|storage| (count, storage)))
    {
        let results = run(&mut members(count), |_, cluster| {
            let search = |tiles| storage.search(tiles);
            let mut visited = 0;
            let exploration = search(&tiles).cluster_explore(cluster, |_, _| visited += 1).unwrap();
            assert_eq!((&exploration.layers[..], exploration.stopped), (&EIGHT_PUZZLE[..], None));
            let stats = exploration.stats;
            assert_eq!(
                (stats.stored, stats.expanded, stats.generated),
                (181_440, 181_440, 483_840)
            );
            assert_eq!(stats.sent_bytes > 0, count > 1);
            assert!(visited * count < 200_000, "{visited} states is an unfair share");
            search(&hardest).cluster_bfs(cluster).unwrap().outcome
        });
        let Outcome::Solved(path) = &results[0] else { panic!("{results:?}") };
        assert_solves_hardest_board(path.actions());
        assert!(results.iter().all(|outcome| *outcome == results[0]));
    }
}

#[test]
fn packed_states_give_the_published_layers_and_diameter() {
    let tiles = Tiles::new(3, 3).unwrap();
    let hardest = Boxed(tiles.starting_at(tiles.board(&HARDEST_BOARD).unwrap()));
    run(&mut members(2), |_, cluster| {
        let exploration = Search::new(Boxed(&tiles)).packed().cluster_explore(cluster, |_, _| ());
        assert_eq!(exploration.unwrap().layers, EIGHT_PUZZLE);
        let report = Search::new(&hardest).packed().cluster_bfs(cluster).unwrap();
        assert_solves_hardest_board(report.path().unwrap().actions());
    });
}

#[test]
fn random_graphs_match_the_oracle() {
    let mut rng = Rng::with_seed(6);
    let mut clusters = [1, 2, 3, 5].map(members);
    for case in 0..40 {
        let nodes = rng.usize(1..150);
        let (graph, storage) =
            (Graph::<u32>::random(&mut rng, nodes, 50.0), Storage::nth(rng.u64(..)));
        let truth = Truth::of(&graph);
        let search = || storage.search(&graph).starts(graph.starts.clone());
        let results = run(&mut clusters[case % 4], |_, cluster| {
            let mut visits = Vec::new();
            let visit = |&node: &usize, depth| visits.push((node, depth as f64));
            assert_eq!(search().cluster_explore(cluster, visit).unwrap().layers, truth.layers());
            let report = search().cluster_bfs(cluster).unwrap();
            assert_eq!(report.lower_bound, search().bfs().lower_bound, "case {case}");
            match report.outcome {
                Outcome::Solved(path) => {
                    assert!(graph.goals.contains(&graph.replay(&path)));
                    assert_eq!(path.actions().len() as f64, truth.moves, "case {case}");
                }
                Outcome::Unsolvable => assert!(truth.moves.is_infinite(), "case {case}"),
                Outcome::Stopped(stop) => panic!("case {case}: {stop:?}"),
            }
            visits
        });
        let mut visits = results.concat();
        visits.sort_by_key(|&(node, _)| node);
        let reachable = truth.depth.iter().copied().enumerate().filter(|node| node.1.is_finite());
        assert_eq!(visits, reachable.collect::<Vec<_>>(), "case {case}");
    }
}

#[test]
fn states_may_be_large_and_problems_need_not_be_sync() {
    run(&mut members(2), |_, cluster| {
        // Larger than a round's cargo, and than timely's buffers.
        let padding = Rc::new("-".repeat(1_200_000));
        let grow = |word: &String| ["a", "b"].map(|letter| (format!("{word}{letter}"), 1));
        let words = from_fn(padding.to_string(), grow, |word| &word[padding.len()..] == "bab");
        assert_eq!(Search::new(&words).cluster_bfs(cluster).unwrap().path().unwrap().cost(), 3);
    });
}

#[test]
fn the_limit_on_expansions_is_exact_over_all_processes() {
    let pancakes = Pancakes::new(9).unwrap();
    run(&mut members(3), |_, cluster| {
        for limit in [0, 1, 9, 70, 30_000] {
            let search = || Search::new(&pancakes).max_expansions(limit);
            let exploration = search().cluster_explore(cluster, |_, _| ()).unwrap();
            assert_eq!(exploration.stopped, Some(StopReason::ExpansionLimit));
            assert_eq!(exploration.stats.expanded, limit);
            assert_eq!(exploration.layers, search().explore(|_, _| ()).layers);
        }
        let line = from_fn(0, |&at| [(at + 1, 1)], |&at| at == 5);
        assert!(
            Search::new(&line).max_expansions(5).cluster_bfs(cluster).unwrap().path().is_some()
        );
    });
}

#[test]
fn the_cost_limit_stops_an_endless_search() {
    run(&mut members(3), |_, cluster| {
        let report = Search::new(endless_plane()).max_cost(21).cluster_bfs(cluster).unwrap();
        assert_eq!((report.stop_reason(), report.lower_bound), (Some(StopReason::CostLimit), 22));
    });
}

#[test]
fn one_process_s_time_limit_stops_all() {
    run(&mut members(3), |index, cluster| {
        let limit = if index == 1 { Duration::from_secs(2) } else { Duration::MAX };
        let report = Search::new(endless_plane()).time_limit(limit).cluster_bfs(cluster).unwrap();
        assert_eq!(report.stop_reason(), Some(StopReason::TimeLimit));
    });
}

#[test]
fn progress_is_told_and_one_process_can_cancel_all() {
    run(&mut members(3), |index, cluster| {
        let (cancel, mut last) = (AtomicBool::new(false), (0, 0));
        let search = Search::new(endless_plane()).cancel_on(&cancel);
        let search = search.on_progress(Duration::ZERO, |progress| {
            assert!(progress.stats.expanded >= last.0 && progress.lower_bound >= last.1);
            last = (progress.stats.expanded, progress.lower_bound);
            cancel.store(index == 2 && progress.lower_bound >= 100, Relaxed);
        });
        let exploration = search.cluster_explore(cluster, |_, _| ()).unwrap();
        assert_eq!(exploration.stopped, Some(StopReason::Cancelled));
        assert!(exploration.layers.len() >= 50 && last.0 > 0);
        assert!(exploration.layers.iter().zip(1..).all(|(&size, expected)| size == expected));
    });
}

#[test]
fn a_time_limit_ends_the_wait_for_peers() {
    let mut members = members(2);
    let search = Search::new(endless_plane()).time_limit(Duration::from_millis(20));
    let report = search.cluster_bfs(&mut members[1]).unwrap();
    assert_eq!(report.stop_reason(), Some(StopReason::TimeLimit));
}
