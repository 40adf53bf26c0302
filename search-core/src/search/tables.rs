//! The builder's distance tables.

use std::io::Read;

use super::builder::Search;
use super::job::InOneGo;
use crate::algorithms::Distances;
use crate::context::{Context, Settings};
use crate::distance_table::{DistanceTable, TableError, audit, file};
use crate::engine::{Algorithm, Ending, Step};
use crate::prelude::*;

/// # Distance tables
impl<P: Reversible> Search<'_, P> {
    /// The least cost to a goal from every state that can reach one.
    ///
    /// The table of a simplified problem is a pattern database: a heuristic for the real one.
    /// A [dense](Self::dense) table takes one byte for each rank if it has at most 255 distinct
    /// distances, and otherwise two or four. A hashed table also keeps the states.
    ///
    /// # Errors
    ///
    /// Why the search stopped. No partial table is returned, since a missing entry means
    /// that the state cannot reach a goal.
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
    pub fn distances(self) -> Result<DistanceTable<P>> {
        self.run(Distances::new())
    }

    /// Reads a table that [`save`](DistanceTable::save) wrote for this problem. The start may differ.
    ///
    /// It reads no further than the table's end, so one file may hold several. `reader` needs no
    /// buffering. The limits on time and memory apply. The table is loaded whole, whatever the other settings.
    ///
    /// Loading is quick if both searches were [identified by](Self::identified_by) the same key. Otherwise
    /// nothing shows that the problem is unchanged, so the table is built again, with [`scan`](Self::scan)
    /// if that is set, and every entry is compared. Save the result to make later loads with this key quick.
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
        let mut search = if self.driver.settings.ranking.is_some() { self } else { self.dense() };
        // A saved table is complete, so ignore the settings that would cut a rebuild short.
        let Settings { starts, max_cost, pruning, .. } = &mut search.driver.settings;
        (*starts, *max_cost, *pruning, search.driver.limits.expansions) =
            (None, None, None, u64::MAX);
        let mut running = search.begin(InOneGo(Some(|ending: Ending<P, ()>| {
            ending.finding.map_err(TableError::from).and_then(|_| load(ending.context, reader))
        })));
        let mut table = running.drive(None)?;
        table.problem = running.problem.take();
        Ok(table)
    }
}

impl<P: SearchProblem> DistanceTable<P> {
    /// A cheapest path from `state` to a goal, or `None` if it can reach none. So one table serves as a flow
    /// field, for any number of units.
    ///
    /// It usually lists only the moves of the states on the path. There is also no path
    /// if the problem has failed, or its `predecessors` do not mirror its moves.
    ///
    /// ```
    #[doc = include_str!("line.md")]
    /// let table = Search::new(&Line).distances()?;
    /// assert_eq!(table.path_from(&6).unwrap().states(), [6, 7, 8, 9]);
    /// # Ok::<(), StopReason>(())
    /// ```
    #[must_use]
    pub fn path_from(&self, state: &P::State) -> Option<PathOf<P>> {
        // With a perfect heuristic A* goes straight to a goal, and no cycle of free moves can trap it.
        Search::new(self.problem()).starts([state.clone()]).astar(|it| self.get(it)).into_path()
    }
}

fn load<P: Reversible + Ranked>(
    context: &mut Context<P>,
    reader: impl Read,
) -> Result<DistanceTable<P>, TableError> {
    let (ranks, identity) = (context.problem.rank_count(), context.settings.table_identity());
    let (saved, saved_identity) = file::read(context, ranks, reader)?;
    if identity.is_some() && identity == saved_identity {
        *context.stored() = saved.len as u64;
        return audit::spot_check(context, &saved).map(|()| DistanceTable::new(context, saved));
    }
    let mut table = Distances::new().start(context)?;
    while let Step::Continue = Distances::new().step(&mut table, context)? {}
    let built = table.0.take_entries(context)?;
    audit::compare(context, [&saved, &built], ranks).map(|()| DistanceTable::new(context, built))
}
