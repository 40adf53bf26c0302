//! The moves within a sample, and the cheapest paths along them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::{iter, mem};

use super::sample::{Checked, Sample};
use crate::prelude::*;

/// For each state, the other end and the cost of each of its moves.
type Edges<C> = Vec<Vec<(usize, C)>>;

pub(super) struct SampleGraph<C> {
    pub outward: Edges<C>,
    pub inward: Edges<C>,
    pub goals: Vec<usize>,
    /// The states with a move that leaves the sample.
    pub exits: Vec<usize>,
}

impl<C: Cost> SampleGraph<C> {
    pub fn of<P: SearchProblem<Cost = C>>(sample: &Sample<P>) -> Checked<P, Self> {
        let [outward, inward] = [(); 2].map(|()| vec![Vec::new(); sample.states.len()]);
        let mut graph = Self { outward, inward, goals: Vec::new(), exits: Vec::new() };
        for (from, state) in sample.states.iter().enumerate() {
            graph.goals.extend(sample.problem.is_goal(state).then_some(from));
            for (next, cost) in sample.successors(state)? {
                let Some(to) = sample.id(&next) else {
                    graph.exits.push(from);
                    continue;
                };
                graph.outward[from].push((to, cost));
                graph.inward[to].push((from, cost));
            }
        }
        Ok(graph)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Way<C> {
    pub cost: Sum<C>,
    /// The fewest moves of any path with that cost.
    pub moves: usize,
}

/// Dijkstra's algorithm. Lists the states that can be reached from `sources`, in order of cost.
pub(super) fn cheapest_ways<C: Cost>(
    edges: &Edges<C>,
    sources: impl IntoIterator<Item = usize>,
) -> impl Iterator<Item = (usize, Way<C>)> {
    let mut queue: BinaryHeap<_> =
        sources.into_iter().map(|id| Reverse((Sum::zero(), 0, id))).collect();
    let mut settled = vec![false; edges.len()];
    iter::from_fn(move || {
        loop {
            let Reverse((cost, moves, id)) = queue.pop()?;
            if !mem::replace(&mut settled[id], true) {
                let longer = |&(to, step)| Some(Reverse((cost.plus(step)?, moves + 1, to)));
                queue.extend(edges[id].iter().filter_map(longer));
                return Some((id, Way { cost, moves }));
            }
        }
    })
}
