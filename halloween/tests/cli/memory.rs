//! The memory of the whole process, as the system counts it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::run::{NARROW, PROGRAM, finish, start};

/// One winding corridor, with a fork at its far end where the two ghosts must change order.
fn snake(side: usize) -> String {
    let wall = "#".repeat(side - 1);
    let row = |y: usize| match y % 4 {
        _ if y == 0 => format!("{:.<side$}\n", "abBA"),
        _ if y == side - 1 => format!("{:#<side$}\n", "##."),
        1 => format!("{wall}.\n"),
        3 => format!(".{wall}\n"),
        _ => ".".repeat(side) + "\n",
    };
    format!("{side} {side} 2\n{}", (0..side).map(row).collect::<String>())
}

#[test]
fn the_process_stays_within_the_limit_on_one_thread() {
    assert_stays_within_the_limit(1);
}

#[test]
fn the_process_stays_within_the_limit_on_four_threads() {
    assert_stays_within_the_limit(4);
}

fn assert_stays_within_the_limit(threads: usize) {
    const LIMIT_KIB: usize = 32 << 10;
    let floors = [NARROW, &snake(640), NARROW, &snake(400), NARROW, &snake(200)];
    for algorithm in ["auto", "bfs", "bidirectional", "astar"] {
        let flags = format!(
            "--algorithm {algorithm} --threads {threads} --memory-limit {LIMIT_KIB}KiB --time-limit 1s"
        );
        let mut child = start(&flags.split(' ').collect::<Vec<_>>());
        child.stdin.as_mut().unwrap().write_all(floors.concat().as_bytes()).unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(answers.take(floors.len()).count(), floors.len());

        // It is still there, waiting for another floor.
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        let peak_kib: usize = peak.unwrap().parse().unwrap();
        assert!(peak_kib <= LIMIT_KIB * 105 / 100 + (8 << 10), "{peak_kib} KiB with {flags}");
        assert_eq!(finish(child).code, 3);
    }
}

#[test]
fn memory_that_the_system_refuses_stops_the_search() {
    for (ulimit, flags) in [("-v", "--memory-limit 8GiB"), ("-v", "--threads 8"), ("-d", "")] {
        let script = format!("ulimit {ulimit} 60000; exec \"$0\" --algorithm bfs {flags}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, PROGRAM]);
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = shell.spawn().unwrap();
        child.stdin.take().unwrap().write_all(NARROW.as_bytes()).unwrap();
        let run = finish(child);
        assert_eq!((run.code, &*run.out), (3, "?\n"), "{script}");
    }
}
