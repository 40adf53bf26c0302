//! `solve`: streaming, limits, threads and errors.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::run::{NARROW, TEE, finish, generated, output, run, run_words, start};

#[test]
fn an_answer_comes_before_the_next_floor_is_sent() {
    for threads in ["1", "2"] {
        let mut child = start(&["--threads", threads, "--algorithm", "bfs"]);
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for floor in [TEE.into(), generated("--hard"), TEE.into()] {
            child.stdin.as_mut().unwrap().write_all(floor.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap() + "\n", output("", &floor));
        }
        assert_eq!(finish(child).code, 0);
    }
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    // A fault that was found first still counts.
    let faulty = [("check", 1), ("verify - answers.txt", 0), ("verify generated.txt -", 1)];
    let quiet =
        ["solve", "show", "show --svg -", "show --html -", "compare", "generate --count 9999"];
    for (line, code) in quiet.map(|line| (line, 0)).into_iter().chain(faulty) {
        let mut child = start(&line.split(' ').collect::<Vec<_>>());
        drop(child.stdout.take());
        let _ = child.stdin.take().unwrap().write_all(TEE.as_bytes());
        let run = finish(child);
        assert_eq!((run.code, &*run.err), (code, ""), "{line}");
    }
}

#[test]
fn bad_input_keeps_the_answers_before_it() {
    let slow = generated("--hard --count 2");
    for flags in ["", "--threads 2 --algorithm bidirectional"] {
        let run = run(flags, &format!("{slow}3 1 1\na*A\n{TEE}"));
        assert_eq!((run.code, &run.out), (2, &output("", &slow)));
        assert!(run.err.contains("standard input: line 36: unknown character '*'"), "{run:?}");
    }
}

#[test]
fn a_file_name_is_given_but_not_obeyed() {
    let run = run_words(&["no\u{1b}[2Jfile"], "");
    assert!(run.code == 2 && run.err.contains(r"no\u{1b}[2Jfile"), "{run:?}");
    let run = run_words(&["--format", "x\u{1b}[2J"], "");
    assert!(run.code == 2 && run.err.contains(r"x\u{1b}[2J"), "{run:?}");
}

#[test]
fn skipped_text_and_statistics_go_to_standard_error() {
    let run = run("--stats", &format!("Title\n{TEE}0 0 0\nmore\n"));
    assert_eq!((run.code, &*run.out), (0, "5\n"));
    for words in ["line 1: skipped", "line 5: skipped", "floor 1: A*", "expanded"] {
        assert!(run.err.contains(words), "{run:?}");
    }
}

#[test]
fn a_limit_stops_one_floor_and_not_the_next() {
    let floors = generated("--hard --ghosts 12") + TEE;
    for flags in
        ["--memory-limit 1MiB --algorithm bfs", "--time-limit 1s", "--time-limit 1 --threads 2"]
    {
        let run = run(flags, &floors);
        assert_eq!((run.code, &*run.out), (3, "?\n5\n"), "{flags}");
        assert!(run.err.contains("limit was reached; it takes at least"), "{run:?}");
    }
}

#[test]
fn threads_change_no_answer_even_when_a_share_of_the_memory_is_too_little() {
    let floors = generated("--count 12 --hard --width 12 --height 12");
    let flags = "--format json --algorithm bidirectional --memory-limit 3MiB";
    let alone = output(flags, &floors);
    assert_eq!(run("--algorithm bidirectional --memory-limit 256KiB", &floors).code, 3);
    for threads in [0, 2, 12] {
        assert_eq!(output(&format!("{flags} --threads {threads}"), &floors), alone);
    }
}

#[test]
fn threads_change_no_plan_although_a_share_would_suit_another_method() {
    let floors = generated("--seed 2 --count 12 --width 24 --height 24");
    let flags = "--format json --memory-limit 256MiB";
    let alone = output(flags, &floors);
    for threads in [3, 16, 48] {
        assert_eq!(output(&format!("{flags} --threads {threads}"), &floors), alone);
    }
}

#[test]
fn threads_change_no_plan_of_many_ghosts() {
    let floors = generated("--seed 5 --count 40 --ghosts 6 --width 24 --height 24");
    for flags in ["--format json --gap 10", "--format json --first"] {
        assert_eq!(output(&format!("{flags} --threads 3"), &floors), output(flags, &floors));
    }
}

#[test]
fn threads_change_no_plan_for_the_sum_of_costs() {
    let floors = generated("--seed 5 --count 3 --ghosts 7 --width 9 --height 9");
    let flags = "--format json --objective sum-of-costs";
    assert_eq!(output(&format!("{flags} --threads 2"), &floors), output(flags, &floors));
}

