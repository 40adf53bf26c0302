//! A few ghosts under a deadline, as a search problem whose moves are whole joint steps.
//!
//! Steps that would miss the deadline are cut off member by member, before they are ever listed.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use search_core::{Reversible, SearchProblem, StopReason};

use super::bounds::Bound;
use crate::graph::cell_graph::{CellGraph, Node, Trip};
use crate::graph::distances::UNREACHABLE;
use crate::graph::rules::{Hop, are_in_conflict};
use crate::solve::bounds::Routes;
use crate::solve::job::Job;

const MOST_MEMBERS: usize = 32;

type Nodes = [Node; MOST_MEMBERS];

pub(super) struct Squad<'a> {
    job: &'a Job<'a>,
    graph: &'a CellGraph,
    trips: &'a [Trip],
    /// Towards the goals, and towards the starts.
    bounds: [&'a [Bound]; 2],
    deadline: u32,
    /// The moves of single members that may still be tried. One step may have millions.
    pub budget: Cell<u64>,
    pub stop: Cell<Option<StopReason>>,
    /// Whether the deadline cut off any step that might have led to the end.
    pub has_cut: Cell<bool>,
}

/// The members' cells, and when they are there: counted from 0, or back from the deadline.
///
/// Only the cells are compared. A breadth-first search keeps the first of equal states, which has
/// the most steps left, and so all the moves that a later one would have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Formation {
    packed: [u32; 4],
    time: u32,
}

impl PartialEq for Formation {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.packed == other.packed
    }
}

impl Eq for Formation {}

impl Hash for Formation {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(self.bits());
    }
}

impl Formation {
    #[inline(always)]
    fn new(bits: u128, time: u32) -> Self {
        Self { packed: [0, 32, 64, 96].map(|shift| (bits >> shift) as u32), time }
    }

    #[inline(always)]
    fn bits(&self) -> u128 {
        self.packed.iter().rfold(0, |bits, &word| bits << 32 | u128::from(word))
    }
}

fn bits_for(graph: &CellGraph) -> u32 {
    graph.len().next_power_of_two().ilog2().clamp(1, 31)
}

pub(super) fn most_members(graph: &CellGraph) -> usize {
    MOST_MEMBERS.min((u128::BITS / bits_for(graph)) as usize)
}

/// How many ways there are to stand so many ghosts on the floor.
pub(super) fn placements(graph: &CellGraph, ghosts: usize) -> u64 {
    (0..ghosts).map(|ghost| (graph.len() - ghost) as u64).fold(1, u64::saturating_mul)
}

/// One joint step being put together.
struct Step<'a> {
    bounds: &'a [Bound],
    from: Nodes,
    to: Nodes,
    steps_left: u32,
    time: u32,
}

