//! Which arrivals of a search are still worth following.

use search_core::{Budget, Reservation, StopReason};

use super::problem::Arrival;
use super::reservation_table::ReservationTable;
use crate::graph::cell_graph::Node;

/// The penalty and time of the cheapest and the earliest arrival in each interval that a search has touched.
///
/// They are found by index, which is quicker than `prune_dominated` with its hashed keys.
pub(super) struct Labels {
    /// Where each node's intervals begin in `labels`, or 0.
    offsets: Vec<u32>,
    touched: Vec<Node>,
    labels: Vec<Label>,
    memory: Reservation,
}

type Label = [[u32; 2]; 2];

impl Labels {
    pub fn new(budget: &Budget<'_>, cells: usize) -> Result<Self, StopReason> {
        let memory = budget.reserve(cells * size_of::<u32>())?;
        Ok(Self { offsets: vec![0; cells], touched: vec![], labels: vec![[[0; 2]; 2]], memory })
    }

    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|node| self.offsets[node as usize] = 0);
        self.labels.truncate(1);
    }

    /// Records an arrival, unless one that is known is as cheap and as early.
    #[inline(always)]
    pub fn improve(
        &mut self,
        table: &ReservationTable,
        &Arrival { node, interval, time, .. }: &Arrival,
        penalty: u32,
    ) -> Result<bool, StopReason> {
        if self.offsets[node as usize] == 0 {
            self.touch(node, 2 * table.visits(node).len() + 1)?;
        }
        let [cheapest, earliest] =
            &mut self.labels[(self.offsets[node as usize] + interval) as usize];
        let beats = |other: &[u32; 2]| penalty < other[0] || time < other[1];
        if !(beats(cheapest) && beats(earliest)) {
            return Ok(false);
        }
        *cheapest = [penalty, time].min(*cheapest);
        if [time, penalty] < [earliest[1], earliest[0]] {
            *earliest = [penalty, time];
        }
        Ok(true)
    }

    /// Gives `node` an empty label for each of its `intervals`.
    #[inline]
    fn touch(&mut self, node: Node, intervals: usize) -> Result<(), StopReason> {
        let len = self.labels.len() + intervals;
        if len > self.labels.capacity() {
            let (capacity, each) = (2 * len, size_of::<Label>() + size_of::<Node>());
            self.memory.resize(size_of_val(&self.offsets[..]) + capacity * each)?;
            self.labels.reserve_exact(capacity - self.labels.len());
        }
        self.offsets[node as usize] = self.labels.len() as u32;
        self.touched.push(node);
        self.labels.resize(len, [[u32::MAX; 2]; 2]);
        Ok(())
    }
}
