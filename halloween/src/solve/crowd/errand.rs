//! One ghost's way through the others' timetable, as a search problem over safe intervals.
//!
//! The visits cut a cell's time into spans: free, taken, free and so on. Waiting within a span costs
//! nothing, so only the earliest arrival in each matters. Entering a taken span costs the toll of
//! the ghost that has it.

use search_core::{Estimate, SearchProblem};

use super::labels::Labels;
use super::timetable::{FOREVER, Timetable, Visit};
use crate::floor::plan::drop_final_waits;
use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::distances::Distances;

pub(super) struct Errand<'a> {
    pub graph: &'a CellGraph,
    pub timetable: &'a Timetable,
    pub distances: &'a Distances,
    pub tolls: &'a [u32],
    pub trip: Trip,
    pub deadline: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Arrival {
    node: Node,
    /// 2i is the free time before visit i, and 2i + 1 is that visit.
    span: u32,
    time: u32,
}

/// The span that holds `time`, where `visit` is the first that has not ended by then.
#[inline(always)]
fn span_at(visits: &[Visit], visit: usize, time: u32) -> u32 {
    2 * visit as u32 + u32::from(visits.get(visit).is_some_and(|visit| visit.first <= time))
}

#[inline(always)]
fn end_of(visits: &[Visit], span: u32) -> u32 {
    let end = |visit: &Visit| if span % 2 == 1 { visit.last } else { visit.first - 1 };
    visits.get(span as usize / 2).map_or(FOREVER, end)
}

impl SearchProblem for Errand<'_> {
    type State = Arrival;
    type Action = ();
    type Cost = u64;

    fn start(&self) -> Arrival {
        Arrival { node: self.trip.start, span: 0, time: 0 }
    }

    #[inline(always)]
    fn is_goal(&self, at: &Arrival) -> bool {
        at.node == self.trip.goal && end_of(self.timetable.visits(at.node), at.span) == FOREVER
    }

    #[inline(always)]
    fn successors(&self, at: &Arrival, mut emit: impl FnMut((), Arrival, u64)) {
        let here = self.timetable.visits(at.node);
        let must_leave = end_of(here, at.span) + 1;
        let incomer = here.get(at.span.div_ceil(2) as usize).filter(|it| it.first == must_leave);
        for &node in self.graph.moves(at.node) {
            let Some(in_time) = self.deadline.checked_sub(self.distances.from(node)) else {
                continue;
            };
            let mut time = if node == at.node { must_leave } else { at.time + 1 };
            let visits = self.timetable.visits(node);
            let mut visit = visits.partition_point(|visit| visit.last < time);
            while time <= must_leave.min(in_time) {
                let span = span_at(visits, visit, time);
                let met = visits.get(visit).filter(|_| span % 2 == 1);
                let swapped = incomer.filter(|it| time == must_leave && it.came_from == node);
                let toll = |it: Option<&Visit>| {
                    it.map_or(0, |it| u64::from(self.tolls[it.ghost as usize]))
                };
                emit((), Arrival { node, span, time }, toll(met) + toll(swapped));
                time = end_of(visits, span) + 1;
                visit += span as usize % 2;
            }
        }
    }
}

impl Errand<'_> {
    /// The least toll first. Any end within the deadline will do, so after that nearness to the goal
    /// counts for more than time. An arrival that another beats on both toll and time is dropped.
    pub fn order(&self, labels: &mut Labels) -> impl FnMut(&Arrival, u64) -> Estimate<u64> {
        labels.clear();
        let goal_is_free = self.timetable.visits(self.trip.goal).last().map_or(0, |it| it.last + 1);
        #[inline(always)]
        move |at, toll| {
            let toll = u32::try_from(toll).unwrap_or(u32::MAX - 1);
            if !labels.improve(self.timetable, (at.node, at.span), toll, at.time) {
                return Estimate::dead_end();
            }
            let distance = u64::from(self.distances.from(at.node));
            let end = (u64::from(at.time) + distance).max(goal_is_free.into());
            let haste = (end + distance + distance / 2).min(u32::MAX.into());
            Estimate::new(u64::from(toll) << 32 | haste).tie_break(distance as u32)
        }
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
    use search_core::Checker;

    use super::*;
    use crate::graph::samples::sample;

    #[test]
    fn an_errand_keeps_the_contract() {
        let (graph, trips) = sample(1, 5, 5, 1);
        let (trip, mut timetable) = (trips[0], Timetable::new(graph.len()));
        let beside_start = graph.neighbours(trip.start).next().unwrap();
        timetable
            .add(0, &[beside_start, beside_start, trip.start, beside_start], |_| Ok::<(), ()>(()))
            .unwrap();
        let distances = &Distances::to(&Default::default(), &graph, trip.goal).unwrap();
        let errand = Errand {
            graph: &graph,
            timetable: &timetable,
            distances,
            tolls: &[1],
            trip,
            deadline: 20,
        };
        let coverage = Checker::new(&errand).run().unwrap();
        assert!(coverage.is_complete && coverage.states > graph.len());
    }
}
