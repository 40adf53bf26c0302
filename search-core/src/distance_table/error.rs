//! Why a distance table could not be saved or loaded.

use std::error::Error;
use std::{fmt, io};

use crate::prelude::*;

/// Why [`save`](crate::DistanceTable::save) or [`load_distances`](crate::Search::load_distances) failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum TableError {
    /// Reading or writing failed.
    Io(io::Error),
    /// Only a dense table of integer or float costs can be saved.
    Unsupported,
    /// The bytes do not begin as a saved table does.
    NotATable,
    /// It was saved in this later version of the format.
    NewerVersion(u32),
    /// The bytes end before the table does.
    CutShort,
    /// A checksum does not match.
    Damaged,
    /// It is the table of another problem.
    #[non_exhaustive]
    OtherProblem {
        /// What differs, for a person to read.
        difference: String,
    },
    /// A limit stopped the loading.
    Stopped(StopReason),
}

impl TableError {
    pub(super) fn other_problem(difference: impl Into<String>) -> Self {
        Self::OtherProblem { difference: difference.into() }
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Unsupported => {
                f.write_str("only a dense table of integer or float costs can be saved")
            }
            Self::NotATable => f.write_str("this is not a saved distance table"),
            Self::NewerVersion(version) => write!(
                f,
                "the table is in version {version} of the format, which needs a later release"
            ),
            Self::CutShort => f.write_str("the table is cut short"),
            Self::Damaged => f.write_str("the table is damaged: its checksum does not match"),
            Self::OtherProblem { difference } => {
                write!(f, "the table is for another problem: {difference}")
            }
            Self::Stopped(reason) => reason.fmt(f),
        }
    }
}

impl Error for TableError {}

impl From<io::Error> for TableError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<StopReason> for TableError {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}
