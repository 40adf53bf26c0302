//! Runs the user's program on one input, as a judge does: without a shell, and from file to file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use crate::ending::{Failure, printable};
use crate::signals::EndSignals;

/// Ten answers take about 40 bytes.
pub const MOST_OUTPUT_BYTES: u64 = 1 << 20;
const KEPT_ERROR_BYTES: u64 = 4096;
const SHORTEST_WAIT: Duration = Duration::from_micros(200);
const LONGEST_WAIT: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub name: &'a OsString,
    pub arguments: &'a [OsString],
    pub time_limit: Duration,
    pub signals: &'a EndSignals,
}

#[derive(Clone)]
pub struct Run {
    pub end: End,
    pub output: String,
    /// The last of its standard error.
    pub errors: String,
    pub time: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Exited(ExitStatus),
    TimedOut,
    TooMuchOutput,
    Interrupted,
}

impl Program<'_> {
    pub fn run(&self, input: &[u8]) -> Result<Run, Failure> {
        let failure = |error| Failure::Message(format!("cannot use a temporary file: {error}"));
        let mut command = Command::new(self.name);
        let [mut output, mut errors] = redirect(&mut command, input).map_err(failure)?;
        // In a group of its own, whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.args(self.arguments).spawn().map_err(|it| self.cannot_start(&it))?;
        let started = Instant::now();
        let end = self.watch(Running(child), started, &output, &mut errors).map_err(failure)?;
        let time = started.elapsed();
        let is_flood = size(&output).map_err(failure)? > MOST_OUTPUT_BYTES;
        Ok(Run {
            end: if is_flood && end != End::Interrupted { End::TooMuchOutput } else { end },
            output: read(&mut output, 0, MOST_OUTPUT_BYTES).map_err(failure)?,
            errors: read_tail(&mut errors).map_err(failure)?,
            time,
        })
    }

    fn watch(
        &self,
        mut running: Running,
        started: Instant,
        output: &File,
        errors: &mut File,
    ) -> io::Result<End> {
        loop {
            if self.signals.has_come() {
                return Ok(End::Interrupted);
            } else if let Some(status) = running.0.try_wait()? {
                return Ok(End::Exited(status));
            } else if size(output)? > MOST_OUTPUT_BYTES {
                return Ok(End::TooMuchOutput);
            } else if started.elapsed() >= self.time_limit {
                return Ok(End::TimedOut);
            } else if size(errors)? > MOST_OUTPUT_BYTES {
                // A judge ignores standard error, but it must not fill the disk.
                errors.set_len(0).and_then(|()| errors.rewind())?;
            }
            thread::sleep((started.elapsed() / 8).clamp(SHORTEST_WAIT, LONGEST_WAIT));
        }
    }

    fn cannot_start(&self, error: &io::Error) -> Failure {
        let (path, name) = (Path::new(self.name), printable(self.name));
        let (is_missing, is_bare) =
            (error.kind() == io::ErrorKind::NotFound, path.components().count() == 1);
        let hint = if !path.is_file() {
            let has_arguments = is_missing && name.contains(' ');
            has_arguments
                .then(|| "no shell is used, so give each argument as a word of its own".into())
        } else if is_missing && !is_bare {
            Some("does its #! line name a missing program, or have a Windows line end?".into())
        } else {
            how_to_run(path, &name)
                .or_else(|| is_bare.then(|| format!("for the file in this folder, write ./{name}")))
        };
        let hint = hint.map_or_else(String::new, |hint| format!("; {hint}"));
        Failure::Message(format!("cannot start {name}: {error}{hint}"))
    }
}

/// Advice for a source file, going by its extension.
fn how_to_run(path: &Path, name: &str) -> Option<String> {
    let compiled = |compiler| {
        format!(
            "compile it first, as with `{compiler} {name} -o solution`, and write `-- ./solution`"
        )
    };
    let interpreted =
        |interpreter| format!("to run a source file, write `-- {interpreter} {name}`");
    Some(match path.extension()?.to_ascii_lowercase().to_str()? {
        "c" => compiled("gcc -O2"),
        "cpp" | "cc" | "cxx" => compiled("g++ -O2"),
        "rs" => compiled("rustc -O"),
        "go" => interpreted("go run"),
        "java" => interpreted("java"),
        "js" => interpreted("node"),
        "py" => interpreted("python3"),
        "rb" => interpreted("ruby"),
        "sh" => interpreted("sh"),
        _ => return None,
    })
}

/// Ends the program and all that it started, when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Each of these fails if nothing is left to end.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Gives `command` its input, and returns the files that take its output and its errors.
fn redirect(command: &mut Command, input: &[u8]) -> io::Result<[File; 2]> {
    let (mut source, output, errors) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    source.write_all(input).and_then(|()| source.rewind())?;
    command.stdin(source).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    Ok([output, errors])
}

fn size(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len())
}

fn read_tail(file: &mut File) -> io::Result<String> {
    read(file, size(file)?.saturating_sub(KEPT_ERROR_BYTES), KEPT_ERROR_BYTES)
}

fn read(file: &mut File, from: u64, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(from))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
