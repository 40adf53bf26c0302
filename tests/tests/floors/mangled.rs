//! A quick seeded fuzzing of the readers, and of all that takes their output.

use std::io;
use std::time::Duration;

use fastrand::Rng;
use halloween::{
    ClaimReader, Floor, FloorReader, ReadError, Replay, Solver, check, read_map, read_scenario,
    verify, write_replay_svg, write_svg,
};
use search_tests::floor_oracle::is_legal;

use crate::exchange::{AGENTS, PATHS, STEPS};
use crate::moves::{PLANVIZ, TABLE, TRACKER};
use crate::readers::{CLAIMS, FLOORS, MAP, SCENARIO};

const PIECES: [&str; 16] = [
    "\n",
    "\r",
    " ",
    "#",
    ".",
    "a",
    "B",
    "0",
    "1",
    "-",
    "99999999999999999999",
    "\u{a0}",
    "\u{1b}",
    "\u{feff}",
    "[",
    "}",
];

fn mangled(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.usize(..3) {
        let start = rng.usize(..=bytes.len());
        let end = (start + [0, 1, 1, 8, 99][rng.usize(..5)]).min(bytes.len());
        let piece = match rng.u8(..4) {
            0 => vec![rng.u8(..)],
            1 => bytes[start..end].repeat(rng.usize(..3)),
            _ => PIECES[rng.usize(..PIECES.len())].into(),
        };
        bytes.splice(start..end, piece);
    }
    bytes
}

fn sound<T>(result: Result<T, ReadError>) -> Option<T> {
    result
        .inspect_err(|error| {
            assert!(error.line() > 0 && !error.to_string().contains(char::is_control), "{error:?}")
        })
        .ok()
}

#[test]
fn mangled_files_give_a_printable_error_or_a_usable_result() {
    let mut rng = Rng::with_seed(1);
    let solver = Solver::new().time_limit(Duration::from_secs(1));
    let line: Floor = "2 1 1\naA".parse().unwrap();
    let (mut floors_read, mut faults) = (0, 0);
    for _ in 0..3000 {
        let [floors, map, scenario, claims] =
            [FLOORS, MAP, SCENARIO, CLAIMS].map(|it| mangled(&mut rng, it));
        let crowd = read_map(&map[..]).and_then(|map| read_scenario(&scenario[..], map, None));
        for floor in FloorReader::new(&floors[..]).chain([crowd]).filter_map(sound) {
            let solution = solver.solve(&floor);
            assert!(solution.plan().is_none_or(|plan| is_legal(&floor, plan)), "{floor:?}");
            assert!(check(&floor).len() <= 6);
            write_svg(io::sink(), &floor, solution.plan()).unwrap();
            floors_read += 1;
        }
        for claim in ClaimReader::new(&claims[..]).filter_map(sound) {
            faults += usize::from(verify(&line, &claim, &solver).is_fault());
        }
    }
    assert!((1000..8000).contains(&floors_read) && faults > 1000, "{floors_read} {faults}");
}

#[test]
fn mangled_plans_give_a_printable_error_or_a_picture() {
    let (mut rng, mut legal) = (Rng::with_seed(2), 0);
    let tee: Floor = "5 2 2\nBa.bA\n##.##".parse().unwrap();
    for text in [STEPS, AGENTS, PATHS, PLANVIZ, TRACKER, TABLE].repeat(700) {
        for claim in ClaimReader::new(&mangled(&mut rng, text)[..]).filter_map(sound) {
            let Some(replay) = Replay::new(&tee, &claim) else { continue };
            write_replay_svg(io::sink(), &tee, &replay).unwrap();
            legal += usize::from(replay.broken_rule().is_none());
        }
    }
    assert!((1000..2500).contains(&legal), "{legal}");
}
