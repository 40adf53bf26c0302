//! One ghost's way among the others' routes, as a plugin.
//!
//! The visits cut a cell's time into intervals: safe, taken, safe and so on. Waiting within one costs
//! nothing, so only the earliest arrival in each matters. Entering a taken one costs the penalty of
//! the ghost that has it.

use search_core::SearchProblem;

use super::reservation_table::{FOREVER, ReservationTable, Visit};
use crate::floor::plan::drop_final_waits;
use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::gradient::Gradient;

pub(super) struct SafeIntervals<'a> {
    pub graph: &'a CellGraph,
    pub table: &'a ReservationTable,
    pub gradient: &'a Gradient,
    /// What a conflict with each ghost costs.
    pub penalties: &'a [u32],
    pub trip: Trip,
    /// From the start to the goal.
    pub distance: u32,
    pub deadline: u32,
    /// The time from which no other ghost visits the goal.
    pub goal_is_safe: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Arrival {
    pub node: Node,
    /// 2i is the safe interval before visit i, and 2i + 1 is that visit.
    pub interval: u32,
    pub time: u32,
    /// From the node to the goal.
    pub distance: u32,
    /// Whether the last move was a swap with another ghost. With this in the state, the first way to
    /// a state is its cheapest, and none is queued twice. Among ties, the open list takes a state
    /// that was queued twice in an order that depends on the word size.
    has_swapped: bool,
}

/// The interval that holds `time`, where `visit` is the first that has not ended by then.
#[inline(always)]
fn interval_at(visits: &[Visit], visit: usize, time: u32) -> u32 {
    2 * visit as u32 + u32::from(visits.get(visit).is_some_and(|visit| visit.first <= time))
}

#[inline(always)]
fn end_of(visits: &[Visit], interval: u32) -> u32 {
    let end = |visit: &Visit| if interval % 2 == 1 { visit.last } else { visit.first - 1 };
    visits.get(interval as usize / 2).map_or(FOREVER, end)
}

impl SearchProblem for SafeIntervals<'_> {
    type State = Arrival;
    type Action = ();
    type Cost = u64;

    fn start(&self) -> Arrival {
        let (node, distance) = (self.trip.start, self.distance);
        Arrival { node, interval: 0, time: 0, distance, has_swapped: false }
    }

    #[inline(always)]
    fn is_goal(&self, at: &Arrival) -> bool {
        at.distance == 0 && end_of(self.table.visits(at.node), at.interval) == FOREVER
    }

    #[inline(always)]
    fn successors(&self, at: &Arrival, mut emit: impl FnMut((), Arrival, u64)) {
        let here = self.table.visits(at.node);
        let must_leave = end_of(here, at.interval) + 1;
        let incomer =
            here.get(at.interval.div_ceil(2) as usize).filter(|it| it.first == must_leave);
        for &node in self.graph.moves(at.node) {
            let distance = at.distance.wrapping_add_signed(self.gradient.change(at.node, node));
            let Some(in_time) = self.deadline.checked_sub(distance) else { continue };
            let mut time = if node == at.node { must_leave } else { at.time + 1 };
            let visits = self.table.visits(node);
            let mut visit = visits.partition_point(|visit| visit.last < time);
            while time <= must_leave.min(in_time) {
                let interval = interval_at(visits, visit, time);
                let met = visits.get(visit).filter(|_| interval % 2 == 1);
                let swapped = incomer.filter(|it| time == must_leave && it.came_from == node);
                let arrival =
                    Arrival { node, interval, time, distance, has_swapped: swapped.is_some() };
                emit((), arrival, self.penalty(met) + self.penalty(swapped));
                time = end_of(visits, interval) + 1;
                visit += interval as usize % 2;
            }
        }
    }
}

impl SafeIntervals<'_> {
    #[inline(always)]
    fn penalty(&self, conflict: Option<&Visit>) -> u64 {
        conflict.map_or(0, |it| self.penalties[it.ghost as usize].into())
    }

    /// The least penalty first, and then weighted A* on the time.
    #[inline(always)]
    pub fn priority(&self, at: &Arrival, penalty: u32) -> u64 {
        let distance = u64::from(at.distance);
        let end = (u64::from(at.time) + distance).max(self.goal_is_safe.into());
        // Any end within the deadline will do, so the weight is large.
        u64::from(penalty) << 32 | (end + distance * 3 / 2).min(u32::MAX.into())
    }
}

/// The node at each step along `arrivals`.
pub(super) fn route_along(arrivals: &[Arrival]) -> Vec<Node> {
    let mut route: Vec<Node> =
        Vec::with_capacity(arrivals.last().map_or(0, |last| last.time as usize + 1));
    for arrival in arrivals {
        route.resize(arrival.time as usize, route.last().copied().unwrap_or(arrival.node));
        route.push(arrival.node);
    }
    drop_final_waits(&mut route);
    route
}

#[cfg(test)]
mod tests {
    use search_core::{Budget, Checker};

    use super::*;
    use crate::graph::samples::sample;

    #[test]
    fn safe_intervals_keep_the_contract() {
        let (graph, trips) = sample(1, 5, 5, 1);
        let (trip, budget) = (trips[0], Budget::new());
        let mut table = ReservationTable::new(&budget, graph.len(), 1).unwrap();
        let beside_start = graph.neighbours(trip.start).next().unwrap();
        table.insert(0, vec![beside_start, beside_start, trip.start, beside_start]).unwrap();
        let gradient = &Gradient::to(&budget, &graph, trip.goal).unwrap();
        let problem = SafeIntervals {
            graph: &graph,
            table: &table,
            gradient,
            penalties: &[1],
            trip,
            distance: gradient.descent(&graph, trip.start).count() as u32 - 1,
            deadline: 20,
            goal_is_safe: table.free_from(trip.goal),
        };
        let coverage = Checker::new(&problem).run().unwrap();
        assert!(coverage.is_complete && coverage.states > graph.len());
    }
}
