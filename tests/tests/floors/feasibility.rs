//! Whether a floor has a plan, against a plain search of all the ghosts at once.

use std::collections::BTreeSet;

use fastrand::Rng;
use halloween::{Cell, Floor, Ghost, Solver, Status, explain};
use search_tests::floor_oracle::{drawn, random_floor, reachable};

/// Whether the solver calls `floor` unsolvable. It must know that with no search.
fn is_ruled_out(floor: &Floor) -> bool {
    let solution = Solver::new().first(true).solve(floor);
    let is_ruled_out = solution.status() == Status::Unsolvable;
    assert!(solution.plan().is_some() || (is_ruled_out && solution.stats().expanded == 0));
    is_ruled_out
}

/// Tries goals near the edge of what can be reached, and returns how many were out of reach.
fn compare(rng: &mut Rng, floor: &Floor, tries: usize) -> usize {
    let places = Vec::from_iter(reachable(floor));
    let out_of_reach = (0..tries).filter(|_| {
        let mut goals = rng.choice(&places).unwrap().clone();
        for _ in 0..rng.usize(1..3) {
            let [one, other] = [(); 2].map(|()| rng.usize(..goals.len()));
            goals.swap(one, other);
        }
        let ghosts = floor.ghosts().iter().zip(&goals).map(|(it, &goal)| Ghost { goal, ..*it });
        let floor = floor.clone().with_ghosts(ghosts).unwrap();
        let expected = places.binary_search(&goals).is_err();
        assert_eq!(is_ruled_out(&floor), expected, "{floor:?}");
        expected
    });
    out_of_reach.count()
}

fn with_ghosts_on(rng: &mut Rng, cells: &BTreeSet<Cell>, ghosts: usize) -> Floor {
    let mut starts = Vec::from_iter(cells.iter().copied());
    rng.shuffle(&mut starts);
    let ghosts = starts[..ghosts].iter().map(|&start| Ghost { start, goal: start });
    Floor::new(24, 24, |cell| cells.contains(&cell)).unwrap().with_ghosts(ghosts).unwrap()
}

/// A connected floor of `size` cells. It has a cycle only by chance, and then seldom more than one.
fn grown(rng: &mut Rng, size: usize) -> BTreeSet<Cell> {
    let mut cells = BTreeSet::from([Cell::new(12, 12)]);
    while cells.len() < size {
        let sides = |Cell { x, y }: Cell| {
            [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|(x, y)| Cell::new(x, y))
        };
        let new = sides(*rng.choice(&cells).unwrap())[rng.usize(..4)];
        if rng.bool() || sides(new).iter().filter(|it| cells.contains(it)).count() == 1 {
            cells.insert(new);
        }
    }
    cells
}

#[test]
fn small_floors_of_any_fullness_agree_with_the_oracle() {
    let (mut rng, mut out_of_reach) = (Rng::with_seed(1), 0);
    for round in 0..300 {
        let size = 3 + round % 5;
        let (cells, ghosts) = (grown(&mut rng, size), size - rng.usize(..size.min(5) - 1));
        let floor = with_ghosts_on(&mut rng, &cells, ghosts);
        out_of_reach += compare(&mut rng, &floor, 12);
    }
    assert!((900..2700).contains(&out_of_reach), "{out_of_reach}");
}

#[test]
fn floors_in_several_pieces_agree_with_the_oracle() {
    let (mut rng, mut out_of_reach) = (Rng::with_seed(2), 0);
    for round in 0..300 {
        let floor = random_floor(&mut rng, (3, 3), 35, 2 + round % 3);
        out_of_reach += compare(&mut rng, &floor, 4);
    }
    assert!((300..900).contains(&out_of_reach), "{out_of_reach}");
}

/// Each has two places where ghosts can change order, and a corridor between them whose length matters.
#[test]
fn junctions_and_rings_with_a_corridor_between_agree_with_the_oracle() {
    let mut rng = Rng::with_seed(3);
    for (rows, most_empty) in [
        (".@./.../.@.", 5),
        (".@@./..../.@@.", 5),
        ("..@./..../@@@.", 3),
        ("..@../.....", 1),
        ("..@/.../@..", 1),
        (".../.@./.../@.@", 0),
    ] {
        let (walls, mut out_of_reach) = (drawn(rows, &[]), 0);
        let cells = (0..36).map(|at| Cell::new(at % 6, at / 6));
        let cells = BTreeSet::from_iter(cells.filter(|&cell| walls.is_corridor(cell)));
        for empty in 0..=most_empty {
            let floor = with_ghosts_on(&mut rng, &cells, cells.len() - empty);
            out_of_reach += compare(&mut rng, &floor, 30);
        }
        // Two rings that share a cell can be put in any order, even when they are full.
        assert_eq!(out_of_reach == 0, rows == "..@/.../@..", "{rows}");
    }
}

/// A queue in an aisle off a square room, of which the last two must change order.
fn aisle(room: u32, length: u32, ghosts: u32) -> Floor {
    let cell = |at: u32| Cell::new(room + at, 0);
    let goal = |at: u32| length - ghosts + if at + 2 < ghosts { at } else { 2 * ghosts - 3 - at };
    let ghosts = (0..ghosts).map(|at| Ghost { start: cell(at), goal: cell(goal(at)) });
    let floor = Floor::new(room + length, room, |it| it.x < room || it.y == 0).unwrap();
    floor.with_ghosts(ghosts).unwrap()
}

#[test]
fn the_room_at_the_end_of_an_aisle_must_hold_the_whole_queue() {
    assert!(!is_ruled_out(&aisle(2, 8, 4)) && is_ruled_out(&aisle(2, 8, 5)));
    assert!(is_ruled_out(&aisle(3, 25, 12)) && is_ruled_out(&aisle(50, 4000, 2501)));
}

#[test]
fn the_explanation_names_the_corridor_or_the_ring() {
    let explanation = explain(&aisle(3, 25, 12), &Solver::new());
    let (text, group) = (explanation.to_string(), explanation.group());
    assert!(group.len() == 10 && group.ends_with(&[10, 11]), "{text}");
    assert!(text.contains("only 9 can change order at (2,0), and (27,0) is a dead end"), "{text}");
    let text = explain(&"3 3 3\nabc\n.#.\nABC".parse().unwrap(), &Solver::new()).to_string();
    assert!(text.contains("the ring through (0,0)"), "{text}");
}
