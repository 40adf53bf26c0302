//! The tuned path: picks a method by the floor.

use std::sync::Arc;

use super::job::{Answer, Job};
use super::{crowd, few, obstacles, plain};
use crate::space::cell_graph::{CellGraph, Trip};

pub(super) fn solve(job: &Job<'_>, graph: &Arc<CellGraph>, trips: &[Trip]) -> Answer {
    if obstacles::rule_out(job, graph, trips)? {
        job.method.set("the floor's shape");
        Ok(None)
    } else if let Some(sweep) = few::sweep_for(job, graph, trips) {
        few::solve(job, graph, trips, &sweep)
    } else if trips.len() == 1 {
        plain::astar(job, graph, trips)
    } else {
        crowd::solve(job, graph, trips)
    }
}
