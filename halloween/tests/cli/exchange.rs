//! Plans from other solvers, and floors for them.

use std::fs;

use serde_json::Value;

use crate::run::{NARROW, STORED, TEE, output, run, run_words};

const ROOM: &str = "--map room.map --scen room.scen";
const SWAP: &str = "Agent 0: (0,1)->(0,2)->(0,3)->(0,4)->\nAgent 1: (0,3)->(0,3)->(0,2)->\n";

#[test]
fn our_own_listing_verifies_though_it_leaves_out_a_floor() {
    let listing = output("floors.txt --format mapf-visualizer", "");
    let verdicts = output("verify floors.txt -", &listing);
    assert!(verdicts.contains("floor 3: no plan was given, and there is none\nfloor 4: legal"));
    assert_eq!(verdicts.matches("sum of costs").count(), 3);

    let last = output("floors.txt --floor 4 --format mapf-visualizer", "");
    assert_eq!(run("verify floors.txt -", &last).code, 1);
    assert_eq!(run("verify floors.txt -", listing.strip_suffix(&last).unwrap()).code, 1);
    let json = output("floors.txt --format json", "");
    for plans in [&listing, &last, &json] {
        assert!(output("verify floors.txt - --floor 4", plans).starts_with("floor 4: legal"));
        let frames = output("show floors.txt --floor 4 --plans -", plans);
        assert_eq!(frames, output("show floors.txt --floor 4", ""));
    }
    assert_eq!(run("verify floors.txt - --floor 3", &listing).code, 1);
    assert_eq!(run("show floors.txt --floor 3 --plans -", &json).code, 2);
}

#[test]
fn a_broken_plan_is_tested_on_the_floor_where_it_starts() {
    let plan = tempfile::NamedTempFile::new().unwrap();
    fs::write(&plan, "0:(1,0),(2,0),\n1:(2,0),(1,0),\n").unwrap();
    let verdicts = |floors: &str| run_words(&["verify", plan.path().to_str().unwrap()], floors).out;
    let swap = "FAULT: step 1: ghosts a and b swap (1,0) and (2,0)\n";
    assert_eq!(verdicts("4 1 2\nBabA\n"), format!("floor 1: {swap}"));
    assert!(verdicts("3 1 1\na#A\n4 1 2\nBabA\n").ends_with(&format!("none\nfloor 2: {swap}")));
}

#[test]
fn flags_may_stand_between_the_floors_and_the_plans() {
    assert_eq!(output("verify floors.txt --time-limit 60s answers.txt", "").lines().count(), 4);
    for line in ["verify".into(), "export".into(), format!("verify floors.txt {ROOM} room.jsonl")] {
        assert_eq!(run(&line, TEE).code, 2, "{line}");
    }
}

#[test]
fn a_plan_for_fewer_agents_gets_a_hint() {
    let plan = output(&format!("{ROOM} --agents 2 --format mapf-visualizer"), "");
    assert!(output(&format!("verify {ROOM} --agents 2 -"), &plan).contains("legal"));
    let run = run(&format!("verify {ROOM} -"), &plan);
    assert!(run.code == 1 && run.err.contains("--agents 2"), "{run:?}");
}

#[test]
fn a_stopped_plan_passes_with_no_room_to_solve_its_floor() {
    let floor = tempfile::NamedTempFile::new().unwrap();
    fs::write(&floor, NARROW).unwrap();
    let words = ["verify", "--memory-limit", "0", floor.path().to_str().unwrap(), "-"];
    let plan = output("--first --format json", NARROW);
    assert!(plan.contains("stopped"));
    assert_eq!(run_words(&words, &plan).code, 0);
}