impl<'a> Squad<'a> {
    pub fn new(
        job: &'a Job<'a>,
        graph: &'a CellGraph,
        trips: &'a [Trip],
        bounds: [&'a [Bound]; 2],
        deadline: u32,
        budget: u64,
    ) -> Self {
        Self {
            job,
            graph,
            trips,
            bounds,
            deadline,
            budget: budget.into(),
            stop: None.into(),
            has_cut: false.into(),
        }
    }

    /// The largest and the sum of all the tables' steps to the goals.
    pub fn steps_left(&self, formation: &Formation) -> (u32, u32) {
        let nodes = self.unpack(formation);
        let steps =
            self.bounds[0].iter().zip(nodes).flat_map(|(bound, node)| bound.steps(&nodes, node));
        steps.fold((0, 0), |(largest, sum), steps| (largest.max(steps), steps.saturating_add(sum)))
    }

    pub fn routes(&self, path: &[Formation]) -> Routes {
        let route = |member| path.iter().map(|formation| self.unpack(formation)[member]).collect();
        (0..self.trips.len()).map(route).collect()
    }

    fn pack(&self, nodes: impl Iterator<Item = Node>, time: u32) -> Formation {
        Formation::new(
            nodes.fold(0, |bits, node| bits << bits_for(self.graph) | u128::from(node)),
            time,
        )
    }

    #[inline(always)]
    fn unpack(&self, formation: &Formation) -> Nodes {
        let (mut nodes, mut rest, bits) =
            ([0; MOST_MEMBERS], formation.bits(), bits_for(self.graph));
        for node in nodes[..self.trips.len()].iter_mut().rev() {
            *node = rest as Node & ((1 << bits) - 1);
            rest >>= bits;
        }
        nodes
    }

    /// A legal step played backwards is a legal step, so both directions share this.
    fn steps(&self, side: usize, from: &Formation, mut emit: impl FnMut(Formation)) {
        let left = if side == 0 { self.deadline - from.time } else { from.time };
        let Some(steps_left) = left.checked_sub(1) else { return self.has_cut.set(true) };
        let time = if side == 0 { from.time + 1 } else { steps_left };
        let from = self.unpack(from);
        self.extend(
            &mut Step { bounds: self.bounds[side], from, to: from, steps_left, time },
            0,
            0,
            &mut emit,
        );
    }

    fn extend(
        &self,
        step: &mut Step<'_>,
        member: usize,
        packed: u128,
        emit: &mut impl FnMut(Formation),
    ) {
        if !self.may_go_on() {
            return;
        }
        let (from, packed) = (step.from[member], packed << bits_for(self.graph));
        for &to in self.graph.moves(from) {
            let earlier =
                step.from[..member].iter().zip(&step.to).map(|(&from, &to)| Hop { from, to });
            if earlier.fold(false, |hit, hop| hit | are_in_conflict(hop, Hop { from, to })) {
                continue;
            }
            if let Some(steps) =
                step.bounds[member].steps(&step.to, to).find(|&it| it > step.steps_left)
            {
                self.has_cut.set(self.has_cut.get() | (steps != UNREACHABLE));
            } else if member + 1 == step.bounds.len() {
                emit(Formation::new(packed | u128::from(to), step.time));
            } else {
                step.to[member] = to;
                self.extend(step, member + 1, packed | u128::from(to), emit);
            }
        }
    }

    #[inline(always)]
    fn may_go_on(&self) -> bool {
        let budget = self.budget.get();
        if budget.is_multiple_of(1 << 14) {
            let allowed =
                if budget == 0 { Err(StopReason::ExpansionLimit) } else { self.job.budget.check() };
            if let Err(reason) = allowed {
                self.stop.set(Some(reason));
                return false;
            }
        }
        self.budget.set(budget - 1);
        true
    }
}

impl SearchProblem for Squad<'_> {
    type State = Formation;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Formation {
        self.pack(self.trips.iter().map(|trip| trip.start), 0)
    }

    fn is_goal(&self, formation: &Formation) -> bool {
        self.goals().into_iter().any(|goal| goal == *formation)
    }

    fn successors(&self, formation: &Formation, mut emit: impl FnMut((), Formation, u32)) {
        self.steps(
            0,
            formation,
            #[inline(always)]
            |next| emit((), next, 1),
        );
    }

    fn has_failed(&self) -> bool {
        self.stop.get().is_some()
    }
}

impl Reversible for Squad<'_> {
    fn goals(&self) -> impl IntoIterator<Item = Formation> {
        [self.pack(self.trips.iter().map(|trip| trip.goal), self.deadline)]
    }

    fn predecessors(&self, formation: &Formation, mut emit: impl FnMut(Formation, u32)) {
        self.steps(
            1,
            formation,
            #[inline(always)]
            |previous| emit(previous, 1),
        );
    }
}

#[cfg(test)]
mod tests {
    use search_core::Checker;

    use super::*;
    use crate::graph::samples::sample;
    use crate::solve::crowd::bounds::Library;

    #[test]
    fn a_squad_that_cuts_nothing_keeps_the_contract() {
        let (budget, bounds) = Default::default();
        let (job, (graph, trips)) = (Job::unlimited(&budget, &bounds), sample(1, 3, 3, 3));
        let mut library = Library::new(&job, &graph);
        let goals: Vec<Node> = trips.iter().map(|trip| trip.goal).collect();
        let bounds = library.bounds(&goals, 1 << 20).unwrap();
        let squad = Squad::new(&job, &graph, &trips, [&bounds, &[]], 1000, u64::MAX);
        let checker = Checker::new(&squad).consistent(|formation| squad.steps_left(formation).0);
        assert!(checker.run().unwrap().states > 100);
    }
}
