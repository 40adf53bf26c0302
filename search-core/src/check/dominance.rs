//! The check of a dominance relation.

use std::collections::HashMap;

use super::fault::Fault;
use super::graph::{SampleGraph, Way, cheapest_ways};
use super::sample::{Checked, Sample};
use crate::prelude::*;
use crate::tables::hash_of;

/// Looks for a state `a` that is said to dominate `b`, although `b` has a better path to a goal.
///
/// The path from `b` must lie within the sample. For `a`, leaving the sample counts as reaching a goal,
/// which can only favour `a`. So a partial sample never gives a false counterexample.
pub(super) fn claims<P: Dominance>(sample: &Sample<P>) -> Checked<P> {
    let problem = sample.problem;
    let SampleGraph { outward, inward, goals, exits } = SampleGraph::of(sample)?;
    let real: HashMap<_, _> = cheapest_ways(&inward, goals.clone()).collect();
    let hoped: HashMap<_, _> = cheapest_ways(&inward, goals.into_iter().chain(exits)).collect();
    let arrivals: Vec<_> = cheapest_ways(&outward, sample.id(&problem.start())).collect();
    sample.require(arrivals.iter().any(|(id, _)| real.get(id).is_some_and(|way| way.moves > 0)))?;
    let key = |id: usize| hash_of(&problem.key(&sample.states[id]));
    let mut by_key: HashMap<u64, Vec<_>> = HashMap::new();
    arrivals.iter().for_each(|&(id, way)| by_key.entry(key(id)).or_default().push((id, way)));
    // The cost of the whole path through a state, and the number of moves after that state.
    let whole = |arrival: Way<P::Cost>, onward: Option<&Way<P::Cost>>| {
        onward.and_then(|it| Some((arrival.cost.join(it.cost)?.value, it.moves)))
    };
    for &(b, to_b) in &arrivals {
        let Some((cost, moves)) = whole(to_b, real.get(&b)) else { continue };
        for &(a, to_a) in by_key[&key(b)].iter().take_while(|(_, to_a)| to_a.cost <= to_b.cost) {
            let is_worse = whole(to_a, hoped.get(&a)).is_none_or(|(own_cost, own_moves)| {
                cost.is_clearly_below(own_cost)
                    || (!own_cost.is_clearly_below(cost) && moves < own_moves)
            });
            let [first, second] = [a, b].map(|id| &sample.states[id]);
            if is_worse && a != b && dominates(problem, first, second) {
                return Err(Fault::FalseDominance { first: first.clone(), second: second.clone() });
            }
        }
    }
    Ok(())
}
