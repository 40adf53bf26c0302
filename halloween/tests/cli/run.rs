//! Starts the program, in the folder of stored files.

use std::io::Write;
use std::process::{Child, Command, ExitStatus, Stdio};

pub const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");
pub const TEE: &str = "5 2 2\nBa.bA\n##.##\n";

/// Too hard to prove.
pub const NARROW: &str = "20 2 8\nabcdefgh....HGFEDCBA\n#########.##########\n";

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_halloween");

/// Ctrl-C reaches it even if these tests were started with that signal ignored.
pub fn command(words: &[&str]) -> Command {
    static HANDLER: std::sync::Once = std::sync::Once::new();
    // A child inherits an ignored signal, but gets the default action for a handled one.
    HANDLER.call_once(|| {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always)
            .unwrap();
    });
    let mut command = Command::new(PROGRAM);
    command.args(words).current_dir(STORED);
    command
}

/// The status as a shell gives it: 128 and the signal's number for a death by one.
pub fn shell_status(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap()
}

pub fn start(words: &[&str]) -> Child {
    let mut command = command(words);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Run { code: shell_status(output.status), out, err }
}

pub fn run_words(words: &[&str], input: &str) -> Run {
    let mut child = start(words);
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // The program may end without reading it all.
        scope.spawn(move || drop(stdin.write_all(input.as_bytes())));
        finish(child)
    })
}

pub fn run(line: &str, input: &str) -> Run {
    run_words(&line.split_whitespace().collect::<Vec<_>>(), input)
}

/// The output of a run that must succeed.
#[track_caller]
pub fn output(line: &str, input: &str) -> String {
    let run = run(line, input);
    assert_eq!(run.code, 0, "{run:?}");
    run.out
}

/// Floors with no closing `0 0 0`, so that more can follow.
pub fn generated(flags: &str) -> String {
    output(&format!("generate {flags}"), "").replace("0 0 0\n", "")
}
