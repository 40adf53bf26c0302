//! Limits that several searches share.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use search_core::algorithms::Dijkstra;
use search_core::{Budget, Search, StopReason, Workspace};
use search_tests::algorithm::ALL;
use search_tests::graph::Graph;

const LIMIT: usize = 1 << 20;

fn grid() -> Graph<u32> {
    Graph::grid(&mut Rng::with_seed(1), 40, 1)
}

/// The most that can be reserved.
fn free_bytes(budget: &Budget<'_>) -> usize {
    let (mut fits, mut too_much) = (0, LIMIT + 1);
    while fits + 1 < too_much {
        let bytes = usize::midpoint(fits, too_much);
        *(if budget.reserve(bytes).is_ok() { &mut fits } else { &mut too_much }) = bytes;
    }
    fits
}

#[test]
fn every_search_obeys_the_budget_and_gives_its_memory_back() {
    let (grid, flag) = (grid(), AtomicBool::new(true));
    let nearly_spent = Budget::new().memory_limit(LIMIT);
    let _reserved = nearly_spent.reserve(LIMIT - 2000).unwrap();
    let budgets = [
        (&Budget::new().time_limit(Duration::ZERO), StopReason::TimeLimit),
        (&Budget::new().cancel_on(&flag), StopReason::Cancelled),
        (&nearly_spent, StopReason::MemoryLimit),
    ];
    for (budget, reason) in budgets {
        let search = || Search::new(&grid).within(budget);
        for algorithm in ALL {
            assert_eq!(algorithm.blind(search()).stop_reason(), Some(reason), "{algorithm:?}");
        }
        assert_eq!(search().explore(|_, _| ()).stopped, Some(reason));
        assert_eq!(search().distances().err(), Some(reason));
    }
    assert_eq!(free_bytes(&nearly_spent), 2000);
}

#[test]
fn a_search_inside_a_search_sees_what_the_outer_one_holds() {
    let (grid, budget) = (grid(), Budget::new().memory_limit(LIMIT));
    let mut least_free = LIMIT;
    let outer = Search::new(&grid).within(&budget).astar(|&at| {
        let inner = Search::new(&grid).within(&budget).starts([at]).max_expansions(1).bfs();
        least_free = least_free.min(free_bytes(&budget));
        inner.lower_bound.min(1)
    });
    let held = LIMIT - least_free;
    assert!((outer.stats.peak_bytes / 2..outer.stats.peak_bytes * 33 / 32).contains(&held));
    assert!(budget.stats().expanded > outer.stats.expanded + 1000);
}

#[test]
fn a_workspace_counts_against_the_budget_that_it_last_ran_in() {
    let (grid, mut workspace) = (grid(), Workspace::new());
    let [first, second] = [(); 2].map(|()| Budget::new().memory_limit(LIMIT));
    let mut peak = |budget, expansions| {
        let search = Search::new(&grid).within(budget).reuse(&mut workspace);
        search.max_expansions(expansions).dijkstra().stats.peak_bytes
    };
    let early = peak(&first, 500);
    assert_eq!(free_bytes(&first), LIMIT - early);
    let later = peak(&second, 1000);
    assert_eq!([&first, &second].map(free_bytes), [LIMIT, LIMIT - later]);
    drop(workspace);
    assert_eq!(free_bytes(&second), LIMIT);
}

#[test]
fn a_paused_search_counts_even_if_it_may_not_go_on() {
    let (grid, budget) = (grid(), Budget::new().memory_limit(LIMIT));
    let mut running = Search::new(&grid).within(&budget).begin(Dijkstra::new());
    let stats = [(); 2].map(|()| running.advance(100).stats)[1];
    assert_eq!((budget.stats().expanded, budget.stats().stored), (200, stats.stored));
    running.set_memory_limit(100);
    assert_eq!(running.advance(500).stop_reason(), Some(StopReason::MemoryLimit));
    assert_eq!(free_bytes(&budget), LIMIT - stats.peak_bytes);
    running.set_memory_limit(LIMIT);
    let others = budget.reserve(free_bytes(&budget)).unwrap();
    assert_eq!(running.advance(u64::MAX).stop_reason(), Some(StopReason::MemoryLimit));
    drop(others);
    assert_eq!(running.advance(u64::MAX).outcome, Search::new(&grid).dijkstra().outcome);
    drop(running);
    assert_eq!(free_bytes(&budget), LIMIT);
}

#[test]
fn progress_has_the_totals_of_all_searches() {
    let (grid, flag, seen) = (grid(), AtomicBool::new(false), RefCell::new(Vec::new()));
    let budget = Budget::new().cancel_on(&flag).on_progress(Duration::ZERO, |totals| {
        seen.borrow_mut().push(totals.expanded);
        flag.store(totals.expanded > 5000, Relaxed);
    });
    let finished = Cell::new(0);
    while Search::new(&grid).within(&budget).dijkstra().path().is_some() {
        finished.set(finished.get() + 1);
    }
    assert_eq!((finished.get(), budget.check()), (3, Err(StopReason::Cancelled)));
    assert!(seen.borrow().is_sorted());
}

#[test]
fn a_reservation_that_cannot_grow_stays_as_it_was() {
    let budget = Budget::new().memory_limit(LIMIT);
    let mut reservation = budget.reserve(1000).unwrap();
    assert_eq!(reservation.resize(usize::MAX), Err(StopReason::MemoryLimit));
    assert_eq!(free_bytes(&budget), LIMIT - 1000);
    assert_eq!((reservation.resize(10), free_bytes(&budget)), (Ok(()), LIMIT - 10));
    for absurd in [usize::MAX, usize::MAX / 4] {
        assert_eq!(Budget::new().reserve(absurd).err(), Some(StopReason::OutOfResources));
    }
}
