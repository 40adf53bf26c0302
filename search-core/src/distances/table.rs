//! A finished table of distances.

use std::fmt;
use std::io::Write;

use super::entries::Entries;
use super::error::TableError;
use super::file;
use crate::problem::identity::Identity;
use crate::problem::traits::SearchProblem;
use crate::report::stats::Stats;
use crate::store::domain::Ranking;
use crate::store::hash::hash_of;

/// The least cost from each state to a goal. Made by [`Search::distances`](crate::Search::distances).
///
/// It owns the problem that the search was given, or borrows it if that was a reference.
pub struct DistanceTable<P: SearchProblem> {
    pub(crate) problem: P,
    pub(crate) identity: Option<Identity>,
    pub(crate) ranking: Option<Ranking<P>>,
    pub(crate) entries: Entries<P::State, P::Cost>,
    pub(crate) stats: Stats,
}

impl<P: SearchProblem> DistanceTable<P> {
    /// The least cost from `state` to a goal, or `None` if it can reach none.
    #[inline]
    #[must_use]
    pub fn get(&self, state: &P::State) -> Option<P::Cost> {
        let key = match self.ranking {
            Some(ranking) => (ranking.rank)(&self.problem, state) as u64,
            None => hash_of(state),
        };
        self.entries.get(key, state).map(|distance| distance.value)
    }

    /// Writes the table for [`load_distances`](crate::Search::load_distances), which has an example.
    /// `writer` needs no buffering.
    ///
    /// The file is about as large as the table. It has a version, checksums, and a digest of the
    /// search's [key](crate::Search::identified_by). Any machine and any later release can read it.
    ///
    /// # Errors
    ///
    /// Writing failed, the table is not [dense](crate::Search::dense), or its costs are not integers
    /// or floats.
    pub fn save(&self, writer: impl Write) -> Result<(), TableError> {
        let ranks = self.ranking.ok_or(TableError::Unsupported)?.count;
        file::write(&self.entries, ranks, self.identity, writer)
    }

    /// The work that building or loading the table took. `stored` is how many states have a distance.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl<P: SearchProblem> fmt::Debug for DistanceTable<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DistanceTable").field("stats", &self.stats).finish_non_exhaustive()
    }
}
