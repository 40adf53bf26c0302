//! A lower bound from the ghosts that must all pass through one corridor.
//!
//! They enter it one at a time, and none can enter while one from the other end is inside. So the last
//! is through only some time after the first could arrive, and then still has its way to go. This is
//! the bound of scheduling on one machine, with release times and tails (Carlier, 1982).

use std::cmp::Reverse;
use std::iter;

use search_core::{Reservation, StopReason};

use super::instance::Instance;
use crate::graph::cell_graph::{CellGraph, Hop, Node};
use crate::graph::flood::flood;

/// The corridors that are still to be tried.
pub(super) struct Bottlenecks<'j> {
    instance: &'j Instance<'j>,
    /// The most promising is last. `None` until they are needed.
    candidates: Option<Vec<Candidate>>,
    memory: Reservation,
}

/// The most that a corridor could prove, and its first hop.
type Candidate = (u32, [Node; 2]);

/// A ghost's way through a corridor.
#[derive(Clone, Copy)]
struct Passage {
    /// Which end it comes from: 0 or 1.
    end: usize,
    /// The steps from its start to the corridor, and from the corridor to its goal.
    release: u32,
    tail: u32,
}

impl<'j> Bottlenecks<'j> {
    pub fn new(instance: &'j Instance<'j>) -> Result<Self, StopReason> {
        Ok(Self { instance, candidates: None, memory: instance.job.budget.reserve(0)? })
    }

    fn list_candidates(&mut self) -> Result<Vec<Candidate>, StopReason> {
        let Instance { job, graph, trips, gradients, distances, .. } = self.instance;
        let _traffic = job.budget.reserve(graph.len() * size_of::<[u32; 2]>())?;
        // For each node, how many shortest ways pass it, and the longest of those.
        let mut traffic = vec![[0; 2]; graph.len()];
        for ((gradient, trip), &distance) in gradients.iter().zip(*trips).zip(distances) {
            job.budget.check()?;
            for node in gradient.descent(graph, trip.start) {
                let [count, longest] = &mut traffic[node as usize];
                (*count, *longest) = (*count + 1, distance.max(*longest));
            }
        }
        let is_busy_end = |&node: &Node| traffic[node as usize][0] > 1 && graph.degree(node) != 2;
        let ends = (0..graph.len() as Node).filter(is_busy_end);
        let hops = ends.flat_map(|from| graph.neighbours(from).map(move |to| Hop { from, to }));
        let promise = |first: Hop| {
            let (length, last) = (1..).zip(corridor(graph, first)).last()?;
            let [near, far] = [first.from, last.to].map(|node| traffic[node as usize]);
            let most = near[1].min(far[1]) + near[0].min(far[0]) + 2 * length;
            (first.from < last.to && most > job.bounds.lower_bound())
                .then_some((most, [first.from, first.to]))
        };
        let count = hops.clone().filter_map(promise).count();
        self.memory.resize(count * size_of::<Candidate>())?;
        let mut candidates = Vec::with_capacity(count);
        candidates.extend(hops.filter_map(promise));
        candidates.sort_unstable();
        Ok(candidates)
    }

    /// Tries corridors until `work` is spent, or none is left that could raise the job's bound.
    pub fn raise_bound(&mut self, mut work: u64) -> Result<(), StopReason> {
        let Instance { job, graph, .. } = self.instance;
        if self.candidates.is_none() {
            self.candidates = Some(self.list_candidates()?);
        }
        while work > 0
            && let Some((most, [from, to])) = self.candidates.as_mut().and_then(Vec::pop)
            && most > job.bounds.lower_bound()
        {
            let mut passages = self.passages(Hop { from, to })?;
            let length = corridor(graph, Hop { from, to }).count() as u32;
            passages.sort_by_key(|passage| Reverse(passage.release));
            for passage in &passages {
                job.budget.check()?;
                let long_tailed = passages.iter().filter(|other| other.tail >= passage.tail);
                job.bounds.prove(bound_of(long_tailed, length));
            }
            work = work.saturating_sub((graph.len() / 8 + passages.len().pow(2) / 32 + 1) as u64);
        }
        Ok(())
    }

    /// The ghosts that must pass all along a corridor. There are none if there is a way round it.
    fn passages(&self, first: Hop) -> Result<Vec<Passage>, StopReason> {
        let Instance { job, graph, trips, .. } = self.instance;
        let _memory = job.budget.reserve(2 * graph.len() * size_of::<u32>())?;
        let (mut marks, mut queue) = (vec![0; graph.len()], vec![0; graph.len()]);
        // Beyond the ends, a mark is twice the distance to the nearer end, plus 2, plus that end.
        const INSIDE: u32 = 1;
        let mut last = first;
        for hop in corridor(graph, first) {
            (marks[hop.to as usize], last) = (INSIDE, hop);
        }
        job.budget.check()?;
        flood(job.budget, graph, (first.from, 2), |it| it + 2, &mut marks, &mut queue)?;
        if graph.neighbours(last.to).any(|node| node != last.from && marks[node as usize] > INSIDE)
        {
            return Ok(Vec::new());
        }
        flood(job.budget, graph, (last.to, 3), |it| it + 2, &mut marks, &mut queue)?;
        let passages = trips.iter().filter_map(|trip| {
            let [start, goal] = [trip.start, trip.goal].map(|node| marks[node as usize]);
            let (release, tail) = ((start / 2).checked_sub(1)?, (goal / 2).checked_sub(1)?);
            (start % 2 != goal % 2).then_some(Passage { end: start as usize % 2, release, tail })
        });
        Ok(passages.collect())
    }
}

/// The hops from a junction or a dead end to the next.
fn corridor(graph: &CellGraph, first: Hop) -> impl Iterator<Item = Hop> + Clone {
    iter::successors(Some(first), |&hop| graph.along_corridor(hop))
}

/// The best bound that the first few of `passages` give, which come latest release first.
fn bound_of<'p>(passages: impl Iterator<Item = &'p Passage>, length: u32) -> u32 {
    const NONE: u32 = u32::MAX / 4;
    let (mut releases, mut tails, mut bound) = ([NONE; 2], [NONE; 2], 0);
    for (others, passage) in (0..).zip(passages) {
        releases[passage.end] = passage.release;
        tails[passage.end] = passage.tail.min(tails[passage.end]);
        // At each change of direction the corridor must empty. If the first and the last come from
        // one end and some from the other, there are two changes.
        let there_and_back = if releases.contains(&NONE) { 0 } else { 2 * length };
        let same = (releases[0] + tails[0]).min(releases[1] + tails[1]) + there_and_back;
        let opposite = (releases[0] + tails[1]).min(releases[1] + tails[0]) + length;
        bound = bound.max(same.min(opposite) + others + length);
    }
    bound
}
