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

    /// The index of the process at fault. If two processes disagree, it may be either of them.
    #[must_use]
    pub fn process(&self) -> usize {
        self.process
    }

    /// How many states lie at each depth, for the layers that were complete before the fault.
    /// Empty after a [mismatch](ClusterErrorKind::Mismatch), since the counts may then be wrong.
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
    /// cannot tell the caller from a stranger, so it keeps waiting and ends with [`Absent`](Self::Absent).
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

/// A private copy of [`ClusterErrorKind`] for serde. Impls on the public enum would make the wire
/// format part of the API.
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
    /// The process at fault. `None` means this one, and is filled in before the failure is sent.
    pub process: Option<usize>,
    /// The rest of the error message, which begins "process 2 (its address) ".
    pub detail: String,
}

impl Failure {
    pub fn of(process: usize, kind: ClusterErrorKind, detail: impl Into<String>) -> Self {
        Self { kind, process: Some(process), detail: detail.into() }
    }

    pub fn here(kind: ClusterErrorKind, detail: impl Into<String>) -> Self {
        Self { kind, process: None, detail: detail.into() }
    }
}

/// Why this process ends its search early, at a point that the others have not agreed on.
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
