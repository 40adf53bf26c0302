//! Random floors, against the oracle and against each other.

use fastrand::Rng;
use halloween::{Algorithm, Cell, Floor, Generator, Puzzle, Solver, Status};
use search_core::Checker;
use search_tests::floor_oracle::{fewest_steps, is_legal, random_floor};
use search_tests::storage::stored;

use crate::ALGORITHMS;

fn assert_answer(floor: &Floor, algorithm: Algorithm, expected: Option<usize>) {
    let solution = Solver::new().algorithm(algorithm).solve(floor);
    let status = if expected.is_some() { Status::Optimal } else { Status::Unsolvable };
    assert_eq!(
        (solution.status(), solution.steps()),
        (status, expected),
        "{algorithm:?} {floor:?}"
    );
    assert_eq!(solution.plan().map(|plan| plan.steps()), expected);
    assert!(solution.plan().is_none_or(|plan| is_legal(floor, plan)), "{algorithm:?} {floor:?}");
}

fn by_plain_search(floor: &Floor) -> Option<usize> {
    Solver::new().algorithm(Algorithm::Bidirectional).solve(floor).steps()
}

#[test]
fn every_algorithm_agrees_with_the_oracle_on_tiny_floors() {
    let mut rng = Rng::with_seed(1);
    let mut unsolvable = 0;
    for round in 0..2400 {
        let ghosts = 1 + round % 4;
        let size = [(3, 3), (4, 2), (2, 3), (5, 2), (6, 1), (4, 3)][rng.usize(..7 - ghosts)];
        let floor = random_floor(&mut rng, size, 22, ghosts);
        let expected = fewest_steps(&floor);
        unsolvable += usize::from(expected.is_none());
        ALGORITHMS.iter().for_each(|&algorithm| assert_answer(&floor, algorithm, expected));
    }
    assert!((400..2000).contains(&unsolvable), "{unsolvable} were unsolvable");
}

#[test]
fn every_algorithm_agrees_with_the_oracle_on_packed_floors() {
    let mut rng = Rng::with_seed(2);
    let (mut solved, rounds) = (0, 60);
    for round in 0..rounds {
        // The plain algorithms split their steps past six ghosts.
        let (size, walls, ghosts) =
            [((3, 2), 0, 5), ((3, 2), 0, 6), ((3, 3), 30, 5), ((3, 3), 30, 7)][round % 4];
        let floor = loop {
            let floor = random_floor(&mut rng, size, walls, ghosts);
            let cells = (0..9).filter(|it| floor.is_corridor(Cell::new(it % 3, it / 3)));
            if cells.count() <= 7 {
                break floor;
            }
        };
        let expected = fewest_steps(&floor);
        solved += usize::from(expected.is_some());
        ALGORITHMS.iter().for_each(|&algorithm| assert_answer(&floor, algorithm, expected));
    }
    assert!((10..rounds - 10).contains(&solved), "{solved} were solved");
}

#[test]
fn the_tuned_path_agrees_with_a_plain_search_on_larger_floors() {
    let mut rng = Rng::with_seed(3);
    // In turn: the small board, the large board, too long for either, and groups with tables.
    let kinds =
        [((7, 6), 30, 3), ((20, 3), 18, 3), ((36, 2), 4, 3), ((5, 4), 28, 4), ((4, 3), 20, 5)];
    for (size, walls, ghosts) in kinds.into_iter().cycle().take(150) {
        let floor = random_floor(&mut rng, size, walls, ghosts);
        assert_answer(&floor, Algorithm::Auto, by_plain_search(&floor));
    }
}

#[test]
fn the_tuned_path_agrees_with_a_plain_search_on_mazes() {
    let kinds =
        [(12, 10, 3), (16, 16, 2), (22, 6, 3), (36, 5, 3), (40, 8, 2), (8, 7, 4), (7, 6, 5)];
    for (seed, (width, height, ghosts)) in (0..56).zip(kinds.into_iter().cycle()) {
        let is_hard = seed % 2 == 0 && ghosts < 5;
        let floor =
            Generator::new(seed).size(width, height).ghosts(ghosts).hard(is_hard).generate();
        let floor = floor.unwrap();
        assert_answer(&floor, Algorithm::Auto, Some(by_plain_search(&floor).unwrap()));
    }
}

#[test]
fn a_crowd_gets_the_same_plan_every_time() {
    let floor = random_floor(&mut Rng::with_seed(4), (12, 12), 0, 70);
    let (first, second) = (halloween::solve(&floor), halloween::solve(&floor));
    assert_eq!(first.status(), Status::Optimal);
    assert!(is_legal(&floor, first.plan().unwrap()));
    assert_eq!(first.plan(), second.plan());
}

#[test]
fn the_plugin_keeps_the_contract_under_either_storage() {
    let mut rng = Rng::with_seed(5);
    for ghosts in [1, 2, 3, 4].into_iter().cycle().take(24) {
        let floor = random_floor(&mut rng, (3, 3), 20, ghosts);
        let puzzle = Puzzle::new(&floor).unwrap();
        Checker::new(&puzzle).max_states(500).reversible().ranked().run().unwrap();
        for is_dense in [false, true] {
            let search = || stored(&puzzle, is_dense);
            for report in [search().bfs(), search().bidirectional_bfs(), search().astar(|_| 0)] {
                assert_eq!(report.path().map(|it| it.actions().len()), fewest_steps(&floor));
            }
        }
    }
}
