//! What every method is given: the graph, the trips, and each ghost's way to its goal.

use std::rc::Rc;
use std::sync::Arc;

use search_core::{Reservation, StopReason};

use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::gradient::Gradient;
use crate::solve::job::Job;

#[derive(Clone)]
pub(super) struct Instance<'j> {
    pub job: &'j Job<'j>,
    pub graph: &'j Arc<CellGraph>,
    pub trips: &'j [Trip],
    /// Towards each ghost's goal.
    pub gradients: Rc<[Gradient]>,
    /// From each ghost's start to its goal.
    pub distances: Vec<u32>,
    _memory: Rc<Reservation>,
}

impl<'j> Instance<'j> {
    /// Also proves the longest distance, and their sum, as lower bounds. No ghost may be walled off from its goal.
    pub fn new(
        job: &'j Job<'j>,
        graph: &'j Arc<CellGraph>,
        trips: &'j [Trip],
    ) -> Result<Self, StopReason> {
        let memory = job.budget.reserve(trips.len().saturating_mul(Gradient::bytes(graph)))?;
        let (mut gradients, mut distances) = (Vec::new(), Vec::new());
        for trip in trips {
            let gradient = Gradient::to(job.budget, graph, trip.goal)?;
            let distance = gradient.descent(graph, trip.start).count() as u32 - 1;
            job.bounds.prove(distance);
            gradients.push(gradient);
            distances.push(distance);
        }
        let instance = Self {
            job,
            graph,
            trips,
            gradients: gradients.into(),
            distances,
            _memory: memory.into(),
        };
        job.bounds.prove_sum(instance.sum_of_distances());
        Ok(instance)
    }

    /// The same floor, under other aims.
    pub fn for_job(&self, job: &'j Job<'j>) -> Self {
        Self { job, ..self.clone() }
    }

    pub fn ghosts(&self) -> usize {
        self.trips.len()
    }

    pub fn sum_of_distances(&self) -> u64 {
        self.distances.iter().copied().map(u64::from).sum()
    }

    /// Whether the move takes `ghost` closer to its goal.
    #[inline]
    pub fn is_closer(&self, ghost: usize, from: Node, to: Node) -> bool {
        self.gradients[ghost].change(from, to) < 0
    }
}
