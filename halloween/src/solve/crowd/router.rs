//! Runs errands, one after another in the same memory.

use search_core::{Outcome, Reservation, Search, StopReason, Workspace};

use super::errand::{Arrival, Errand, route_along};
use super::labels::Labels;
use crate::graph::cell_graph::Node;
use crate::solve::job::Job;

const FIRST_SPANS: usize = 1024;

pub(super) struct Router<'j> {
    job: &'j Job<'j>,
    workspace: Workspace<Arrival, u64>,
    labels: Labels,
    label_memory: Reservation,
}

impl<'j> Router<'j> {
    pub fn new(job: &'j Job<'j>, cells: usize) -> Result<Self, StopReason> {
        let label_memory = job.budget.reserve(Labels::bytes(cells, FIRST_SPANS))?;
        let labels = Labels::new(cells, FIRST_SPANS);
        Ok(Self { job, workspace: Workspace::new(), labels, label_memory })
    }

    /// The route of least toll, and the work that it took.
    pub fn run(&mut self, errand: &Errand<'_>) -> Result<(Vec<Node>, u64), StopReason> {
        let job = self.job;
        let search = Search::new(errand).within(job.budget).reuse(&mut self.workspace);
        let report = search.best_first(errand.order(&mut self.labels));
        if self.labels.is_full && report.stop_reason().is_none() {
            drop(report);
            let spans = 2 * self.labels.spans();
            self.label_memory.resize(Labels::bytes(errand.graph.len(), spans))?;
            self.labels.grow(spans);
            return self.run(errand);
        }
        match report.outcome {
            Outcome::Solved(path) => Ok((route_along(path.states()), report.stats.generated)),
            Outcome::Stopped(stop) => Err(stop.reason()),
            Outcome::Unsolvable => {
                unreachable!("the straight way meets any deadline, at some toll")
            }
        }
    }
}
