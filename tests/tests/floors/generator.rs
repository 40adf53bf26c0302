//! Generated floors are what was asked for.

use halloween::{Breach, Floor, GenerateError, Generator, check, write_floor};
use search_tests::floor_oracle::drawn;

fn written(floor: &Floor) -> String {
    let mut text = Vec::new();
    write_floor(&mut text, floor).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn floors_meet_the_guarantees_are_solvable_and_read_back() {
    for (seed, width, height, ghosts) in
        (0..120).map(|it| (it, 5 + it % 12, 5 + it / 10, 1 + it % 3))
    {
        let mut generator = Generator::new(seed.into()).size(width, height).ghosts(ghosts as usize);
        let floor = generator.generate().unwrap();
        assert_eq!(
            (floor.width(), floor.height(), floor.ghosts().len() as u32),
            (width, height, ghosts)
        );
        assert_eq!(check(&floor), []);
        assert!(halloween::solve(&floor).steps().is_some(), "{floor:?}");
        assert_eq!(written(&floor).parse::<Floor>().unwrap(), floor);
    }
}

#[test]
fn hard_floors_take_far_longer_than_any_ghost_alone() {
    for (seed, ghosts) in (0..16).zip([2, 3].into_iter().cycle()) {
        let floor = Generator::new(seed).ghosts(ghosts).hard(true).generate().unwrap();
        let steps = |floor: &Floor| halloween::solve(floor).steps().unwrap();
        let alone =
            floor.ghosts().iter().map(|&ghost| steps(&floor.clone().with_ghosts([ghost]).unwrap()));
        assert_eq!(check(&floor), []);
        assert!(steps(&floor) > 5 * alone.max().unwrap(), "{floor:?}");
    }
}

#[test]
fn a_clone_goes_on_with_the_same_floors() {
    let mut generator = Generator::new(7);
    let first = generator.generate().unwrap();
    let second = generator.clone().generate().unwrap();
    assert_ne!(first, second);
    assert_eq!(generator.generate().unwrap(), second);
}

#[test]
fn a_whole_alphabet_fits_a_contest_floor() {
    for is_hard in [false, true] {
        let side = if is_hard { 20 } else { 16 };
        let floor = Generator::new(0).size(side, 16).ghosts(26).hard(is_hard).generate().unwrap();
        assert!(
            check(&floor)
                .iter()
                .all(|it| matches!(it, Breach::GhostCount { .. } | Breach::Size { .. }))
        );
        assert_eq!(written(&floor).parse::<Floor>().unwrap(), floor);
    }
}

#[test]
fn impossible_requests_are_errors() {
    let fails = |mut generator: Generator| generator.generate().unwrap_err();
    assert_eq!(fails(Generator::new(0).size(3, 16)), GenerateError::BadSize);
    assert_eq!(fails(Generator::new(0).size(16, 4097)), GenerateError::BadSize);
    assert_eq!(fails(Generator::new(0).ghosts(0)), GenerateError::BadGhostCount);
    assert_eq!(fails(Generator::new(0).ghosts(27)), GenerateError::BadGhostCount);
    assert_eq!(fails(Generator::new(0).ghosts(1).hard(true)), GenerateError::HardAlone);
    assert_eq!(fails(Generator::new(0).size(4, 4).ghosts(2)), GenerateError::TooCrowded);
    assert_eq!(fails(Generator::new(0).size(5, 5).hard(true)), GenerateError::TooCrowded);
    assert!(Generator::new(0).size(4, 4).ghosts(1).generate().is_ok());
}

#[test]
fn a_floor_is_written_only_if_it_can_be_read_back() {
    assert_eq!(written(&drawn("..@/...", &[[(1, 0), (1, 1)]])), "3 2 1\n.a#\n.A.\n");
    for trips in [&[][..], &[[(0, 0), (0, 0)]], &[[(0, 0), (1, 0)], [(1, 0), (2, 0)]]] {
        let mut text = Vec::new();
        assert!(write_floor(&mut text, &drawn("...", trips)).is_err() && text.is_empty());
    }
}
