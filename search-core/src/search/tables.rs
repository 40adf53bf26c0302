//! The builder's distance tables.

use std::io::Read;

use super::builder::Search;
use crate::distances::entries::EntriesOf;
use crate::distances::error::TableError;
use crate::distances::table::DistanceTable;
use crate::distances::{audit, dijkstra, expander, file};
use crate::problem::traits::{Ranked, Reversible};
use crate::report::stats::Stats;
use crate::report::stop_reason::StopReason;

/// # Distance tables
impl<P: Reversible> Search<'_, P> {
    /// The least cost to a goal from every state that can reach one.
    ///
    /// The table of a simplified problem is a pattern database: a heuristic for the real one.
    /// A [dense](Self::dense) table takes one byte a rank while at most 255 distinct distances have
    /// come up, then two, then four. A hashed table also keeps the states.
    ///
    /// # Errors
    ///
    /// Why the search stopped. No partial table is returned, since a missing entry is a proof.
    ///
    /// # Example
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let table = Search::new(&Line).dense().distances()?;
    /// assert_eq!(table.get(&4), Some(5));
    /// assert!(Search::new(&Line).astar(|at| table.get(at)).is_proved_cheapest());
    /// # Ok::<(), StopReason>(())
    /// ```
    pub fn distances(self) -> Result<DistanceTable<P>, StopReason> {
        self.distances_with(expander::OneThread)
    }

    /// Reads a table that [`save`](DistanceTable::save) wrote for this problem, from any start.
    ///
    /// It reads no further than the table's end, so one file may hold several. `reader` needs no
    /// buffering. The limits on time and memory apply, and those on cost and expansions do not.
    ///
    /// Loading is quick if both searches were [identified by](Self::identified_by) the same key. Otherwise
    /// nothing shows that the problem is unchanged, so the table is built again, with [`scan`](Self::scan)
    /// if that is set, and every entry is compared. Saving that table gives it this search's key.
    ///
    /// # Errors
    ///
    /// Reading failed, or a limit was reached. Or the bytes are not a table, are damaged or cut short, or
    /// are the table of another problem.
    ///
    /// # Example
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let mut file = Vec::new();
    /// Search::new(&Line).dense().distances()?.save(&mut file)?;
    /// assert_eq!(Search::new(&Line).load_distances(&file[..])?.get(&4), Some(5));
    ///
    /// let error = Search::new(&Line).load_distances(&file[..60]).unwrap_err();
    /// assert_eq!(error.to_string(), "the table is cut short");
    /// # Ok::<(), search_core::TableError>(())
    /// ```
    pub fn load_distances(self, reader: impl Read) -> Result<DistanceTable<P>, TableError>
    where
        P: Ranked,
    {
        let mut search = if self.ranking.is_some() { self } else { self.dense() };
        (search.max_cost, search.limits.expansions) = (None, u64::MAX);
        let (ranks, identity) = (search.problem.rank_count(), search.identity);
        let scanning = search.scanning.take().map(|(_, scanning)| scanning);
        let (entries, stats) = search.run(|driver| -> Result<_, TableError> {
            let (saved, saved_identity) = file::read(driver, ranks, reader)?;
            if identity.is_some() && identity == saved_identity {
                driver.stored = saved.len as u64;
                return audit::spot_check(driver, &saved).map(|()| saved);
            }
            let built = dijkstra::build(driver, expander::OneThread, scanning.as_ref())?;
            audit::compare(driver, [&saved, &built], ranks).map(|()| built)
        });
        Ok(search.into_table(entries?, stats))
    }

    pub(super) fn distances_with(
        mut self,
        expander: impl expander::Expander<P>,
    ) -> Result<DistanceTable<P>, StopReason> {
        let scanning = self.scanning.take().map(|(_, scanning)| scanning);
        let (entries, stats) =
            self.run(|driver| dijkstra::build(driver, expander, scanning.as_ref()));
        Ok(self.into_table(entries?, stats))
    }

    fn into_table(self, entries: EntriesOf<P>, stats: Stats) -> DistanceTable<P> {
        let Self { problem, identity, ranking, .. } = self;
        DistanceTable { problem, identity, ranking, entries, stats }
    }
}
