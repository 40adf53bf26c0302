//! A finished table of distances, which can be saved to a [`file`](mod@file).

pub(crate) mod audit;
mod error;
pub(crate) mod file;

pub use error::TableError;

use std::collections::VecDeque;
use std::io::Write;
use std::{fmt, iter};

use fixedbitset::FixedBitSet;

use crate::context::{Canonical, Context};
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
    /// For a table that holds only canonical forms.
    canonical: Option<Canonical<P>>,
    entries: EntriesOf<P>,
    stats: Stats,
}

type Rank<P> = fn(&P, &<P as SearchProblem>::State) -> usize;

impl<P: SearchProblem> DistanceTable<P> {
    pub(crate) fn new(context: &Context<P>, entries: EntriesOf<P>) -> Self {
        let ranking = context.settings.ranking.as_ref().map(|it| (it.count, it.rank));
        let stats = Stats { stored: entries.len as u64, ..context.stats() };
        let canonical = context.settings.symmetry.as_ref().map(|it| it.canonical);
        let identity = context.settings.table_identity();
        Self { problem: None, identity, ranking, canonical, entries, stats }
    }

    /// The least cost from `state` to a goal, or `None` if it can reach none.
    #[must_use]
    pub fn get(&self, state: &P::State) -> Option<P::Cost> {
        let entry = match self.canonical {
            Some(canonical) => self.entry(&canonical(self.problem(), state)),
            None => self.entry(state),
        };
        Some(self.entries.distance_at(entry?)?.value)
    }

    /// Each state that can reach a goal, with its least cost, in no particular order. A
    /// [symmetric](crate::Search::symmetric) table lists only canonical forms.
    ///
    /// A dense table keeps no states, so they are found again by going backwards from the goals. That takes
    /// a bit for each entry, and a queue of the states at the edge.
    ///
    /// ```
    #[doc = include_str!("../search/line.md")]
    /// let table = Search::new(&Line).dense().distances()?;
    /// assert_eq!(table.iter().max_by_key(|&(_, cost)| cost), Some((0, 9)));
    /// # Ok::<(), StopReason>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (P::State, P::Cost)>
    where
        P: Reversible,
    {
        let (problem, mut queue) = (self.problem(), VecDeque::new());
        let mut seen = FixedBitSet::with_capacity(self.entries.numbers.len());
        let mut meet = move |queue: &mut VecDeque<_>, state| {
            let state = self.canonical.map(|it| it(problem, &state)).unwrap_or(state);
            if let Some(entry) = self.entry(&state)
                && let Some(distance) = self.entries.distance_at(entry)
                && !seen.put(entry)
            {
                queue.push_back((state, distance.value));
            }
        };
        problem.goals().into_iter().for_each(|goal| meet(&mut queue, goal));
        iter::from_fn(move || {
            let (state, distance) = queue.pop_front()?;
            Backward::moves(problem, &state, |(), before, _| meet(&mut queue, before));
            Some((state, distance))
        })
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

    pub(crate) fn problem(&self) -> &P {
        self.problem.as_ref().expect("a table is given its problem before it is handed over")
    }

    /// The index of the entry for a state that is in canonical form.
    fn entry(&self, state: &P::State) -> Option<usize> {
        let rank = self.ranking.map(|(_, rank)| rank(self.problem(), state) as u64);
        self.entries.index(rank.unwrap_or_else(|| hash_of(state)), state)
    }
}

impl<P: SearchProblem> fmt::Debug for DistanceTable<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DistanceTable").field("stats", &self.stats).finish_non_exhaustive()
    }
}
