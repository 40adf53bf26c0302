//! One workspace for many searches.

use allocation_counter::measure;
use fastrand::Rng;
use search_core::{Outcome, StopReason, Workspace};
use search_tests::algorithm::{Algorithm, every_way};
use search_tests::graph::Graph;
use search_tests::storage::Storage;

fn grid() -> Graph<u32> {
    Graph::grid(&mut Rng::with_seed(1), 200, 1)
}

fn uses_the_workspace(way: &(Algorithm, Storage)) -> bool {
    way.0.uses_the_workspace()
}

#[test]
fn a_repeated_query_allocates_only_its_path_and_gives_the_same_one() {
    let grid = grid();
    for (algorithm, storage) in every_way().filter(uses_the_workspace) {
        let mut workspace = Workspace::new();
        let mut query = || algorithm.blind(storage.search(&grid).reuse(&mut workspace)).outcome;
        // The queue's buffers take a few rounds to reach their sizes.
        let first = [(); 4].map(|()| query());
        let allocated = measure(|| assert_eq!(query(), first[0]));
        let Outcome::Solved(path) = &first[0] else { panic!("a grid can be crossed") };
        let path_bytes = 100 * path.states().len() as u64;
        assert!(allocated.bytes_total < path_bytes, "{algorithm:?}: {allocated:?}");
    }
}

#[test]
fn a_large_workspace_does_not_fail_a_small_limit() {
    let (large, small) = (grid(), Graph::new(&[(0, 1, 1)], &[1]));
    for (algorithm, storage) in every_way().filter(uses_the_workspace) {
        let mut workspace = Workspace::new();
        let kept = algorithm.blind(storage.search(&large).reuse(&mut workspace)).stats.peak_bytes;
        for limit in [kept + 100, kept, kept * 3 / 4, kept / 2, 20_000] {
            let search = other(storage).search(&small).reuse(&mut workspace).memory_limit(limit);
            assert!(algorithm.blind(search).path().is_some(), "{algorithm:?} within {limit}");
        }
    }
}

#[test]
fn ida_star_does_not_allocate_for_each_node() {
    let grid = grid();
    let search = || Storage::Hashed.search(&grid).max_expansions(200_000).ida_star(|_| 0);
    assert!(measure(|| assert_eq!(search().stats.expanded, 200_000)).count_total < 30);
}

#[test]
fn a_workspace_survives_a_panic_in_the_plugin() {
    let grid = grid();
    for (algorithm, storage) in every_way().filter(uses_the_workspace) {
        let mut workspace = Workspace::new();
        let search = storage.search(&grid).reuse(&mut workspace);
        let search = search.on_progress(std::time::Duration::ZERO, |progress| {
            if progress.stats.expanded > 100 {
                std::panic::resume_unwind(Box::new(()));
            }
        });
        let doomed = std::panic::AssertUnwindSafe(|| algorithm.blind(search));
        assert!(std::panic::catch_unwind(doomed).is_err());
        // A search of another kind comes between, which cannot clear what the panic left.
        let between =
            other(storage).search(&grid).reuse(&mut workspace).max_expansions(0).dijkstra();
        assert_eq!(between.stop_reason(), Some(StopReason::ExpansionLimit));
        let after = algorithm.blind(storage.search(&grid).reuse(&mut workspace));
        assert_eq!(after.outcome, algorithm.blind(storage.search(&grid)).outcome);
    }
}

fn other(storage: Storage) -> Storage {
    Storage::FOR_PATHS[(storage as usize + 1) % 3]
}
