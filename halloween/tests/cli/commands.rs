//! The commands besides `solve`.

use std::fs;

use crate::run::{TEE, output, run, run_words};

#[test]
fn generated_floors_pass_the_check_and_their_plans_verify() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for flags in ["--seed 3", "--seed 4 --hard"] {
        let floors = output(&format!("generate --count 10 {flags}"), "");
        assert_eq!(output("check", &floors).matches(": ok\n").count(), 10);
        fs::write(&file, &floors).unwrap();
        let plans = output("--format json", &floors);
        let run = run_words(&["verify", file.path().to_str().unwrap(), "-"], &plans);
        assert_eq!((run.code, run.out.matches("legal and shortest").count()), (0, 10));
    }
}

#[test]
fn verify_names_the_floors_that_are_wrong_missing_or_extra() {
    let faulty = |answers: &str| {
        let run = run("verify floors.txt -", answers);
        let faults = run.out.lines().filter_map(|line| line.split_once(": FAULT"));
        (run.code, faults.map(|(floor, _)| floor).collect::<Vec<_>>().join(", "))
    };
    let (numbers, plans) = (output("floors.txt", ""), output("floors.txt --format json", ""));
    let lines: Vec<&str> = plans.lines().collect();
    assert_eq!(faulty(&numbers.replace("-1", "2")), (1, "floor 3".into()));
    assert_eq!(faulty(&format!("{numbers}7")), (1, "floor 5".into()));
    assert_eq!(faulty(&numbers.replace("-1", "?")), (3, String::new()));
    assert_eq!(faulty("5"), (1, "floor 2, floor 3, floor 4".into()));
    assert_eq!(faulty(&[lines[3], lines[1], lines[2], lines[0]].concat()), (0, String::new()));
    assert_eq!(faulty(&(plans.clone() + lines[1])), (1, "floor 2".into()));

    let cut = run("verify floors.txt -", &plans[..plans.len() - 9]);
    assert_eq!((cut.code, cut.out.lines().count()), (2, 3));
    assert!(cut.err.contains("line 4: the JSON object is cut off"), "{cut:?}");
}

#[test]
fn check_lists_what_is_broken() {
    let broken = run("check", "4 4 1\n####\n#a##\n##A#\n####\n");
    let expected = "floor 1: the corridors at (1,1) and (2,2) are not connected\nfloor 1: there is no solution\n";
    assert_eq!((broken.code, &*broken.out), (1, expected));
    let many = run("check", &output("generate --count 11", ""));
    assert!(many.code == 1 && many.out.ends_with("floor 11: a file may hold at most 10 floors\n"));
}

#[test]
fn show_prints_plain_frames_into_a_pipe() {
    let frames = "step 0 of 1\naA\n# \n\nstep 1 of 1\n a\n# \n\n";
    assert_eq!(output("show --floor 2", &format!("{TEE}2 2 1\naA\n#.\n")), frames);
}

#[test]
fn show_draws_each_ghost_and_each_step() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plan.svg");
    assert_eq!(run_words(&["show", "--svg", path.to_str().unwrap()], TEE).code, 0);
    let picture = fs::read_to_string(&path).unwrap();
    assert_eq!(picture.matches("<animateTransform").count(), 2);
    assert!(picture.contains(r#"display="inline">step 0 of 5"#) && picture.contains("step 5 of 5"));
    assert!(output("show --svg -", "3 1 1\na#A\n").contains("no plan"));
}

#[test]
fn compare_has_a_row_for_each_algorithm() {
    let table = output("compare", TEE);
    let rows: Vec<Vec<&str>> =
        table.lines().map(|row| row.split_whitespace().take(3).collect()).collect();
    let expected = ["auto", "bfs", "bidirectional", "astar"].map(|name| ["1", name, "5"]);
    assert_eq!(rows[1..], expected);
}

#[test]
fn explain_takes_every_floor_and_tells_of_a_limit() {
    let text = output("explain floors.txt", "");
    assert_eq!(text.lines().filter(|line| line.starts_with("floor")).count(), 4);
    let stopped = run("explain --time-limit 200ms", crate::run::NARROW);
    assert!(stopped.code == 3 && !stopped.out.contains("force"), "{stopped:?}");
}

#[test]
fn an_unknown_flag_is_named_though_its_value_is_like_a_command() {
    assert!(run("--colour soc", "").err.contains("'--colour'"));
    assert!(run("shwo --svg -", "").err.contains("did you mean 'show'"));
}

#[test]
fn every_command_has_help_with_an_example() {
    let commands = " solve show verify explain stress export check generate compare completions";
    for command in commands.split(' ') {
        assert!(output(&format!("{command} --help"), "").contains("\nExample"), "{command}");
    }
}
