//! The usual heuristics: the largest of the ghosts' distances to their goals for the makespan, and their
//! sum for the sum of costs.

use search_core::{Estimate, Reservation, StopReason};

use super::job::Job;
use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::distances::{Distances, UNREACHABLE};
use crate::graph::placement::{Packing, Placement};

/// Each ghost's distances to its goal.
pub(super) struct DistanceTables {
    tables: Vec<Distances>,
    _memory: Reservation,
}

impl DistanceTables {
    /// Also proves the largest and the sum of the distances from the starts, as lower bounds.
    pub fn new(job: &Job<'_>, graph: &CellGraph, trips: &[Trip]) -> Result<Self, StopReason> {
        let memory = job.budget.reserve(trips.len().saturating_mul(Distances::bytes(graph)))?;
        let tables = trips.iter().map(|trip| Distances::to(job.budget, graph, trip.goal));
        let tables = Self { tables: tables.collect::<Result<_, _>>()?, _memory: memory };
        let starts = trips.iter().map(|trip| trip.start);
        if let Some(sum) = tables.sum(starts.clone()) {
            job.bounds.prove(tables.longest(starts));
            job.bounds.prove_sum(sum.into());
        }
        Ok(tables)
    }

    /// `None` if a ghost is walled off from its goal.
    #[inline]
    pub fn sum(&self, places: impl Iterator<Item = Node>) -> Option<u32> {
        self.tables.iter().zip(places).try_fold(0_u32, |sum, (table, place)| {
            let distance = table.from(place);
            (distance != UNREACHABLE).then(|| sum.saturating_add(distance))
        })
    }

    pub fn longest(&self, places: impl Iterator<Item = Node>) -> u32 {
        self.tables.iter().zip(places).map(|(table, place)| table.from(place)).max().unwrap_or(0)
    }

    pub fn of_placements(&self, packing: Packing) -> impl Fn(&Placement) -> Estimate<u32> {
        move |&placement| self.estimate(packing.nodes(placement), usize::MAX)
    }

    /// The largest distance, with ties going to the smallest sum: the tie-break is most of the gain.
    /// Ghosts from `paid_from` on have yet to move in this step. That move is already in g.
    #[inline]
    pub fn estimate(&self, places: impl Iterator<Item = Node>, paid_from: usize) -> Estimate<u32> {
        let (mut largest, mut sum) = (0, 0_u32);
        for (ghost, (table, place)) in self.tables.iter().zip(places).enumerate() {
            let distance = table.from(place);
            if distance == UNREACHABLE {
                return Estimate::dead_end();
            }
            largest = largest.max(distance.saturating_sub(u32::from(ghost >= paid_from)));
            sum = sum.saturating_add(distance);
        }
        Estimate::new(largest).tie_break(sum)
    }
}
