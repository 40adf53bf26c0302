//! What is wrong with a file, and where.

use std::error::Error;
use std::{fmt, io};

/// Why a file could not be read. It displays as `line 9: the cause`.
///
/// Any text quoted from the file is escaped and cut short, so the message is safe to print.
#[derive(Debug)]
pub struct ReadError {
    line: u64,
    cause: String,
    source: Option<io::Error>,
}

impl ReadError {
    pub(crate) fn new(line: u64, cause: impl Into<String>) -> Self {
        Self { line: line.max(1), cause: cause.into(), source: None }
    }

    pub(crate) fn io(line: u64, source: io::Error) -> Self {
        Self { line, cause: format!("cannot read: {source}"), source: Some(source) }
    }

    /// The line at fault, from 1.
    #[must_use]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The reader's own error, if the fault is not in the text.
    #[must_use]
    pub fn io_error(&self) -> Option<&io::Error> {
        self.source.as_ref()
    }

    /// The cause, for a person to read. The wording may change.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.cause)
    }
}

impl Error for ReadError {}

/// Something that a reader skipped or overlooked. It displays as `line 1: what`, in wording that
/// may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub(super) line: u64,
    pub(super) what: String,
}

impl Note {
    /// The line that it is about, from 1.
    #[must_use]
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.what)
    }
}

/// The user's text, made fit for a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let mut characters = text.trim().chars();
    let shown: String = characters.by_ref().take(SHOWN).collect();
    format!("{shown:?}{}", if characters.next().is_some() { "..." } else { "" })
}
