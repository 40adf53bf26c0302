//! A finished table of distances, which can be saved to a [`file`](mod@file).

pub(crate) mod audit;
mod error;
pub(crate) mod file;

pub use error::TableError;

use std::fmt;
use std::io::Write;

use crate::context::Context;
use crate::prelude::*;
use crate::store::EntriesOf;
use crate::tables::hash_of;

/// The least cost from each state to a goal. Made by [`Search::distances`](crate::Search::distances).
///
/// It owns the problem that the search was given, or borrows it if that was a reference.
pub struct DistanceTable<P: SearchProblem> {
    /// `None` while the search is still using the problem. It is moved here when the search ends.
    pub(crate) problem: Option<P>,
    identity: Option<Identity>,
    /// For a dense table: the number of ranks, and the function that gives them.
    ranking: Option<(usize, Rank<P>)>,
    entries: EntriesOf<P>,
    stats: Stats,
}

type Rank<P> = fn(&P, &<P as SearchProblem>::State) -> usize;

impl<P: SearchProblem> DistanceTable<P> {
    pub(crate) fn new(context: &Context<P>, entries: EntriesOf<P>) -> Self {
        let ranking = context.settings.ranking.as_ref().map(|it| (it.count, it.rank));
        let stats = Stats { stored: entries.len as u64, ..context.stats() };
        Self { problem: None, identity: context.settings.identity, ranking, entries, stats }
    }

    /// The least cost from `state` to a goal, or `None` if it can reach none.
    #[must_use]
    pub fn get(&self, state: &P::State) -> Option<P::Cost> {
        let key = match (self.ranking, &self.problem) {
            (Some((_, rank)), Some(problem)) => rank(problem, state) as u64,
            _ => hash_of(state),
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
        let ranks = self.ranking.ok_or(TableError::Unsupported)?.0;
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
