//! How the program ends on a signal, and when it does not.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::run::{NARROW, PROGRAM, TEE, finish, start};

/// Once an answer has come, the program has set up its signals.
fn await_answer(child: &mut Child, floors: &str) {
    child.stdin.as_mut().unwrap().write_all(floors.as_bytes()).unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
}

fn start_ignoring(signal: &str, line: &str) -> Child {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("trap '' {signal}; exec \"$0\" {line}"), PROGRAM]);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn ctrl_c_ends_the_program_by_that_signal_whether_it_searches_or_waits() {
    for command in ["solve", "explain", "compare"] {
        for floors in [TEE.into(), format!("{TEE}{NARROW}")] {
            let mut child = start(&[command]);
            await_answer(&mut child, &floors);
            std::thread::sleep(std::time::Duration::from_millis(100));
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()), "{command}");
        }
    }
}

#[test]
fn an_ignored_interrupt_stays_ignored() {
    let mut child = start_ignoring("INT", "");
    await_answer(&mut child, TEE);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    await_answer(&mut child, TEE);
    assert_eq!(finish(child).code, 0);
}

#[test]
fn an_ignored_hang_up_stays_ignored() {
    let line = r#"stress --count 2 --time-limit 600 -- sh -c 'kill -HUP $PPID; exec "$0"' "$0""#;
    assert_eq!(finish(start_ignoring("HUP", line)).code, 0);
}
