//! Plans as strings of moves: PlanViz's and the MAPF tracker's.

use fastrand::Rng;
use halloween::{Floor, Move, Replay, Solver, solve, verify};
use search_tests::floor_oracle::{drawn, random_floor};

use crate::exchange::verdicts;
use crate::readers::{assert_error, claims, saved_forms};

pub const PLANVIZ: &str = r#"{"actionModel":"MAPF","teamSize":2,"start":[[0,1,"N/A"],[0,3,"N/A"],[9,9,"N/A"]],
"makespan":5,"sumOfCost":9,"actualPaths":["R,D,U,R,R","W,L,L,L,W"]}"#;
pub const TRACKER: &str =
    r#"{"map_name":"tee","agents":2,"solution_cost":9,"solution_plan":"rdu2r\nw3l"}"#;
pub const TABLE: &str =
    "map_name,agents,lower_cost,solution_cost,solution_plan\ntee,2,,9,\"rdu2r\nw3l\"\n";

#[test]
fn every_layout_of_moves_gives_its_steps_and_sum_of_costs() {
    for layout in [
        PLANVIZ.into(),
        PLANVIZ.replace("D,U", "U,D"),
        r#"{"actualPaths":["R,D,U,R,R","T,L,L,L"]}"#.into(),
        TRACKER.into(),
        format!("```json\n[{TRACKER}]\n```\n"),
        TRACKER.replace("w3l", "w3l\\n").replace("\\n", "\\r\\n"),
        TRACKER.replace(r#""rdu2r\nw3l""#, r#"["rdurr","wlll"]"#),
        TRACKER.replace("rdu", "rud").replace('}', r#","flip_up_down":true}"#),
        TABLE.into(),
        TABLE.replace(',', ";"),
        format!("My runs\n```\n{TABLE},,,,\n```\n"),
        "\"agents\",\"solution_cost\",\"path\"\n\"2\",\"9\",\"rudrr\nwlll\"".into(),
        "rdu2r\nw3l\n".into(),
        "R, D, U, R, R\nW, L, L, L\n".into(),
    ] {
        for form in saved_forms(&layout) {
            assert_eq!(verdicts(form), ["legal, 5 steps, sum of costs 9"], "{layout}");
        }
    }
    assert_eq!(verdicts(TABLE.repeat(3)).len(), 3);
}

#[test]
fn a_turn_takes_a_step() {
    let plan = r#"{"actionModel":"MAPF_T","start":[[0,1,"E"],[0,3,"N"]],
        "actualPaths":["F,R,F,C,C,F,R,F,F","W,C,F,F,F"]}"#;
    assert_eq!(verdicts(plan), ["legal, 9 steps, sum of costs 14"]);
}

#[test]
fn broken_rules_and_false_figures_are_found() {
    for (text, words) in [
        (TRACKER.replace("w3l", "3l"), "step 1: ghosts a and b share"),
        (TRACKER.replace("rdu2r", "drurr"), "wall at (1,1)"),
        (TRACKER.replace("2r", "r"), "wrong end"),
        (TRACKER.replace("w3l", "w3l\\nr"), "wrong number of paths"),
        (TRACKER.replace('}', r#","flip_up_down":true}"#), "leaves the floor"),
        (TRACKER.replace(":9", ":8"), "sum of costs is 9, not 8"),
        (TRACKER.replace(":2", ":3"), "said to have 3"),
        (TABLE.replace(",,9", ",10,9"), "bound of 10 is above"),
        (PLANVIZ.replace("[0,1,", "[1,0,"), "wrong start"),
        (PLANVIZ.replace(":9", ":10"), "sum of costs is 9, not 10"),
        (PLANVIZ.replace(":5", ":4"), "makespan is 5, not 4"),
    ] {
        assert!(verdicts(&text)[0].contains(words), "{text}: {:?}", verdicts(&text));
    }
}

#[test]
fn unreadable_moves_name_their_line_and_cause() {
    for (text, line, cause) in [
        (TRACKER.replace("w3l", "w3"), 1, "string 2 of the moves"),
        (TABLE.replace("rdu", "rxu"), 2, "found \"xu2r\""),
        (TABLE.replace(",,", ","), 2, "has 4 field(s)"),
        (TRACKER.replace("3l", &format!("{}l", "9".repeat(30))), 1, "more than 50000000 moves"),
        (PLANVIZ.replace("\"MAPF\"", "\"MAPF_T\""), 1, "needs a heading"),
        (PLANVIZ.replace("\"MAPF\"", "\"CAR\""), 1, "unknown `actionModel`"),
        (PLANVIZ.replace("[0,3,", "["), 1, "entry 2 of `start`"),
        ("r\n".repeat(10_001), 10_001, "more than 10000 agents"),
    ] {
        assert_error(claims(text.as_bytes()), line, cause);
    }
}

#[test]
fn our_own_plans_replay_cell_for_cell_with_either_meaning_of_up() {
    let (mut rng, mut tested) = (Rng::with_seed(5), 0);
    for _ in 0..300 {
        let floor = random_floor(&mut rng, (5, 4), 16, 3);
        let solution = solve(&floor);
        let Some(plan) = solution.plan() else { continue };
        for [up, down] in [["u", "d"], ["d", "u"]] {
            let string = |ghost| -> String {
                let moves: Vec<Move> = plan.moves(ghost).collect();
                let runs = moves.chunk_by(PartialEq::eq).map(|run| {
                    let letter = match run[0] {
                        Move::Up => up,
                        Move::Down => down,
                        Move::Left => "l",
                        Move::Right => "r",
                        Move::Stay => "w",
                    };
                    format!("{}{letter}", run.len())
                });
                runs.collect()
            };
            let text = format!(r#"{{"solution_plan":{:?}}}"#, [0, 1, 2].map(string));
            let claim = &claims(text.as_bytes()).unwrap()[0];
            assert!(verify(&floor, claim, &Solver::new()).is_confirmed(), "{floor:?}\n{text}");
            assert_eq!(Replay::new(&floor, claim).unwrap().sum_of_costs(), plan.sum_of_costs());
            tested += 1;
        }
    }
    assert!(tested > 200, "{tested}");
}

#[test]
fn a_plan_with_no_scenario_gives_its_own_ghosts() {
    let (map, tee) = (drawn("...../@@.@@", &[]), "5 2 2\nBa.bA\n##.##".parse::<Floor>().unwrap());
    let played = |text: &str| {
        let claim = &claims(text.as_bytes()).unwrap()[0];
        let floor = Replay::floor_for(&map, claim)?;
        let broken = Replay::new(&floor, claim)?.broken_rule().map(|it| it.step());
        Some((floor == tee, broken))
    };
    assert_eq!(played(PLANVIZ), Some((true, None)));
    assert_eq!(played(&PLANVIZ.replace("D,U", "U,D")), Some((true, None)));
    assert_eq!(played("0:(1,0),(3,0)\n1:(2,0),(2,0)"), Some((false, Some(1))));
    assert_eq!([TRACKER, "5", "0:(0,1)", "[[[0,0]],[[0,0]]]"].map(played), [None; 4]);
}
