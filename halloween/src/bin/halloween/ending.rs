//! How a command ends, and what it says on standard error.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use halloween::search_core::StopReason;

use crate::meter;

/// A command that ran its course. Over several floors, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Done,
    Stopped,
    Fault,
    Interrupted,
}

pub const INTERRUPTED: u8 = 130;

impl Ending {
    pub fn raise(&mut self, other: Self) {
        *self = other.max(*self);
    }

    pub fn after(stop: Option<StopReason>) -> Self {
        match stop {
            None | Some(StopReason::GoodEnough) => Self::Done,
            Some(StopReason::Cancelled) => Self::Interrupted,
            Some(_) => Self::Stopped,
        }
    }
}

impl From<Ending> for ExitCode {
    fn from(ending: Ending) -> Self {
        Self::from(match ending {
            Ending::Done => 0,
            Ending::Fault => 1,
            Ending::Stopped => 3,
            Ending::Interrupted => INTERRUPTED,
        })
    }
}

pub enum Failure {
    /// Nobody wants more output, which is no error.
    ClosedPipe,
    Message(String),
}

impl Failure {
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Message(format!("{}: {cause}", name_of(path)))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Message(format!("cannot write the output: {error}")),
        }
    }
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { printable(path.as_os_str()) }
}

/// An argument, with nothing in it that a terminal would obey.
pub fn printable(argument: &OsStr) -> String {
    let escaped = |mark: char| match mark {
        '\\' | '\'' | '"' => mark.to_string(),
        _ => mark.escape_debug().to_string(),
    };
    argument.to_string_lossy().chars().map(escaped).collect()
}

/// Unlike `eprintln`, this does not panic if standard error is closed.
pub fn say(message: impl Display) {
    meter::write_over(&format!("halloween: {message}\n"));
}
