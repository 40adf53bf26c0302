//! `halloween stress`, on a solver with planted mistakes and on programs that misbehave.

use std::process::Command;
use std::sync::LazyLock;

use halloween::{Floor, FloorReader, check, solve};

use crate::run::{PROGRAM, Run, run_words};

fn stress(flags: &str, program: &[&str]) -> Run {
    let words = ["stress"].into_iter().chain(flags.split_whitespace()).chain(["--"]);
    run_words(&words.chain(program.iter().copied()).collect::<Vec<_>>(), "")
}

/// The floors of a file, which must keep every guarantee.
#[track_caller]
fn fair_floors(text: &str) -> Vec<Floor> {
    let floors: Vec<Floor> = FloorReader::new(text.as_bytes()).map(Result::unwrap).collect();
    assert!((1..=10).contains(&floors.len()) && text.ends_with("\n0 0 0\n"), "{text}");
    assert!(floors.iter().all(|it| check(it).is_empty() && solve(it).steps().is_some()), "{text}");
    floors
}

/// The program of `planted.rs`, compiled once.
static PLANTED: LazyLock<&str> = LazyLock::new(|| {
    let solver = concat!(env!("CARGO_TARGET_TMPDIR"), "/planted.exe");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/planted.rs");
    let status =
        Command::new("rustc").args(["-O", "--edition=2024", source, "-o", solver]).status();
    assert!(status.unwrap().success());
    solver
});

#[test]
fn planted_mistakes_are_caught_shrunk_and_named() {
    let solver = *PLANTED;
    for (mistake, floors, ghosts, words) in [
        ("swap", 1, 2, "likely mistake: it lets two ghosts swap"),
        ("share", 1, 2, "likely mistake: it lets two ghosts stand on one cell"),
        ("no follow", 1, 2, "likely mistake: it does not let a ghost follow"),
        ("no wait", 1, 2, "likely mistake: it does not let a ghost wait"),
        ("freeze", 1, 2, "likely mistake: it does not let a ghost leave its goal"),
        ("neighbours only", 1, 3, "likely mistake: it does not test ghosts a and c"),
        (
            "one more",
            1,
            1,
            "expected: 1\nhalloween: it printed: 2\nhalloween: likely mistake: it counts",
        ),
        ("label", 1, 1, "likely mistake: it prints more than the number"),
        ("closing line", 1, 1, "likely mistake: it prints an answer for the closing line"),
        ("no line end", 2, 1, "likely mistake: it prints no line end"),
        ("first only", 2, 1, "likely mistake: it answers only the first floor"),
        ("stale", 2, 1, "likely mistake: it keeps something"),
        ("squared", 1, 1, "expected: 2\nhalloween: it printed: 4\n"),
    ] {
        let run = stress("--time-limit 600s", &[solver, mistake]);
        assert!(run.code == 1 && run.err.contains(words), "{mistake}: {run:?}");
        assert_eq!(run.err.contains("likely"), words.contains("likely"), "{mistake}: {run:?}");
        let found = fair_floors(&run.out);
        let is_small = |it: &Floor| it.width() * it.height() <= 30 && it.ghosts().len() == ghosts;
        assert!(found.len() == floors && found.iter().all(is_small), "{mistake}: {run:?}");
    }

    let run = stress("--count 3 --time-limit 600s", &[solver, "small table"]);
    assert!(
        run.code == 1 && run.err.contains("crash") && run.err.contains("row too long"),
        "{run:?}"
    );
    let [floor] = &fair_floors(&run.out)[..] else { panic!("{run:?}") };
    assert_eq!((floor.width(), floor.height(), floor.ghosts().len()), (16, 4, 1));
}

#[test]
fn a_mistake_that_fits_only_the_failing_file_is_not_named() {
    for (mistake, lookalike) in [("stops at oblong", "first floor"), ("one more, once", "too many")]
    {
        for seed in 0..3 {
            let run = stress(&format!("--seed {seed} --time-limit 600s"), &[*PLANTED, mistake]);
            assert!(run.code == 1 && !run.err.contains(lookalike), "{mistake}: {run:?}");
        }
    }
}

#[test]
fn an_astar_that_marks_states_when_it_queues_them_is_caught() {
    let mut seed = 0;
    for estimate in ["corridors", "manhattan", "mean"] {
        for details in ["10 shallowest", "10 newest", "12 oldest", "18 deepest"] {
            seed += 1;
            let mistake = format!("A* {estimate} {details}");
            let flags = format!("--count 30 --seed {seed} --time-limit 600s");
            let run = stress(&flags, &[*PLANTED, &mistake]);
            assert!(run.code == 1 && run.err.contains("when it queues it"), "{mistake}: {run:?}");
            assert!(fair_floors(&run.out).len() == 1 && !run.err.contains("likely"), "{run:?}");
        }
    }
}

