//! A few ghosts under a deadline as one meta-agent, whose moves are whole joint steps.
//!
//! Steps that would miss the deadline are cut off member by member, before they are ever listed.

use std::cell::Cell;

use search_core::{SearchProblem, StopReason};

use super::tables::Bound;
use crate::graph::cell_graph::{CellGraph, Hop, Node};
use crate::graph::rules::are_in_conflict;
use crate::solve::bounds::Routes;
use crate::solve::job::Job;
use crate::solve::many::halt::Halt;

const MOST_MEMBERS: usize = 32;

type Nodes = [Node; MOST_MEMBERS];

/// The members' nodes, packed with the first in the highest bits.
pub(super) type Configuration = u128;

/// On the way from the starts to the goals, or back: a legal step played backwards is a legal step.
#[derive(Clone, Copy)]
pub(super) struct MetaAgent<'a> {
    pub job: &'a Job<'a>,
    pub graph: &'a CellGraph,
    /// For each member, the steps to `destination`.
    pub bounds: &'a [Bound],
    pub origin: Configuration,
    pub destination: Configuration,
    pub deadline: u32,
    pub tally: &'a Tally,
}

/// What the searches of a meta-agent have come to.
pub(super) struct Tally {
    /// The moves of single members that may still be tried. One step may have millions.
    pub work: Cell<u64>,
    /// Why some step was left unfinished.
    pub halt: Cell<Option<Halt>>,
}

impl Tally {
    pub fn new(work: u64) -> Self {
        Self { work: work.into(), halt: None.into() }
    }

    /// What is behind the `reason` for which a search has stopped.
    pub fn halt_for(&self, reason: StopReason) -> Halt {
        self.halt.get().unwrap_or(reason.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub(super) struct State {
    pub configuration: Configuration,
    pub time: u32,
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

pub(super) fn pack(graph: &CellGraph, nodes: &[Node]) -> Configuration {
    nodes.iter().fold(0, |bits, &node| bits << bits_for(graph) | u128::from(node))
}

/// One joint step being put together.
struct Step {
    from: Nodes,
    to: Nodes,
    steps_left: u32,
}

impl MetaAgent<'_> {
    /// The largest and the sum of all the tables' steps to the destination.
    pub fn steps_left(&self, configuration: Configuration) -> (u32, u32) {
        let nodes = self.unpack(configuration);
        let steps = self.bounds.iter().zip(nodes).flat_map(|(it, node)| it.steps(&nodes, node));
        steps.fold((0, 0), |(largest, sum), steps| (largest.max(steps), steps.saturating_add(sum)))
    }

    /// Lists the joint steps from `configuration` at `time` that may still meet the deadline.
    #[inline]
    pub fn steps(
        &self,
        configuration: Configuration,
        time: u32,
        mut emit: impl FnMut(Configuration),
    ) {
        if let Some(steps_left) = self.deadline.checked_sub(time + 1) {
            let from = self.unpack(configuration);
            self.extend(&mut Step { from, to: from, steps_left }, 0, 0, &mut emit);
        }
    }

    pub fn routes(&self, path: &[Configuration]) -> Routes {
        let route = |member| path.iter().map(|&it| self.unpack(it)[member]).collect();
        (0..self.bounds.len()).map(route).collect()
    }

    /// One of the `candidates` that is a legal step away from `configuration`.
    pub fn neighbour_among(
        &self,
        configuration: Configuration,
        candidates: &[Configuration],
    ) -> Option<Configuration> {
        let from = self.unpack(configuration);
        candidates.iter().copied().find(|&candidate| {
            let (bits, members) = (bits_for(self.graph), self.bounds.len());
            let hop = |member: usize| {
                let rest = candidate >> (bits * (members - 1 - member) as u32);
                Hop { from: from[member], to: rest as Node & ((1 << bits) - 1) }
            };
            (0..members).all(|member| {
                self.graph.moves(from[member]).contains(&hop(member).to)
                    && !(0..member).any(|earlier| are_in_conflict(hop(earlier), hop(member)))
            })
        })
    }

    #[inline(always)]
    fn unpack(&self, mut rest: Configuration) -> Nodes {
        let (mut nodes, bits) = ([0; MOST_MEMBERS], bits_for(self.graph));
        for node in nodes[..self.bounds.len()].iter_mut().rev() {
            *node = rest as Node & ((1 << bits) - 1);
            rest >>= bits;
        }
        nodes
    }

    fn extend(
        &self,
        step: &mut Step,
        member: usize,
        packed: u128,
        emit: &mut impl FnMut(Configuration),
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
            if self.bounds[member].steps(&step.to, to).any(|it| it > step.steps_left) {
                continue;
            }
            if member + 1 == self.bounds.len() {
                emit(packed | u128::from(to));
            } else {
                step.to[member] = to;
                self.extend(step, member + 1, packed | u128::from(to), emit);
            }
        }
    }

    #[inline(always)]
    fn may_go_on(&self) -> bool {
        let work = self.tally.work.get();
        if work.is_multiple_of(1 << 14) {
            let halt = if work == 0 {
                Some(Halt::OutOfWork)
            } else {
                self.job.budget.check().err().map(Halt::from)
            };
            if halt.is_some() {
                self.tally.halt.set(halt);
                return false;
            }
        }
        self.tally.work.set(work - 1);
        true
    }
}

impl SearchProblem for MetaAgent<'_> {
    type State = State;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> State {
        State { configuration: self.origin, time: 0 }
    }

    fn is_goal(&self, &State { configuration, .. }: &State) -> bool {
        configuration == self.destination
    }

    fn successors(&self, state: &State, mut emit: impl FnMut((), State, u32)) {
        let time = state.time + 1;
        self.steps(state.configuration, state.time, |configuration| {
            emit((), State { configuration, time }, 1)
        });
    }

    fn has_failed(&self) -> bool {
        self.tally.halt.get().is_some()
    }
}

#[cfg(test)]
mod tests {
    use search_core::Checker;

    use super::*;
    use crate::graph::samples::sample;
    use crate::solve::many::prover::tables::Tables;

    #[test]
    fn a_meta_agent_keeps_the_contract() {
        let (budget, bounds) = Default::default();
        let (job, (graph, trips)) = (&Job::unlimited(&budget, &bounds), sample(1, 3, 3, 3));
        let (starts, goals): (Vec<_>, Vec<_>) = trips.iter().map(|it| (it.start, it.goal)).unzip();
        let agent = MetaAgent {
            job,
            graph: &graph,
            bounds: &Tables::new(job, &graph).bounds(&goals, 1 << 20).unwrap(),
            origin: pack(&graph, &starts),
            destination: pack(&graph, &goals),
            deadline: 12,
            tally: &Tally::new(u64::MAX),
        };
        let checker = Checker::new(&agent).consistent(|it| agent.steps_left(it.configuration).0);
        assert!(checker.run().unwrap().states > 100);
    }
}