#[test]
fn a_plan_that_is_good_enough_is_an_answer_but_says_that_it_is_not_proved() {
    for flags in ["--first", "--gap 2000", "--gap 2000%"] {
        let judged = run(flags, &format!("{NARROW}{TEE}"));
        let steps = judged.out.strip_suffix("\n5\n").unwrap();
        let note = format!("halloween: floor 1: {steps} steps, not proved to be the fewest");
        assert!(judged.code == 0 && judged.err.starts_with(&note), "{judged:?}");
        assert_eq!(judged.err.lines().count(), 1);
        let json = output(&format!("{flags} --format json"), NARROW);
        assert!(json.contains(&format!(r#""status":"stopped","steps":{steps},"#)), "{json}");
    }
    let missed = run("--gap 1 --time-limit 200ms", NARROW);
    assert_eq!((missed.code, &*missed.out), (3, "?\n"));
}

#[test]
fn the_sum_of_costs_is_the_answer_under_its_objective() {
    let judged = run("--objective sum-of-costs --stats", TEE);
    assert!(judged.out == "9\n" && judged.err.contains("sum of costs 9, at least 9"), "{judged:?}");
    for (flag, objective, bound) in
        [("", "makespan", 6), ("--objective sum-of-costs", "sum-of-costs", 9)]
    {
        let object: Value =
            serde_json::from_str(&output(&format!("--format json --stats {flag}"), TEE)).unwrap();
        assert!(object["seconds"].as_f64().is_some_and(|seconds| seconds >= 0.0));
        assert!(object["objective"] == objective && object["sum_of_costs_bound"] == bound);
        assert!(object["status"] == "optimal" && object["steps"] == 5, "{object}");
    }
    let unproved = run(
        "--objective sum-of-costs --seed 4 --time-limit 2s",
        &generated("--ghosts 8 --width 24 --height 24"),
    );
    assert!(unproved.code == 0 && unproved.err.contains("in all, not proved"), "{unproved:?}");
}

#[test]
fn only_the_floor_that_is_asked_for_is_solved() {
    assert_eq!(output("--floor 2", &format!("{NARROW}{TEE}3 1 1\na*A\n")), "5\n");
}

#[test]
fn a_flag_may_come_before_the_command() {
    assert_eq!(output("--time-limit 5 solve floors.txt", ""), output("floors.txt", ""));
    assert_eq!(output("--stats solve", TEE), "5\n");
    assert_eq!(output("--seed 3 generate", ""), output("generate --seed 3", ""));
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    for (line, meant) in
        [("sovle floors.txt", "solve"), ("Show", "show"), ("--seed 1 genrate", "generate")]
    {
        let run = run(line, "");
        assert!(run.code == 2 && run.err.contains(&format!("did you mean '{meant}'")), "{run:?}");
    }
    assert!(!run("absent.txt", "").err.contains("did you mean"));
}

#[test]
fn a_second_file_is_not_taken_for_a_command() {
    let run = run("first.txt second.txt", "");
    assert!(run.code == 2 && run.err.contains("unexpected argument 'second.txt'"), "{run:?}");
}

#[test]
fn a_time_may_have_several_parts() {
    for time in ["1m30s", "1 min 30 s", "0s 1.5min", "18446744073709551615s"] {
        assert_eq!(run_words(&["--time-limit", time], TEE).out, "5\n", "{time}");
    }
    assert_eq!(run_words(&["--time-limit", "0s 0ms"], TEE).code, 3);
}

#[cfg(unix)]
#[test]
fn an_interrupt_says_what_was_proved() {
    use std::time::Duration;

    // A signal that comes before the search starts just ends the program, so try again later.
    let told = [100, 1000, 5000].into_iter().any(|pause| {
        let mut child = start(&[]);
        let floors = format!("{TEE}{}{TEE}", generated("--hard --ghosts 12"));
        child.stdin.take().unwrap().write_all(floors.as_bytes()).unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 2]).unwrap();
        std::thread::sleep(Duration::from_millis(pause));
        let signal = format!("kill -INT {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        let run = finish(child);
        assert_eq!(run.code, 130);
        run.out == "?\n" && run.err.contains("floor 2: the search was cancelled; it takes at least")
    });
    assert!(told);
}

#[test]
fn bad_usage_is_status_two() {
    for line in [
        "--algorithm dfs",
        "--time-limit soon",
        "--time-limit=-1",
        "--time-limit=",
        "--time-limit 1e30",
        "--time-limit 18446744073709551615s1000ms",
        "--time-limit 18446744073709551615.5s500ms",
        "--memory-limit lots",
        "--map room.map",
        "--map room.map --scen room.scen floors.txt",
        "--map room.map --scen room.scen --agents 4",
        "--map room.map --scen room.scen --agents 10001",
        "floors.txt --agents 2",
        "floors.txt --floor 0",
        "floors.txt --floor 5",
        "floors.txt --gap -1",
        "floors.txt --gap nan",
        "floors.txt --gap 5 --first",
        "floors.txt --objective sum-of-costs --algorithm bfs",
        "show floors.txt --plans plans.jsonl --first",
        "show floors.txt --html - --svg -",
        "verify - -",
        "show floors.txt --floor 5",
        "generate --width 4 --height 4",
    ] {
        let run = run(line, "");
        assert!(run.code == 2 && run.out.is_empty() && !run.err.is_empty(), "{line}: {run:?}");
    }
}
