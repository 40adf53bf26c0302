//! The memory of the whole process, as the system counts it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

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
        assert_peak_is_within(&child, LIMIT_KIB, &flags);
        assert_eq!(finish(child).code, 3);
    }
}

fn assert_peak_is_within(child: &Child, limit_kib: usize, flags: &str) {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
    let peak_kib: usize = peak.unwrap().parse().unwrap();
    assert!(peak_kib <= limit_kib * 105 / 100 + (8 << 10), "{peak_kib} KiB with {flags}");
}

#[test]
fn the_largest_map_stays_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let [map, scen] = ["m.map", "m.scen"].map(|name| folder.path().join(name));
    let rows = (".".repeat(4096) + "\n").repeat(4096);
    std::fs::write(&map, format!("height 4096\nwidth 4096\nmap\n{rows}")).unwrap();
    std::fs::write(&scen, "0 m.map 4096 4096 0 0 4095 4095 0").unwrap();
    let [map, scen] = [&map, &scen].map(|path| path.to_str().unwrap());
    let mut child = start(&["verify", "--map", map, "--scen", scen, "--memory-limit", "4MiB", "-"]);
    child.stdin.as_mut().unwrap().write_all(b"{\"status\":\"unsolvable\"}").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    // It is still there, waiting for another answer.
    assert_peak_is_within(&child, 4 << 10, "the largest map");
    assert_eq!(finish(child).code, 3);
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
