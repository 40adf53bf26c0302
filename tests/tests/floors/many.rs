//! Many ghosts: first plans, gaps and seeds.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use halloween::{Cell, Floor, Generator, Ghost, Solver, Status};
use search_core::StopReason;
use search_tests::floor_oracle::{fewest_steps, is_legal, random_floor};

#[test]
fn a_first_plan_or_one_within_a_gap_agrees_with_the_oracle() {
    let mut rng = Rng::with_seed(6);
    let (mut unproved, mut unsolvable) = (0, 0);
    for round in 0..600 {
        let (size, ghosts) = [((3, 3), 4), ((4, 2), 4), ((3, 2), 5), ((2, 4), 4)][round % 4];
        let floor = random_floor(&mut rng, size, 20, ghosts);
        let expected = fewest_steps(&floor);
        unsolvable += usize::from(expected.is_none());
        for (solver, percent) in
            [(Solver::new().first(true), None), (Solver::new().gap(50.0), Some(50))]
        {
            let solution = solver.solve(&floor);
            assert_eq!(solution.status() == Status::Unsolvable, expected.is_none(), "{floor:?}");
            let Some((bound, expected)) = solution.lower_bound().zip(expected) else { continue };
            let plan = solution.plan().unwrap();
            assert!(is_legal(&floor, plan) && bound <= expected, "{floor:?}");
            assert!(percent.is_none_or(|percent| 100 * plan.steps() <= (100 + percent) * bound));
            let stop = (plan.steps() > bound).then_some(StopReason::GoodEnough);
            assert_eq!(solution.stop_reason(), stop);
            unproved += usize::from(stop.is_some());
        }
    }
    assert!(unproved > 100 && unsolvable > 100, "{unproved} {unsolvable}");
}

#[test]
fn a_gap_that_is_no_positive_number_asks_for_a_proof() {
    let floor = Generator::new(2).size(9, 8).ghosts(4).hard(true).generate().unwrap();
    for percent in [0.0, -5.0, f64::NAN] {
        assert_eq!(
            Solver::new().gap(percent).solve(&floor).plan(),
            halloween::solve(&floor).plan()
        );
    }
}

#[test]
fn a_dense_crowd_is_negotiated_and_gets_the_same_plan_every_time() {
    // Four rooms with two doors each.
    let is_wall = |it: Cell| (it.x == 7 && it.y % 7 != 3) || (it.y == 7 && it.x % 7 != 3);
    let walls = Floor::new(15, 15, |cell| !is_wall(cell)).unwrap();
    let open = random_floor(&mut Rng::with_seed(1), (15, 15), 0, 70);
    let ghosts = open.ghosts().iter().filter(|it| !is_wall(it.start) && !is_wall(it.goal));
    let floor = walls.with_ghosts(ghosts.copied()).unwrap();
    let solve = || Solver::new().gap(30.0).solve(&floor);
    let (first, second) = (solve(), solve());
    assert!(is_legal(&floor, first.plan().unwrap()));
    assert_eq!((first.method(), first.plan()), ("negotiation", second.plan()));
}

#[test]
fn a_long_train_is_pushed_without_running_out_of_stack() {
    // The hindmost comes first in the list, so it moves first and pushes all the others.
    let out = (0..4000).map(|x| Cell::new(x, 0));
    let back = (0..4000).rev().map(|x| Cell::new(x, 2));
    let cells = Vec::from_iter(out.chain([Cell::new(3999, 1)]).chain(back));
    let is_corridor = |it: Cell| it.y != 1 || it.x == 3999;
    let ghosts = (0..5000).map(|it| Ghost { start: cells[it], goal: cells[it + 2] });
    let floor = Floor::new(4000, 3, is_corridor).unwrap().with_ghosts(ghosts).unwrap();
    let solve = move || Solver::new().first(true).solve(&floor).steps();
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(solve).unwrap();
    assert_eq!(thread.join().unwrap(), Some(2));
}

#[test]
fn a_train_in_a_corridor_with_a_siding_needs_no_swap() {
    let ghosts =
        (0..1000).map(|x| Ghost { start: Cell::new(x + 2, 0), goal: Cell::new(x + 1002, 0) });
    let floor =
        Floor::new(2010, 2, |it| it.y == 0 || it.x == 1).unwrap().with_ghosts(ghosts).unwrap();
    assert_eq!(Solver::new().first(true).solve(&floor).steps(), Some(1000));
}

#[test]
fn a_long_detour_has_a_plan_well_before_its_proof() {
    // Two ghosts must change order, and the only siding is at the far end of the corridor.
    let ghosts = [(0, 3), (1, 2)]
        .map(|(from, to)| Ghost { start: Cell::new(from, 0), goal: Cell::new(to, 0) });
    let floor =
        Floor::new(4000, 2, |it| it.y == 0 || it.x == 3998).unwrap().with_ghosts(ghosts).unwrap();
    let has_plan = AtomicBool::new(false);
    let solver = Solver::new().cancel_on(&has_plan).on_progress(Duration::ZERO, |now| {
        has_plan.store(now.upper_bound.is_some(), Relaxed);
    });
    let solution = solver.solve(&floor);
    assert!(is_legal(&floor, solution.plan().unwrap()));
    assert!(solution.stats().expanded < 100_000, "{:?}", solution.stats());
}

#[test]
fn a_seed_picks_the_plan() {
    let floor = random_floor(&mut Rng::with_seed(8), (12, 12), 0, 40);
    let plan = |seed| Solver::new().seed(seed).solve(&floor).plan().cloned().unwrap();
    assert!(plan(1) == plan(1) && plan(1) != plan(2) && plan(1).steps() == plan(2).steps());
}

#[test]
fn no_livelock_in_a_maze_lasts_as_long_as_some_other_ghost_is_on_its_way() {
    let mut generator = Generator::new(1).ghosts(12);
    let runner = Ghost { start: Cell::new(0, 17), goal: Cell::new(1000, 17) };
    for _ in 0..20 {
        let maze = generator.generate().unwrap();
        let floor = Floor::new(1001, 18, |cell| cell.y == 17 || maze.is_corridor(cell)).unwrap();
        let floor = floor.with_ghosts(maze.ghosts().iter().copied().chain([runner])).unwrap();
        assert_eq!(Solver::new().first(true).solve(&floor).steps(), Some(1000));
    }
}
