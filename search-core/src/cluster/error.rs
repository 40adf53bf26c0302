//! Why a search on a cluster ends early.

use std::error::Error;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// Why a [`Cluster`](crate::Cluster) could not be set up, or could not finish a search.
///
/// Its message names the process at fault and that process's address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClusterError {
    pub(super) kind: ClusterErrorKind,
    pub(super) process: usize,
    pub(super) message: String,
    pub(super) layers: Vec<u64>,
}

impl ClusterError {
    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> ClusterErrorKind {
        self.kind
    }

    /// The index of the process at fault. Of two that disagree, it may be either.
    #[must_use]
    pub fn process(&self) -> usize {
        self.process
    }

    /// How many states lie at each depth, for the layers that were complete before the fault.
    /// Empty after a [mismatch](ClusterErrorKind::Mismatch), which puts them in doubt.
    #[must_use]
    pub fn layers(&self) -> &[u64] {
        &self.layers
    }
}

impl fmt::Display for ClusterError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Error for ClusterError {}

/// The kinds of [`ClusterError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClusterErrorKind {
    /// An address is malformed, unknown or listed twice, or the index is not in the list.
    BadAddress,
    /// The secret is empty, or a process that this one called has a different one. That process
    /// cannot tell the caller from a stranger, so it waits on and ends with [`Absent`](Self::Absent).
    BadSecret,
    /// This process's port is in use, or its address is not one of this machine's.
    CannotListen,
    /// A process did not join within the [start-up timeout](crate::Cluster::startup_timeout).
    Absent,
    /// The connection to a process broke, as when it is killed, or bytes were changed on the way.
    Lost,
    /// A process sent nothing for the [silence timeout](crate::Cluster::silence_timeout).
    Frozen,
    /// Two processes have different problems or settings.
    Mismatch,
    /// Another process stopped for a [reason](StopReason) of its own, such as its memory limit.
    Stopped,
    /// The problem or a callback panicked in another process.
    Panicked,
    /// A state's serde impls failed, or did not give the same state back.
    Encoding,
}

/// Serde impls on the public enum would make the wire format a part of the API.
#[derive(Serialize, Deserialize)]
#[serde(remote = "ClusterErrorKind")]
enum WireKind {
    BadAddress,
    BadSecret,
    CannotListen,
    Absent,
    Lost,
    Frozen,
    Mismatch,
    Stopped,
    Panicked,
    Encoding,
}

/// A [`ClusterError`] as it travels between processes.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Failure {
    #[serde(with = "WireKind")]
    pub kind: ClusterErrorKind,
    /// `None` for this process, until the failure leaves it.
    pub process: Option<usize>,
    /// Continues the sentence "Process 2 ...".
    pub predicate: String,
}

impl Failure {
    pub fn of(process: usize, kind: ClusterErrorKind, predicate: impl Into<String>) -> Self {
        Self { kind, process: Some(process), predicate: predicate.into() }
    }

    pub fn here(kind: ClusterErrorKind, predicate: impl Into<String>) -> Self {
        Self { kind, process: None, predicate: predicate.into() }
    }
}

/// Why this process leaves before the others have agreed to.
#[derive(Clone)]
pub(super) enum Halt {
    Stopped(StopReason),
    Failed(Failure),
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}
