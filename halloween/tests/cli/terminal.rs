//! The program on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus, Stdio};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Winsize, tcsetwinsize};

use crate::run::{command, generated, shell_status};

/// The user's end of a terminal, and the program's. It is not the program's controlling terminal,
/// so closing it sends no signal.
fn terminal() -> (File, File) {
    let user = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::unlockpt(&user).unwrap();
    tcsetwinsize(&user, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let name = pty::ptsname(&user, Vec::new()).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let program = rustix::fs::open(name, flags, Mode::empty());
    (user.into(), program.unwrap().into())
}

fn start_on(terminal: File, input: Stdio, words: &[&str]) -> Child {
    let mut command = command(words);
    command.env("TERM", "xterm").stdin(input);
    command.stdout(terminal.try_clone().unwrap()).stderr(terminal).spawn().unwrap()
}

fn read_until(user: &mut File, words: &str) -> String {
    let (mut seen, mut byte) = (String::new(), [0]);
    while !seen.ends_with(words) {
        user.read_exact(&mut byte).unwrap_or_else(|_| panic!("no {words:?} in {seen:?}"));
        seen.push(byte[0].into());
    }
    seen
}

/// A program that does not end is killed.
fn exit_status(mut child: Child) -> ExitStatus {
    for _ in 0..600 {
        if child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(50));
        }
    }
    child.kill().unwrap();
    child.wait().unwrap()
}

fn exit_code(child: Child) -> Option<i32> {
    exit_status(child).code()
}

#[test]
fn the_key_ctrl_c_ends_show_by_that_signal() {
    let (mut user, program) = terminal();
    let keys = program.try_clone().unwrap().into();
    let child = start_on(program, keys, &["show", "floors.txt"]);
    read_until(&mut user, "q: quit");
    user.write_all(b"\x03").unwrap();
    assert_eq!(exit_status(child).signal(), Some(Signal::INT.as_raw()));
}

#[test]
fn show_ends_with_q_or_with_its_terminal() {
    for is_closed in [false, true] {
        let (mut user, program) = terminal();
        let keys = program.try_clone().unwrap().into();
        let child = start_on(program, keys, &["show", "floors.txt"]);
        read_until(&mut user, "q: quit");
        if is_closed {
            drop(user);
            assert_eq!(exit_code(child), Some(130));
        } else {
            user.write_all(b"q").unwrap();
            assert_eq!(exit_code(child), Some(0));
        }
    }
}

#[test]
fn show_scrolls_on_a_floor_larger_than_the_window() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows = format!("a{}A", ".".repeat(100 * 50 - 2)).into_bytes();
    std::fs::write(
        &file,
        [&b"100 50 1\n"[..], &rows.chunks(100).collect::<Vec<_>>().join(&b'\n')].concat(),
    )
    .unwrap();
    let (mut user, program) = terminal();
    let keys = program.try_clone().unwrap().into();
    let child = start_on(program, keys, &["show", file.path().to_str().unwrap()]);
    read_until(&mut user, "from (0,0) to (39,21)");
    // End, then up and left by a quarter of the window, then back to the ghost.
    for (keys, view) in [
        ("\x1b[F", "(60,28) to (99,49)"),
        ("wa", "(50,22) to (89,43)"),
        ("\t", "(60,28) to (99,49)"),
    ] {
        user.write_all(keys.as_bytes()).unwrap();
        read_until(&mut user, view);
    }
    read_until(&mut user, "tab: follow");
    user.write_all(b"q").unwrap();
    assert_eq!(exit_code(child), Some(0));
}

#[test]
fn an_interrupt_erases_the_progress_line() {
    for threads in ["1", "2"] {
        let (mut user, program) = terminal();
        let mut child = start_on(program, Stdio::piped(), &["--threads", threads]);
        let floors = generated("--hard --ghosts 12").repeat(2);
        child.stdin.take().unwrap().write_all(floors.as_bytes()).unwrap();
        read_until(&mut user, "states");
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let before_answer = read_until(&mut user, "?\r\n");
        let last_drawn = before_answer.rsplit('\r').find(|part| part.contains("\x1b[K")).unwrap();
        assert!(!last_drawn.contains("floor"), "{before_answer:?}");
        assert_eq!(shell_status(exit_status(child)), 130);

        // With the program gone, reading ends in an error.
        let mut rest = String::new();
        let _ = user.read_to_string(&mut rest);
        assert!(rest.contains("cancelled") && !rest.contains("states"), "{rest:?}");
    }
}
