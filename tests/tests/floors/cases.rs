//! Floors on which other solvers hang or answer wrongly.

use halloween::{Cell, Floor, Ghost, Solver, Status};
use search_tests::floor_oracle::{drawn, is_legal};

use crate::ALGORITHMS;

fn assert_steps(rows: &str, trips: &[[(u32, u32); 2]], expected: Option<usize>) {
    let floor = drawn(rows, trips);
    for algorithm in ALGORITHMS {
        let solution = Solver::new().algorithm(algorithm).solve(&floor);
        assert_eq!((solution.steps(), solution.stop_reason()), (expected, None), "{algorithm:?}");
        assert!(solution.plan().is_none_or(|plan| is_legal(&floor, plan)));
    }
}

#[test]
fn a_wall_in_the_way() {
    assert_steps(".@.", &[[(0, 0), (2, 0)]], None);
}

#[test]
fn one_of_two_hundred_walled_in_needs_no_search() {
    let walls = Floor::new(40, 40, |cell| cell.y != 38).unwrap();
    let ghosts = (0..200).map(|it| Ghost {
        start: Cell::new(it % 40, it / 40),
        goal: Cell::new(39 - it % 40, if it == 199 { 39 } else { 30 + it / 40 }),
    });
    let solution = halloween::solve(&walls.with_ghosts(ghosts).unwrap());
    assert_eq!((solution.status(), solution.stats().expanded), (Status::Unsolvable, 0));
}

#[test]
fn a_swap_by_a_siding() {
    assert_steps("@.@/...", &[[(0, 1), (2, 1)], [(2, 1), (0, 1)]], Some(4));
}

#[test]
fn three_ways_that_cross() {
    let trips = [[(1, 3), (2, 0)], [(0, 2), (3, 1)], [(2, 3), (1, 0)]];
    assert_steps("@..@/..../..../@..@", &trips, Some(5));
}

#[test]
fn a_goal_on_the_way_of_another() {
    assert_steps(".@../..@./@.@./....", &[[(1, 2), (2, 3)], [(3, 2), (1, 3)]], Some(5));
}

#[test]
fn a_ghost_at_home_steps_aside() {
    assert_steps("@.@/...", &[[(1, 1), (1, 1)], [(0, 1), (2, 1)]], Some(2));
}

#[test]
fn everyone_at_home() {
    assert_steps("...", &[[(0, 0), (0, 0)], [(2, 0), (2, 0)]], Some(0));
    assert_steps("...", &[], Some(0));
}

#[test]
fn a_full_room_turns() {
    let trips = [[(0, 0), (1, 0)], [(1, 0), (1, 1)], [(1, 1), (0, 1)], [(0, 1), (0, 0)]];
    assert_steps("../..", &trips, Some(1));
}

#[test]
fn a_full_ring_of_many_turns_but_cannot_reorder() {
    let ring: Vec<(u32, u32)> = (0..20)
        .map(|x| (x, 0))
        .chain([(19, 1)])
        .chain((0..20).rev().map(|x| (x, 2)))
        .chain([(0, 1)])
        .collect();
    let rows = format!("{0}/.{1}./{0}", ".".repeat(20), "@".repeat(18));
    let mut trips: Vec<_> = (0..42).map(|it| [ring[it], ring[(it + 3) % 42]]).collect();
    assert_eq!(halloween::solve(&drawn(&rows, &trips)).steps(), Some(3));
    (trips[0][1], trips[1][1]) = (trips[1][1], trips[0][1]);
    assert_eq!(halloween::solve(&drawn(&rows, &trips)).status(), Status::Unsolvable);
}

#[test]
fn a_packed_room_beside_a_vast_hall() {
    // The hall's cells leave no room for all eight ghosts in one packed state.
    let room = |cell: Cell| cell.x < 3 && cell.y < 3;
    let at = |index: u32| Cell::new(index % 3, index / 3);
    let ghosts = (0..)
        .zip([4, 2, 8, 0, 7, 1, 3, 5])
        .map(|(start, goal)| Ghost { start: at(start), goal: at(goal) });
    let alone = Floor::new(3, 3, room).unwrap().with_ghosts(ghosts.clone()).unwrap();
    let beside =
        Floor::new(264, 260, |cell| room(cell) || cell.x > 3).unwrap().with_ghosts(ghosts).unwrap();
    let solution = halloween::solve(&beside);
    assert_eq!(solution.steps(), Some(halloween::solve(&alone).steps().unwrap()));
    assert!(is_legal(&beside, solution.plan().unwrap()));
}
