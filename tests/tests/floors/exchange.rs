//! Other solvers' plan files, and Moving AI files for them.

use std::io::{self, Read};

use fastrand::Rng;
use halloween::{
    Cell, Claim, ClaimReader, Floor, Replay, Solver, read_map, read_scenario, verify, write_map,
    write_scenario,
};
use search_tests::floor_oracle::{drawn, is_legal_step, random_floor};

use crate::readers::{assert_error, claims, saved_forms};

pub const STEPS: &str = "0:(1,0),(3,0),\n1:(2,0),(3,0),\n2:(2,1),(2,0),\n3:(2,0),(1,0),\n4:(3,0),(0,0),\n5:(4,0),(0,0),\n";
pub const AGENTS: &str = "Agent 0: (0,1)->(0,2)->(1,2)->(0,2)->(0,3)->(0,4)->\nAgent 1: (0,3)->(0,3)->(0,2)->(0,1)->(0,0)->\n";
pub const PATHS: &str =
    "[\n[[1,0],[2,0],[2,1],[2,0],[3,0],[4,0]],\n[[3,0],[3,0],[2,0],[1,0],[0,0]]\n]\n";

pub fn verdicts(text: impl AsRef<[u8]>) -> Vec<String> {
    let floor: Floor = "5 2 2\nBa.bA\n##.##".parse().unwrap();
    let no_search = Solver::new().memory_limit(0);
    let claims = claims(text.as_ref()).unwrap();
    claims.iter().map(|claim| verify(&floor, claim, &no_search).to_string()).collect()
}

#[test]
fn every_layout_of_a_plan_gives_its_steps_and_sum_of_costs() {
    let layouts = [
        STEPS.into(),
        AGENTS.into(),
        PATHS.into(),
        format!("[{PATHS}]"),
        format!("```json\n{PATHS}```\n"),
        STEPS.replace(')', ",X_PLUS)"),
        AGENTS.replace(')', ", 90)"),
        format!("soc=1\n{STEPS}"),
        format!("[ {{\"paths\": {PATHS}}}\n]"),
        format!("agents=2\nsoc=9\nstarts=(1,0),(3,0),\nsolution=\n{STEPS}"),
        format!("My plan\n12:30 solved\n```\n{AGENTS}```\nTotal: 9\n"),
        format!("[INFO] solving\n2 agents, makespan 5\n{STEPS}5 steps\n"),
        STEPS.replace(",\n", " # step\n").replace(',', ", ").replace(':', ": "),
        AGENTS.replace(": ", ":").replace("->\n", "\n").replace("Agent", "agent"),
        AGENTS.replace("t 1", "t 2").replace("t 0", "t 1").replace("->", " -> "),
        AGENTS.replace(' ', "\u{a0}"),
    ];
    for layout in layouts {
        for form in saved_forms(&layout) {
            assert_eq!(verdicts(form), ["legal, 5 steps, sum of costs 9"], "{layout}");
        }
    }
}

#[test]
fn the_figures_of_a_log_are_tested_against_the_plan_below_them() {
    let log = |head: &str| format!("solved=1\n{head}\nsolution=\n{STEPS}");
    let found =
        verdicts(["soc=8", "makespan=6", "makespan_lb=6", "soc=9\nmakespan=5"].map(log).concat());
    let expected = ["the sum of costs is 9", "the makespan is 5", "the lower bound of 6", "legal"];
    assert!(
        found.len() == 4 && found.iter().zip(expected).all(|(it, start)| it.starts_with(start)),
        "{found:?}"
    );
}

#[test]
fn a_file_may_hold_several_plans() {
    for text in [
        STEPS.repeat(2),
        AGENTS.repeat(2),
        format!("{STEPS}{AGENTS}"),
        format!("[{PATHS},{PATHS}]"),
    ] {
        assert_eq!(verdicts(text), ["legal, 5 steps, sum of costs 9"; 2]);
    }
    let object = r#"{"floor":2,"status":"unsolvable"}"#;
    let (listed, plain) = (format!("[7,-1 , {object}] [] [3]"), format!("7 -1 {object} 3"));
    assert_eq!(claims(listed.as_bytes()).unwrap(), claims(plain.as_bytes()).unwrap());
}

#[test]
fn a_line_may_hold_ten_thousand_agents() {
    let row: String =
        (0..10_000).map(|it| format!("({},{}),", 1000 + it % 100, it / 100)).collect();
    let read = claims(format!("starts={row}\n0:{row}\n1:{row}").as_bytes()).unwrap();
    assert_eq!(read[0].ghosts().unwrap()[9_999].goal, Cell::new(1099, 99));
    assert_error(claims(format!("0:{row}(0,0)").as_bytes()), 1, "more than 10000");
}