#[test]
fn a_source_file_gets_advice_on_running_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, words) in [("bfs.py", "`-- python3 "), ("bfs.cpp", "`g++ -O2 ")] {
        let path = folder.path().join(name);
        std::fs::write(&path, "").unwrap();
        let run = stress("", &[path.to_str().unwrap()]);
        assert!(run.code == 2 && run.err.contains(words), "{run:?}");
    }
}

#[test]
fn a_right_program_passes_and_a_missing_one_is_an_error() {
    let run = stress("--count 20 --time-limit 600s", &[PROGRAM]);
    assert!(
        run.code == 0 && run.out.is_empty() && run.err.contains("all 20 files passed"),
        "{run:?}"
    );
    assert!(run.err.contains("10 of 20 files passed") && !run.err.contains("strict"), "{run:?}");
    for (name, words) in [("no such; program", "no shell"), ("floors.txt", "write ./floors.txt")] {
        let run = stress("", &[name]);
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(words), "{run:?}");
    }
}

#[cfg(target_os = "linux")]
mod with_a_shell {
    use std::fs;
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::run::{finish, start};

    fn eventually(is_so: impl Fn() -> bool) -> bool {
        (0..1200).any(|_| is_so() || (std::thread::sleep(Duration::from_millis(50)), false).1)
    }

    /// A process that nobody waits for stays as a zombie, whose command line is empty.
    fn has_ended(id: &str) -> bool {
        fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty()
    }

    #[test]
    fn the_files_keep_the_guarantees_and_reach_the_contest_s_limits() {
        let inputs = |seed: u64| {
            let log = tempfile::NamedTempFile::new().unwrap();
            let program =
                ["sh", "-c", r#"tee -a "$1" | "$0""#, PROGRAM, log.path().to_str().unwrap()];
            let run = stress(&format!("--count 40 --seed {seed} --time-limit 600s"), &program);
            assert_eq!(run.code, 0, "{run:?}");
            fs::read_to_string(log).unwrap()
        };
        let text = inputs(1);
        assert!(text == inputs(1) && text != inputs(2));
        let files: Vec<Vec<Floor>> = text.split_inclusive("0 0 0\n").map(fair_floors).collect();
        assert_eq!((files.len(), files[0][0].width(), files[39].len()), (40, 4, 10));
        let floors = files.concat();
        assert!(
            floors.iter().any(|it| (it.width(), it.height(), it.ghosts().len()) == (16, 16, 3))
        );
        assert!(floors.iter().any(|it| solve(it).steps() > Some(255)));
    }

    #[test]
    fn crashes_and_floods_are_faults_and_their_text_stays_text() {
        for (script, words) in [
            ("exit 139", "crash (exit status: 139)"),
            ("kill -SEGV $$", "SIGSEGV"),
            ("yes", "of output"),
            (r"printf '\033[2J'; printf '\033[1m' >&2", r"it printed: \u{1b}[2J"),
        ] {
            let run = stress("--time-limit 600s", &["sh", "-c", script]);
            assert!(
                run.code == 1 && run.err.contains(words) && !run.err.contains('\x1b'),
                "{run:?}"
            );
            assert!(fair_floors(&run.out).len() == 1 && run.err.len() < 2000);
        }
        let chatty = r#"yes | head -c 9000000 >&2; "$0" | tr '\n' ' '"#;
        for script in [chatty, r#""$0" | head -c -1"#] {
            let run = stress("--count 2 --time-limit 600s", &["sh", "-c", script, PROGRAM]);
            assert!(run.code == 0 && run.err.contains("a strict judge"), "{run:?}");
        }
    }

    #[test]
    fn what_the_program_started_ends_with_it() {
        for (limit, signal, code) in
            [("1s", None, 1), ("600s", Some(Signal::INT), 130), ("600s", Some(Signal::TERM), 143)]
        {
            let ids = tempfile::NamedTempFile::new().unwrap();
            let (script, path) =
                (r#"sleep 600 & echo $$ $! >>"$0"; wait"#, ids.path().to_str().unwrap());
            let child = start(&["stress", "--time-limit", limit, "--", "sh", "-c", script, path]);
            assert!(eventually(|| fs::read_to_string(path).unwrap().ends_with('\n')));
            signal.inspect(|&it| kill_process(Pid::from_child(&child), it).unwrap());
            let run = finish(child);
            assert_eq!((run.code, run.err.contains("time-out")), (code, code == 1), "{run:?}");
            assert!(eventually(|| fs::read_to_string(path)
                .unwrap()
                .split_whitespace()
                .all(has_ended)));
        }
    }
}