#[test]
fn show_marks_the_first_broken_rule() {
    let plan = tempfile::NamedTempFile::new().unwrap();
    fs::write(&plan, SWAP).unwrap();
    let words = ["show", "--plans", plan.path().to_str().unwrap()];
    let frames = run_words(&words, TEE);
    let marked = "step 2 of 3\nB !!A\n## ##\nFAULT: step 2: ghosts a and b swap (2,0) and (3,0) \
                  (Agent 0 and Agent 1 in the file, whose cells have the row first)\n";
    assert!(frames.code == 1 && frames.out.contains(marked), "{frames:?}");
    assert_eq!(frames.out.matches('!').count(), 2);

    let picture = run_words(&[&words[..], &["--svg", "-"]].concat(), TEE);
    assert_eq!((picture.code, picture.out.matches("<circle").count()), (1, 2));
    assert!(picture.out.contains(">step 2: ghosts a and b swap"));
    assert_eq!(run_words(&[&words[..], &["--svg", words[2]]].concat(), TEE).code, 2);
    assert_eq!(fs::read_to_string(&plan).unwrap(), SWAP);
}

#[test]
fn exported_floors_keep_their_answers() {
    let folder = tempfile::tempdir().unwrap();
    let answers = fs::read_to_string(format!("{STORED}/answers.txt")).unwrap();
    for (number, answer) in (1..).zip(answers.lines()) {
        let prefix = folder.path().join(format!("#1, my floor.{number}"));
        let (prefix, number) = (prefix.to_str().unwrap(), number.to_string());
        assert_eq!(run_words(&["export", "floors.txt", "--floor", &number, prefix], "").code, 0);
        let [map, scen] = ["map", "scen"].map(|it| format!("{prefix}.{it}"));
        let run = run_words(&["--map", &map, "--scen", &scen], "");
        assert_eq!((run.out.trim(), &*run.err), (answer, ""));
    }
    assert_eq!(["-", "../", "."].map(|it| run(&format!("export {it}"), TEE).code), [2; 3]);
}

#[test]
fn each_row_of_the_tracker_s_table_is_tested_on_its_own_agents() {
    let folder = tempfile::tempdir().unwrap();
    let scen = folder.path().join("room-even-1.scen");
    fs::copy(format!("{STORED}/room.scen"), &scen).unwrap();
    let table = "map_name,scen_type,type_id,agents,solution_plan\n\
                 room,even,1,1,3r\nroom,even,2,1,9u\nroom,even,1,2,\"3r\nld2lu\"\n";
    let words = ["--map", "room.map", "--scen", scen.to_str().unwrap()];
    let run =
        |line: &str| run_words(&[&Vec::from_iter(line.split(' ')), &words[..]].concat(), table);
    let [all, one] = ["verify -", "verify - --agents 2"].map(run);
    assert_eq!((all.code, all.out.matches("legal").count()), (0, 2), "{all:?}");
    assert_eq!(one.out, "floor 1: legal, 5 steps, sum of costs 8; for 2 agent(s)\n");
    assert!(run("show --plans - --agents 2").out.contains("step 5 of 5"));
}

#[test]
fn a_plan_needs_no_scenario() {
    assert!(output("verify --map room.map room-steps.txt", "").contains("legal, 5 steps"));
    let frames = output("show --map room.map --plans room-steps.txt", "");
    assert_eq!(frames, output(&format!("show {ROOM} --plans room-steps.txt"), ""));
    assert_eq!(run("verify --map room.map -", "0:(0,1),\n1:(0,0),").code, 1);
    assert_eq!(run("verify --map room.map -", "3r").code, 2);
    assert_eq!(run("solve --map room.map", "").code, 2);
}

#[test]
fn a_true_bound_beside_a_stopped_plan_is_confirmed_without_a_full_proof() {
    let floor = tempfile::NamedTempFile::new().unwrap();
    fs::write(&floor, NARROW).unwrap();
    let verify = |plan: &Value| {
        run_words(&["verify", floor.path().to_str().unwrap(), "-"], &plan.to_string()).code
    };
    let mut plan: Value = output("--first --format json", NARROW).parse().unwrap();
    // This is above the longest single way, so it takes a search.
    plan["lower_bound"] = 20.into();
    assert_eq!(verify(&plan), 0);
    plan["lower_bound"] = plan["steps"].clone();
    assert_eq!(verify(&plan), 1);
}
