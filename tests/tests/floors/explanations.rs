//! Explanations, against the oracle's answer for every group.

use fastrand::Rng;
use halloween::{Cell, Floor, Ghost, Solver, explain};
use search_core::StopReason;
use search_tests::floor_oracle::{drawn, fewest_steps, random_floor};

fn answer_of(floor: &Floor, group: impl IntoIterator<Item = usize>) -> Option<usize> {
    let ghosts = group.into_iter().map(|ghost| floor.ghosts()[ghost]);
    fewest_steps(&floor.clone().with_ghosts(ghosts).unwrap())
}

fn text(floor: &str) -> String {
    explain(&floor.parse().unwrap(), &Solver::new()).to_string()
}

#[test]
fn the_group_has_the_answer_and_no_smaller_one_has() {
    let (mut rng, mut sizes) = (Rng::with_seed(5), [0; 5]);
    for round in 0..240 {
        let count = 2 + round % 3;
        let floor = random_floor(&mut rng, (3, 3), 25, count);
        let explanation = explain(&floor, &Solver::new().first(round % 2 == 0));
        let (answer, group) = (fewest_steps(&floor), explanation.group());
        assert_eq!(answer_of(&floor, group.iter().copied()), answer, "{floor:?}");
        for set in (1_u32..1 << count).filter(|set| (set.count_ones() as usize) < group.len()) {
            let members = (0..count).filter(|ghost| set >> ghost & 1 == 1);
            assert_ne!(answer_of(&floor, members), answer, "{floor:?}");
        }
        for (ghost, line) in explanation.to_string().lines().skip(1).take(count).enumerate() {
            let own = answer_of(&floor, [ghost]);
            assert!(
                line.contains(&own.map_or("walls".into(), |it| format!("needs {it},"))),
                "{line}"
            );
        }
        sizes[group.len()] += 1;
    }
    assert!(sizes[1..].iter().all(|&count| count > 0), "{sizes:?}");
}

#[test]
fn the_junction_is_where_they_pass_and_not_one_that_they_only_cross() {
    let passing = text("9 2 2\nBa.....bA\n##.#.#.##");
    assert!(passing.contains("change order at the junction (4,0)"), "{passing}");
    assert_eq!(passing.matches("junction").count(), 1);
    let crossing = text("3 3 2\n#a#\nb.B\n#A#");
    assert!(crossing.contains("take turns at the junction (1,1), at steps 1 and 2"), "{crossing}");
    let ring = text("4 3 2\nBabA\n.##.\n....");
    assert!(
        ring.contains("must wait or take a longer way") && !ring.contains("junction"),
        "{ring}"
    );
}

#[test]
fn no_solution_names_those_who_never_get_by() {
    assert!(text("6 1 3\naACbcB").contains("ghosts b and c can never get by"));
    assert!(text("5 1 2\naAb#B").contains("ghost b cannot get from (2,0) to (4,0)"));
    assert!(text("3 3 3\nabc\n.#.\nABC").contains("ghosts a, b and c can never get by"));
}

#[test]
fn in_a_crowd_the_group_is_thinned_out_and_no_more_is_claimed() {
    let mut trips = vec![[(0, 0), (0, 2)], [(1, 0), (1, 2)], [(2, 0), (2, 2)]];
    trips.splice(1..1, (4..100).map(|x| [(x, 0), (x, 1)]));
    let rows = ["...@", ".@.@", "...@"].map(|row| format!("{row}{}", ".".repeat(96))).join("/");
    let explanation = explain(&drawn(&rows, &trips), &Solver::new());
    assert_eq!((explanation.group(), explanation.stop_reason()), (&[0, 97, 98][..], None));
    assert!(explanation.to_string().lines().nth(3).unwrap().contains("were not all tried"));
}

#[test]
fn limits_and_empty_floors_give_no_group() {
    let floor: Floor = "5 2 2\nBa.bA\n##.##".parse().unwrap();
    let stopped = explain(&floor, &Solver::new().memory_limit(0));
    assert_eq!((stopped.group(), stopped.stop_reason()), (&[][..], Some(StopReason::MemoryLimit)));
    let home = Ghost { start: Cell::new(0, 0), goal: Cell::new(0, 0) };
    for ghosts in [vec![], vec![home]] {
        let explanation =
            explain(&floor.clone().with_ghosts(ghosts.clone()).unwrap(), &Solver::new());
        assert_eq!((explanation.group().len(), explanation.stop_reason()), (ghosts.len(), None));
    }
}
