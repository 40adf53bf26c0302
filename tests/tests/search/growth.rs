//! A hash table that grows under a search which must keep time.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use search_core::algorithms::{Bfs, Dijkstra};
use search_core::{Advance, Outcome, Report, Search, SearchProblem, from_fn};

const STATES: u32 = 1_500_000;

thread_local! {
    static HASHES: Cell<u64> = const { Cell::new(0) };
}

/// Counting its hashes measures the work of growing, with no clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Counted(u32);

impl Hash for Counted {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        HASHES.set(HASHES.get() + 1);
        self.0.hash(hasher);
    }
}

/// Each state is met again much later, so one that the table had lost would be stored twice.
fn tree() -> impl SearchProblem<State = Counted, Action = (), Cost = u32> {
    let moves =
        |&Counted(at): &Counted| [2 * at, 2 * at + 1, at / 3].map(|to| (Counted(to % STATES), 1));
    from_fn(Counted(1), moves, |_| false)
}

/// Runs it to its end. Returns the last report, and the most hashes in one slice.
fn in_slices(
    mut search: impl Advance<Report<Counted, (), u32>>,
) -> (Report<Counted, (), u32>, u64) {
    let mut most = 0;
    loop {
        HASHES.set(0);
        let report = search.advance(1000);
        most = most.max(HASHES.get());
        if !search.is_paused() {
            return (report, most);
        }
    }
}

#[test]
fn no_slice_moves_the_whole_table() {
    let bfs = in_slices(Search::new(tree()).begin(Bfs::new()));
    for (report, most) in [bfs, in_slices(Search::new(tree()).begin(Dijkstra::new()))] {
        assert_eq!((report.outcome, report.stats.stored), (Outcome::Unsolvable, STATES.into()));
        assert!(most < 40_000, "{most}");
    }
}

#[test]
fn a_search_with_a_time_limit_reads_the_clock_while_its_table_grows() {
    let most = Cell::new(0);
    let search = Search::new(tree()).time_limit(Duration::from_secs(3600));
    let report =
        search.on_progress(Duration::ZERO, |_| most.set(most.get().max(HASHES.take()))).bfs();
    assert_eq!((report.outcome, report.stats.stored), (Outcome::Unsolvable, STATES.into()));
    assert!(most.get() < 100_000, "{most:?}");
}

#[test]
fn slices_need_no_more_memory_than_one_run() {
    let limit = Search::new(tree()).bfs().stats.peak_bytes;
    let (report, _) = in_slices(Search::new(tree()).memory_limit(limit).begin(Bfs::new()));
    assert_eq!((report.outcome, report.stats.stored), (Outcome::Unsolvable, STATES.into()));
}
