//! What is left when a search is stopped.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use halloween::{Algorithm, Generator, Solver, Status};
use search_core::StopReason;
use search_tests::floor_oracle::{is_legal, random_floor};

use crate::ALGORITHMS;

#[test]
fn any_memory_limit_gives_the_answer_or_a_true_bound() {
    let mut stops = 0;
    for (seed, ghosts) in (0..6).zip([2, 3, 4].into_iter().cycle()) {
        let floor = Generator::new(seed).size(9, 8).ghosts(ghosts).hard(true).generate().unwrap();
        let steps = halloween::solve(&floor).steps().unwrap();
        for (algorithm, bytes) in
            ALGORITHMS.into_iter().flat_map(|it| (0..11).map(move |k| (it, 1 << (2 * k))))
        {
            let solution = Solver::new().algorithm(algorithm).memory_limit(bytes).solve(&floor);
            assert!(solution.stats().peak_bytes <= bytes);
            assert!(solution.lower_bound().unwrap() <= steps);
            assert!(solution.plan().is_none_or(|plan| is_legal(&floor, plan)));
            match solution.status() {
                Status::Stopped(StopReason::MemoryLimit) => stops += 1,
                _ => assert_eq!(solution.steps(), Some(steps)),
            }
        }
    }
    assert!((50..250).contains(&stops), "{stops}");
}

#[test]
fn the_plain_algorithms_stop_although_a_step_has_countless_successors() {
    let floor = random_floor(&mut Rng::with_seed(1), (14, 14), 0, 120);
    for algorithm in [Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::AStar] {
        let solver = || Solver::new().algorithm(algorithm);
        let by_memory = solver().memory_limit(1 << 20).solve(&floor);
        let by_time = solver().time_limit(Duration::from_millis(5)).solve(&floor);
        assert_eq!(by_memory.stop_reason(), Some(StopReason::MemoryLimit));
        assert_eq!(by_time.stop_reason(), Some(StopReason::TimeLimit));
    }
}

#[test]
fn a_cancelled_crowd_keeps_its_best_plan() {
    let floor = Generator::new(1).ghosts(8).hard(true).generate().unwrap();
    let mut generator = Generator::new(1).ghosts(12);
    let crowded = std::iter::repeat_with(|| generator.generate().unwrap()).nth(6).unwrap();
    for (floor, needs_plan) in [(floor, false), (crowded, true)] {
        let flag = AtomicBool::new(false);
        let mut last_bound = 0;
        let solver = Solver::new().cancel_on(&flag).on_progress(Duration::ZERO, |progress| {
            assert!(
                progress.lower_bound >= std::mem::replace(&mut last_bound, progress.lower_bound)
            );
            let is_enough =
                if needs_plan { progress.upper_bound.is_some() } else { progress.lower_bound > 30 };
            flag.store(is_enough, Relaxed);
        });
        let solution = solver.solve(&floor);
        assert_eq!((solution.stop_reason(), solution.steps()), (Some(StopReason::Cancelled), None));
        assert!(!needs_plan || is_legal(&floor, solution.plan().unwrap()));
        assert!(solution.plan().is_none_or(|plan| Some(plan.steps()) > solution.lower_bound()));
    }
}

#[test]
fn a_crowd_is_solved_in_less_memory_than_plain_distance_tables_take() {
    let floor = random_floor(&mut Rng::with_seed(3), (100, 100), 0, 150);
    // Such tables alone would take 3,000,000 bytes.
    let solution = Solver::new().memory_limit(2_900_000).solve(&floor);
    assert_eq!(solution.steps(), Some(halloween::solve(&floor).steps().unwrap()));
    assert!(is_legal(&floor, solution.plan().unwrap()));
}

#[test]
fn a_share_of_the_memory_gives_the_same_plan_or_none() {
    let (mut same, mut stops) = (0, 0);
    for (seed, ghosts) in (0..8).zip([2, 3, 4, 5].into_iter().cycle()) {
        let floor = Generator::new(seed).size(12, 10).ghosts(ghosts).generate().unwrap();
        let whole = halloween::solve(&floor);
        for bytes in (10..24).map(|power| 1 << power) {
            let shared = Solver::new().memory_share(bytes).solve(&floor);
            assert!(shared.stats().peak_bytes <= bytes);
            if shared.stop_reason() == Some(StopReason::MemoryLimit) {
                stops += 1;
            } else {
                assert_eq!(shared.plan(), whole.plan());
                same += 1;
            }
        }
    }
    assert!(same > 20 && stops > 20, "{same} {stops}");
}
