//! What every later release must keep. Add to these tests and to `tests/stored`; change neither.

use serde_json::{Value, json};

use crate::run::{STORED, TEE, output, run};

const ROOM: &str = "--map room.map --scen room.scen";
const LIMITS: &str = "--time-limit 60s --memory-limit 2GiB";

fn stored(name: &str) -> String {
    std::fs::read_to_string(format!("{STORED}/{name}")).unwrap()
}

#[test]
fn stored_floors_keep_their_answers_under_every_flag() {
    let answers = stored("answers.txt");
    for line in
        ["", "-", "floors.txt", "solve", "solve -", "solve floors.txt --format judge --stats"]
    {
        assert_eq!(output(line, &stored("floors.txt")), answers, "{line}");
    }
    for algorithm in ["auto", "bfs", "bidirectional", "astar"] {
        let flags = format!("--algorithm {algorithm} {LIMITS} --threads 2");
        assert_eq!(output(&format!("solve floors.txt {flags}"), ""), answers);
        assert_eq!(output(&format!("solve {ROOM} --agents 1 {flags}"), ""), "3\n");
    }
}

#[test]
fn stored_plans_still_verify() {
    let shortest = |line: &str| output(line, "").matches("legal and shortest").count();
    assert_eq!(shortest(&format!("verify floors.txt plans.jsonl {LIMITS}")), 3);
    assert_eq!(shortest(&format!("verify {ROOM} --agents 3 room.jsonl")), 1);
    assert_eq!(output("verify floors.txt least-sums.jsonl", "").matches("the least").count(), 3);
    assert_eq!(output("verify floors.txt answers.txt", "").lines().count(), 4);
}

#[test]
fn a_seed_keeps_its_floors() {
    for (flags, name) in [
        ("--count 2", "generated.txt"),
        ("--seed 7 --count 2 --hard", "generated-hard.txt"),
        ("--seed 18446744073709551615 --width 40 --height 9 --ghosts 26", "generated-wide.txt"),
    ] {
        assert_eq!(output(&format!("generate {flags}"), ""), stored(name));
    }
}

#[test]
fn output_formats_keep_their_shape() {
    let fields = |flags: &str, floor: &str| {
        let object: Value =
            serde_json::from_str(&run(&format!("--format json {flags}"), floor).out).unwrap();
        Value::from_iter(
            ["floor", "status", "steps", "lower_bound", "paths"]
                .map(|key| object.get(key).unwrap().clone()),
        )
    };
    let line = "3 1 1\na.A\n";
    assert_eq!(fields("", line), json!([1, "optimal", 2, 2, [[[0, 0], [1, 0], [2, 0]]]]));
    assert_eq!(fields("", "3 1 1\na#A\n"), json!([1, "unsolvable", null, null, null]));
    assert_eq!(fields("--memory-limit 0", line), json!([1, "stopped", null, 0, null]));
    assert_eq!(
        output("--format mapf-visualizer", "2 2 2\naA\nBb\n"),
        "0:(0,0),(1,1),\n1:(1,0),(0,1),\n"
    );
    assert!(output("--format plan", line).contains("right 2"));
}

#[test]
fn every_other_command_keeps_its_flags_and_exit_status() {
    for (line, code) in [
        (format!("show floors.txt --floor 2 {LIMITS}"), 0),
        (format!("show {ROOM} --agents 2 --svg -"), 0),
        (format!("compare floors.txt {LIMITS}"), 0),
        (format!("compare {ROOM} --agents 2"), 0),
        (format!("check generated.txt {LIMITS}"), 0),
        (format!("check {ROOM} --agents 2"), 1),
        ("verify generated.txt answers.txt".into(), 1),
        ("solve room.map".into(), 2),
        ("solve --memory-limit 0".into(), 3),
        ("--version".into(), 0),
    ] {
        assert_eq!(run(&line, TEE).code, code, "{line}");
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(output(&format!("completions {shell}"), "").contains("memory-limit"));
    }
}

#[test]
fn one_floor_a_first_plan_and_a_gap_keep_their_flags() {
    for flags in ["--first", "--gap 10"] {
        let line = output(&format!("solve floors.txt --floor 2 {flags} --format json"), "");
        let object: Value = serde_json::from_str(&line).unwrap();
        assert!(object["floor"] == 2 && object["sum_of_costs"].is_u64(), "{line}");
    }
}

#[test]
fn other_solvers_plans_still_verify_and_play() {
    for name in ["room-steps.txt", "room-agents.txt", "room-array.json"] {
        assert!(output(&format!("verify {ROOM} {name} --floor 1"), "").contains("legal"));
        assert!(output(&format!("show {ROOM} --plans {name} --svg -"), "").starts_with("<svg"));
    }
}

#[test]
fn explain_export_and_stress_keep_their_flags() {
    assert!(output(&format!("explain floors.txt --floor 2 {LIMITS}"), "").starts_with("floor 2"));
    assert!(output(&format!("explain {ROOM} --agents 2"), "").starts_with("floor 1"));

    let folder = tempfile::tempdir().unwrap();
    let prefix = folder.path().join("out");
    let words = ["export", "floors.txt", "--floor", "2", "--force", prefix.to_str().unwrap()];
    assert_eq!(crate::run::run_words(&words, "").code, 0);
    assert!(["map", "scen"].iter().all(|it| prefix.with_extension(it).is_file()));

    let words = ["stress", "--count", "2", "--seed", "7", "--time-limit", "600s", "--"];
    for (flag, code) in [("solve", 0), ("--version", 1)] {
        let words = [&words[..], &[crate::run::PROGRAM, flag]].concat();
        assert_eq!(crate::run::run_words(&words, "").code, code);
    }
}
