//! Which arrivals of an errand are still worth following.

use super::timetable::Timetable;
use crate::graph::cell_graph::Node;

/// The toll and time of the cheapest and the earliest arrival in each span that a search has touched.
pub(super) struct Labels {
    /// Where each node's spans begin in `labels`, or 0.
    offsets: Vec<u32>,
    touched: Vec<Node>,
    labels: Vec<Label>,
    /// Whether arrivals were dropped for want of room. The memory of a search is fixed at its start.
    pub is_full: bool,
}

type Label = [[u32; 2]; 2];

impl Labels {
    /// Room for `spans` labels.
    pub fn new(cells: usize, spans: usize) -> Self {
        let (touched, labels) = (Vec::with_capacity(spans), Vec::with_capacity(spans));
        Self { offsets: vec![0; cells], touched, labels, is_full: false }
    }

    pub fn bytes(cells: usize, spans: usize) -> usize {
        cells * size_of::<u32>() + spans * (size_of::<Node>() + size_of::<Label>())
    }

    pub fn spans(&self) -> usize {
        self.labels.capacity()
    }

    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|node| self.offsets[node as usize] = 0);
        self.labels.clear();
        self.labels.push([[0; 2]; 2]);
        self.is_full = false;
    }

    /// Makes room for `spans` labels.
    pub fn grow(&mut self, spans: usize) {
        self.clear();
        (self.touched, self.labels) = (Vec::with_capacity(spans), Vec::with_capacity(spans));
    }

    /// Records an arrival, unless one that is known is as cheap and as early.
    #[inline(always)]
    pub fn improve(
        &mut self,
        timetable: &Timetable,
        (node, span): (Node, u32),
        toll: u32,
        time: u32,
    ) -> bool {
        let offset = &mut self.offsets[node as usize];
        if *offset == 0 {
            let spans = 2 * timetable.visits(node).len() + 1;
            self.is_full |= self.labels.len() + spans > self.labels.capacity();
            if self.is_full {
                return false;
            }
            *offset = self.labels.len() as u32;
            self.touched.push(node);
            self.labels.resize(self.labels.len() + spans, [[u32::MAX; 2]; 2]);
        }
        let [cheapest, earliest] = &mut self.labels[(*offset + span) as usize];
        let beats = |other: &[u32; 2]| toll < other[0] || time < other[1];
        if !(beats(cheapest) && beats(earliest)) {
            return false;
        }
        *cheapest = [toll, time].min(*cheapest);
        if [time, toll] < [earliest[1], earliest[0]] {
            *earliest = [toll, time];
        }
        true
    }
}
