//! Each ghost's distances to its goal, for more ghosts than memory may have tables for.

use std::rc::Rc;

use search_core::{Reservation, StopReason};

use crate::graph::cell_graph::{CellGraph, Trip};
use crate::graph::distances::Distances;
use crate::solve::job::Job;

pub(super) struct Guides<'j> {
    job: &'j Job<'j>,
    graph: &'j CellGraph,
    trips: &'j [Trip],
    /// The first ghosts' tables. The others are made again when needed.
    kept: Vec<Rc<Distances>>,
    /// How far each ghost has to go.
    pub ways: Vec<u32>,
    _memory: Reservation,
}

impl<'j> Guides<'j> {
    /// Also proves the longest way as a lower bound.
    pub fn new(
        job: &'j Job<'j>,
        graph: &'j CellGraph,
        trips: &'j [Trip],
    ) -> Result<Self, StopReason> {
        let room = (job.room / 2 / Distances::bytes(graph)).min(trips.len());
        let memory = job.budget.reserve((room + 1) * Distances::bytes(graph))?;
        let mut guides =
            Self { job, graph, trips, kept: Vec::new(), ways: Vec::new(), _memory: memory };
        for (ghost, trip) in trips.iter().enumerate() {
            let table = guides.of(ghost)?;
            guides.ways.push(table.from(trip.start));
            job.bounds.prove(table.from(trip.start));
            if ghost < room {
                guides.kept.push(table);
            }
        }
        Ok(guides)
    }

    pub fn of(&self, ghost: usize) -> Result<Rc<Distances>, StopReason> {
        match self.kept.get(ghost) {
            Some(table) => Ok(Rc::clone(table)),
            None => Distances::to(self.job.budget, self.graph, self.trips[ghost].goal).map(Rc::new),
        }
    }
}
