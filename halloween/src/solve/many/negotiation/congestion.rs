//! What each spot costs at each step: more for the routes on it, and for its history of conflicts.

use search_core::{Reservation, StopReason};

use super::layout::{Layout, Spot};
use crate::graph::cell_graph::{CellGraph, Node};
use crate::solve::many::instance::Instance;

/// The price of a wall.
pub(super) const BLOCKED: u16 = u16::MAX;
/// What sharing a spot costs at first, and what each ghost in a conflict adds. A move costs 1.
const SHARING: u32 = 24;
const HISTORY: u16 = 9;
const MOST_PRICE: u32 = 2000;

/// The arrays have a row of spots for each step.
pub(super) struct Congestion<'j> {
    graph: &'j CellGraph,
    layout: Layout,
    pub prices: Vec<u16>,
    /// How many routes leave the spot on each side, in four bits a side. A count that overflows
    /// spoils only prices, since so many routes on one spot are a conflict anyway.
    pub departures: Vec<u16>,
    occupancy: Vec<u16>,
    /// The XOR of the ghosts on the spot, which names one that is alone there.
    ghosts: Vec<u16>,
    history: Vec<u16>,
    /// Whether each ghost may have a conflict. This spares a look at all the other routes.
    is_suspect: Vec<bool>,
    _memory: Reservation,
}

impl<'j> Congestion<'j> {
    pub const BYTES_PER_ENTRY: usize = 5 * size_of::<u16>();

    pub fn new(
        instance: &'j Instance<'j>,
        layout: Layout,
        rows: usize,
    ) -> Result<Self, StopReason> {
        let graph = &**instance.graph;
        let memory = instance.job.budget.reserve(rows * layout.len * Self::BYTES_PER_ENTRY)?;
        let mut row = vec![BLOCKED; layout.len];
        (0..graph.len() as Node).for_each(|it| row[layout.spot(graph, it) as usize] = 0);
        let [departures, occupancy, ghosts, history] = [(); 4].map(|()| vec![0; rows * layout.len]);
        let (prices, is_suspect) = (row.repeat(rows), vec![false; instance.ghosts()]);
        Ok(Self {
            graph,
            layout,
            prices,
            departures,
            occupancy,
            ghosts,
            history,
            is_suspect,
            _memory: memory,
        })
    }

    pub fn add(&mut self, ghost: usize, route: &[Node]) {
        for (step, from, to) in hops(self.graph, self.layout, route) {
            for entry in self.conflicts(step, from, to, 0) {
                self.is_suspect[ghost] = true;
                // Ghosts that share a spot already are suspects already.
                if self.occupancy[entry] == 1 {
                    self.is_suspect[usize::from(self.ghosts[entry])] = true;
                }
            }
        }
        self.count(ghost, route, 1);
    }

    pub fn remove(&mut self, ghost: usize, route: &[Node]) {
        self.count(ghost, route, -1);
    }

    fn count(&mut self, ghost: usize, route: &[Node], change: i16) {
        for (step, &node) in route.iter().enumerate() {
            let entry = self.entry(step, self.layout.spot(self.graph, node));
            self.occupancy[entry] = self.occupancy[entry].wrapping_add_signed(change);
            self.ghosts[entry] ^= ghost as u16;
            self.reprice(entry);
        }
        for (step, from, to) in hops(self.graph, self.layout, route) {
            if from != to {
                let left = self.entry(step, from);
                let change = change << (4 * side_towards(from, to));
                self.departures[left] = self.departures[left].wrapping_add_signed(change);
            }
        }
    }

    /// Whether a route, which has been added, has conflicts. Each of them becomes dearer.
    pub fn charge_for_conflicts(&mut self, ghost: usize, route: &[Node]) -> bool {
        if std::mem::take(&mut self.is_suspect[ghost]) {
            for (step, from, to) in hops(self.graph, self.layout, route) {
                if let Some(entry) = self.conflicts(step, from, to, 1).next() {
                    self.history[entry] = self.history[entry].saturating_add(HISTORY);
                    self.reprice(entry);
                    self.is_suspect[ghost] = true;
                }
            }
        }
        self.is_suspect[ghost]
    }

    /// The entries at which a move meets others: where it ends, and where one that it swaps with
    /// begins. `own` is 1 if its own route has been added, and else 0.
    #[inline(always)]
    fn conflicts(
        &self,
        step: usize,
        from: Spot,
        to: Spot,
        own: u16,
    ) -> impl Iterator<Item = usize> + use<> {
        let shared = Some(self.entry(step + 1, to)).filter(|&entry| self.occupancy[entry] > own);
        let swapped = (from != to && self.is_swap(step, from, to)).then(|| self.entry(step, to));
        shared.into_iter().chain(swapped)
    }

    /// Makes every spot as cheap as at first. There must be no routes.
    pub fn forget_history(&mut self) {
        self.history.fill(0);
        self.prices
            .iter_mut()
            .for_each(|price| *price = if *price == BLOCKED { BLOCKED } else { 0 });
    }

    /// Whether some route makes the opposite move after `step`.
    #[inline(always)]
    pub fn is_swap(&self, step: usize, from: Spot, to: Spot) -> bool {
        self.departures[self.entry(step, to)] & side_mask(side_towards(to, from)) != 0
    }

    #[inline(always)]
    pub fn entry(&self, step: usize, spot: Spot) -> usize {
        step * self.layout.len + spot as usize
    }

    #[inline]
    fn reprice(&mut self, entry: usize) {
        let (history, routes) = (u32::from(self.history[entry]), u32::from(self.occupancy[entry]));
        self.prices[entry] = (history + routes * (SHARING + history)).min(MOST_PRICE) as u16;
    }
}

/// Each step of a route, with the spots before and after it.
fn hops(
    graph: &CellGraph,
    layout: Layout,
    route: &[Node],
) -> impl Iterator<Item = (usize, Spot, Spot)> {
    let spot = move |node: Node| layout.spot(graph, node);
    route.windows(2).enumerate().map(move |(step, hop)| (step, spot(hop[0]), spot(hop[1])))
}

/// 0 for up, 1 for left, 2 for right and 3 for down.
#[inline(always)]
fn side_towards(from: Spot, to: Spot) -> usize {
    usize::from(to + 1 >= from) + usize::from(to > from) + usize::from(to > from + 1)
}

/// A side's bits in [`Congestion::departures`].
#[inline(always)]
pub(super) fn side_mask(side: usize) -> u16 {
    0xf << (4 * side)
}
