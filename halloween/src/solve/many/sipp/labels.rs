//! Which arrivals of a search are still worth following.

use super::reservation_table::ReservationTable;
use crate::graph::cell_graph::Node;

/// The penalty and time of the cheapest and the earliest arrival in each interval that a search has touched.
pub(super) struct Labels {
    /// Where each node's intervals begin in `labels`, or 0.
    offsets: Vec<u32>,
    touched: Vec<Node>,
    labels: Vec<Label>,
    /// Whether arrivals were dropped for want of room. The memory of a search is fixed at its start.
    pub is_full: bool,
}

type Label = [[u32; 2]; 2];

impl Labels {
    /// Room for `intervals` labels.
    pub fn new(cells: usize, intervals: usize) -> Self {
        let (touched, labels) = (Vec::with_capacity(intervals), Vec::with_capacity(intervals));
        Self { offsets: vec![0; cells], touched, labels, is_full: false }
    }

    pub fn bytes(cells: usize, intervals: usize) -> usize {
        cells * size_of::<u32>() + intervals * (size_of::<Node>() + size_of::<Label>())
    }

    pub fn intervals(&self) -> usize {
        self.labels.capacity()
    }

    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|node| self.offsets[node as usize] = 0);
        self.labels.clear();
        self.labels.push([[0; 2]; 2]);
        self.is_full = false;
    }

    /// Makes room for `intervals` labels.
    pub fn grow(&mut self, intervals: usize) {
        self.clear();
        (self.touched, self.labels) =
            (Vec::with_capacity(intervals), Vec::with_capacity(intervals));
    }

    /// Records an arrival, unless one that is known is as cheap and as early.
    #[inline(always)]
    pub fn improve(
        &mut self,
        table: &ReservationTable,
        (node, interval): (Node, u32),
        penalty: u32,
        time: u32,
    ) -> bool {
        let offset = &mut self.offsets[node as usize];
        if *offset == 0 {
            let intervals = 2 * table.visits(node).len() + 1;
            self.is_full |= self.labels.len() + intervals > self.labels.capacity();
            if self.is_full {
                return false;
            }
            *offset = self.labels.len() as u32;
            self.touched.push(node);
            self.labels.resize(self.labels.len() + intervals, [[u32::MAX; 2]; 2]);
        }
        let [cheapest, earliest] = &mut self.labels[(*offset + interval) as usize];
        let beats = |other: &[u32; 2]| penalty < other[0] || time < other[1];
        if !(beats(cheapest) && beats(earliest)) {
            return false;
        }
        *cheapest = [penalty, time].min(*cheapest);
        if [time, penalty] < [earliest[1], earliest[0]] {
            *earliest = [penalty, time];
        }
        true
    }
}
