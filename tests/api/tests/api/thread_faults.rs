//! Searches on several threads, with plugins that fail or are awkward.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use search_core::{Outcome, Search, StopReason, from_fn, try_from_fn};

#[test]
fn states_on_the_heap_give_the_same_path() {
    let swaps = |word: &Vec<u8>| {
        let swapped = |at| [&word[..at], &[word[at + 1], word[at]], &word[at + 2..]].concat();
        (0..word.len() - 1).map(|at| (swapped(at), 1)).collect::<Vec<_>>()
    };
    let reverse = from_fn(b"abcdefgh".to_vec(), swaps, |word| word == b"hgfedcba");
    let alone = Search::new(&reverse).bfs();
    assert_eq!(alone.path().unwrap().cost(), 8 * 7 / 2);
    assert_eq!(Search::new(&reverse).parallel_bfs(3).outcome, alone.outcome);
}

#[test]
fn a_panic_in_the_plugin_reaches_the_caller() {
    for (threads, bad) in [(1, 50_000), (2, 32_768), (2, 65_535), (7, 50_000)] {
        let children = |&n: &u64| {
            if n == bad {
                panic::resume_unwind(Box::new(n));
            }
            [(2 * n, 1), (2 * n + 1, 1)]
        };
        let search = Search::new(from_fn(1, children, |_| false));
        let panic = panic::catch_unwind(AssertUnwindSafe(|| search.parallel_bfs(threads)));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&bad));
    }
}

#[test]
fn a_plugin_s_faults_stop_the_search() {
    let failing = |&n: &u64| if n == 50_000 { Err("no") } else { Ok([(2 * n, 1), (2 * n + 1, 1)]) };
    let report = Search::new(try_from_fn(1, failing, |_| false)).parallel_bfs(2);
    assert_eq!(report.stop_reason(), Some(StopReason::ProblemFailed));
    let negative = |&n: &i64| [(2 * n, 1), (2 * n + 1, if n == 50_000 { -1 } else { 1 })];
    let report = Search::new(from_fn(1, negative, |_| false)).parallel_bfs(2);
    assert_eq!(report.stop_reason(), Some(StopReason::InvalidCost));
}

#[test]
fn a_fault_past_the_goal_is_not_met_at_any_count() {
    let moves = |&n: &i64| [(2 * n, 1), (2 * n + 1, if n == 60_000 { -1 } else { 1 })];
    let problem = from_fn(1, moves, |&n| n == 80_000);
    for threads in [1, 2, 7] {
        assert_eq!(Search::new(&problem).parallel_bfs(threads).path().map(|p| p.cost()), Some(16));
    }
}

#[test]
fn a_problem_may_use_rayon_while_every_worker_waits_for_a_search() {
    use rayon::prelude::*;
    let children =
        |&n: &u64| (0..2).into_par_iter().map(|bit| (2 * n + bit, 1_u32)).collect::<Vec<_>>();
    let tree = from_fn(1, children, |&n| n == 2000);
    let costs = (0..2 * rayon::current_num_threads()).into_par_iter().with_max_len(1);
    let mut costs = costs
        .map(|_| Search::new(&tree).parallel_bfs(2).path().map(|path| path.cost()))
        .collect::<Vec<_>>();
    costs.dedup();
    assert_eq!(costs, [Some(10)]);
}

/// Each state of a long line has a dead end beside it, and those wait until the line is finished.
#[test]
fn ida_star_on_threads_copies_a_deep_path_only_now_and_then() {
    static CLONES: AtomicU64 = AtomicU64::new(0);
    #[derive(Debug, PartialEq, Eq, Hash)]
    struct Counted(u32);
    impl Clone for Counted {
        fn clone(&self) -> Self {
            CLONES.fetch_add(1, Relaxed);
            Self(self.0)
        }
    }
    let moves = |&Counted(n): &Counted| {
        let onward =
            (n % 2 == 0 && n < 200_000).then(|| [(Counted(n + 1), 0), (Counted(n + 2), 0)]);
        onward.into_iter().flatten()
    };
    let report = Search::new(from_fn(Counted(0), moves, |_| false)).parallel_ida_star(2, |_| 0);
    assert_eq!(report.outcome, Outcome::Unsolvable);
    assert!(CLONES.load(Relaxed) < 100 * report.stats.expanded, "{CLONES:?}");
}