#[test]
fn broken_plans_name_their_line_and_cause() {
    for (text, line, cause) in [
        (STEPS.replace("2:(2,1),(2,0),\n", ""), 3, "expected step 2, found step 3"),
        (STEPS.replace("0:(1,0),(3,0),\n", ""), 1, "expected step 0"),
        (STEPS.replace("(2,1),", ""), 3, "step 2 has 1 cell(s), but step 0 has 2"),
        (STEPS.replace("(2,1)", "(2;1)"), 3, "expected a cell"),
        (format!("Title\n{}", &AGENTS[..20]), 2, "expected a cell"),
        (AGENTS.replace("t 1", "t 7"), 2, "expected agent 1"),
        (PATHS[..20].into(), 2, "cut off"),
        ("[7,\n8".into(), 2, "the JSON array is cut off"),
        ("agents=2\nsolved=0\nsolution=\n".into(), 1, "no plan after it"),
        (r#"[{"agent":0,"path":[]}]"#.into(), 1, "needs `paths`"),
        (r#"{"name":"run 4","cost":4}"#.into(), 1, "unknown kind of JSON"),
        ("Agent 0: (0,1,0)->(0,2,1)->(0,3,4)".into(), 1, "times that skip steps"),
        ("[7,,8]".into(), 1, "expected steps"),
        ("[[0,0],[1,0]]".into(), 1, "bad JSON"),
        ("7\nCase 2: 8\n9".into(), 2, "Case 2: 8"),
    ] {
        assert_error(claims(text.as_bytes()), line, cause);
    }
    assert_error(claims(io::repeat(0)), 1, "expected steps");
    assert_error(claims(b"7\n".chain(io::repeat(b'['))), 2, "bad JSON");
    assert!(verdicts(AGENTS.replace("0: (0,1)", "0: (1,0)"))[0].contains("rows and columns"));
}

#[test]
fn a_replay_breaks_off_where_the_oracle_does() {
    let (mut rng, mut legal) = (Rng::with_seed(3), 0);
    for _ in 0..3000 {
        let floor = random_floor(&mut rng, (4, 4), 10, 3);
        let mut walk = |ghost: &halloween::Ghost| {
            let mut path = vec![ghost.start];
            for _ in 0..rng.usize(..4) {
                let (last, (dx, dy)) = (
                    path[path.len() - 1],
                    [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)][rng.usize(..5)],
                );
                path.push(Cell::new(
                    last.x.saturating_add_signed(dx),
                    last.y.saturating_add_signed(dy),
                ));
            }
            path
        };
        let paths: Vec<Vec<Cell>> = floor.ghosts().iter().map(&mut walk).collect();
        let frame = |step: usize| -> Vec<Cell> {
            paths.iter().map(|it| it[step.min(it.len() - 1)]).collect()
        };
        let expected = (1..4).find(|&step| !is_legal_step(&floor, &frame(step - 1), &frame(step)));

        let row = |path: &[Cell]| {
            path.iter().map(|it| format!("({},{})->", it.y, it.x)).collect::<String>()
        };
        let text: String = (0..3).map(|it| format!("Agent {it}: {}\n", row(&paths[it]))).collect();
        let claim: Claim = ClaimReader::new(text.as_bytes()).next().unwrap().unwrap();
        let floor = floor.clone().with_ghosts(claim.ghosts().unwrap()).unwrap_or(floor);
        let replay = Replay::new(&floor, &claim).unwrap();
        assert_eq!(replay.broken_rule().map(|it| it.step()), expected, "{floor:?}\n{text}");
        legal += usize::from(expected.is_none());
    }
    assert!((500..2500).contains(&legal), "{legal}");
}

#[test]
fn exported_files_have_the_format_s_own_lengths() {
    let trips = [[(0, 0), (3, 2)], [(1, 2), (3, 1)], [(3, 0), (5, 0)], [(0, 1), (0, 1)]];
    let floor = drawn("....@./....@./..@.@.", &trips);
    let (mut map, mut scenario) = (Vec::new(), Vec::new());
    write_map(&mut map, &floor).unwrap();
    write_scenario(&mut scenario, &floor, "a\tb\n.map").unwrap();
    assert_eq!(map, b"type octile\nheight 3\nwidth 6\nmap\n....@.\n....@.\n..@.@.\n");
    let rows = [
        "1 a_b_.map 6 3 0 0 3 2 4.41421356\n",
        "0 a_b_.map 6 3 1 2 3 1 3.00000000\n",
        "0 a_b_.map 6 3 3 0 5 0 0.00000000\n",
        "0 a_b_.map 6 3 0 1 0 1 0.00000000\n",
    ];
    let expected = format!("version 1\n{}", rows.concat().replace(' ', "\t"));
    assert_eq!(String::from_utf8_lossy(&scenario), expected);
    assert_eq!(read_scenario(&scenario[..], read_map(&map[..]).unwrap(), None).unwrap(), floor);
}
