//! Safe-interval path planning (Phillips and Likhachev, 2011): one ghost's route among the others'.
//! Conflicts are allowed at a penalty, as in SIPPS (Li et al., 2022).

mod labels;
mod problem;
mod reservation_table;
mod search;

use search_core::{Search, StopReason, Workspace};

use self::labels::Labels;
use self::problem::{Arrival, SafeIntervals, route_along};
pub(super) use self::reservation_table::ReservationTable;
use self::search::LabelSetting;
use super::instance::Instance;
use crate::graph::cell_graph::Node;

/// Plans one route after another in the same memory.
pub(super) struct Sipp<'j> {
    instance: &'j Instance<'j>,
    workspace: Workspace<Arrival, u64>,
    labels: Labels,
}

impl<'j> Sipp<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Result<Self, StopReason> {
        let labels = Labels::new(instance.job.budget, instance.graph.len())?;
        Ok(Self { instance, workspace: Workspace::new(), labels })
    }

    /// A route within `deadline` for a ghost that is not in `table`, whose conflicts cost least by `penalties`.
    pub fn plan(
        &mut self,
        table: &ReservationTable,
        (ghost, deadline): (usize, u32),
        penalties: &[u32],
        work: &mut u64,
    ) -> Result<Vec<Node>, StopReason> {
        let Instance { job, graph, trips, gradients, distances, .. } = self.instance;
        let (gradient, trip, distance) = (&gradients[ghost], trips[ghost], distances[ghost]);
        let goal_is_safe = table.free_from(trip.goal);
        let problem = SafeIntervals {
            graph,
            table,
            gradient,
            penalties,
            trip,
            distance,
            deadline,
            goal_is_safe,
        };
        let search = Search::new(problem).within(job.budget).reuse(&mut self.workspace);
        let report = search.run(LabelSetting(&mut self.labels));
        let generated = report.stats.generated;
        let path = report.into_result().map_err(|stop| stop.reason())?;
        let route =
            route_along(path.expect("the straight way is in time, at some penalty").states());
        *work = work.saturating_sub(generated + route.len() as u64);
        Ok(route)
    }
}
