//! Operator decomposition (Standley, 2010): a joint step is split into one turn for each ghost.
//!
//! A state then has at most five successors instead of 5^K, so limits can act on any crowd. A ghost
//! may enter the cell of one whose turn is still to come. That one must then leave, and not by
//! the way the first came in.

use search_core::{Reversible, SearchProblem};

use crate::graph::cell_graph::{CellGraph, Node, Trip};

pub(super) struct Decomposed<'a> {
    pub graph: &'a CellGraph,
    pub trips: &'a [Trip],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct IntermediateState {
    /// The ghosts before this one have moved. 0 between steps.
    pub turn: usize,
    pub places: Box<[Node]>,
    /// Sorted pairs of a ghost yet to move, and the node from which another has entered its cell.
    barred: Box<[(usize, Node)]>,
}

impl IntermediateState {
    fn between_steps(places: impl Iterator<Item = Node>) -> Self {
        Self { turn: 0, places: places.collect(), barred: Box::default() }
    }

    fn barred_from(&self, ghost: usize) -> Option<Node> {
        self.barred.iter().find(|&&(barred, _)| barred == ghost).map(|&(_, node)| node)
    }

    /// The ghost after `ghost` that stands on `node`.
    fn later_on(&self, ghost: usize, node: Node) -> Option<usize> {
        (ghost + 1..self.places.len()).find(|&later| self.places[later] == node)
    }

    /// A copy with `ghost` on `node`, one ghost's bar lifted and one added.
    fn with(
        &self,
        turn: usize,
        (ghost, node): (usize, Node),
        lifted: Option<usize>,
        added: Option<(usize, Node)>,
    ) -> Self {
        let kept = self.barred.iter().copied().filter(|&(barred, _)| Some(barred) != lifted);
        let bars = kept.chain(added);
        // Growing and then shrinking the list would leave gaps in the heap that nothing counts.
        let mut barred = Vec::with_capacity(bars.clone().count());
        barred.extend(bars);
        let mut changed = Self { turn, places: self.places.clone(), barred: barred.into() };
        changed.places[ghost] = node;
        changed.barred.sort_unstable();
        changed
    }
}

impl Decomposed<'_> {
    /// Each ghost's nodes along a path.
    pub fn routes(&self, path: &[IntermediateState]) -> Vec<Vec<Node>> {
        let steps = || path.iter().filter(|state| state.turn == 0);
        (0..self.trips.len())
            .map(|ghost| steps().map(|state| state.places[ghost]).collect())
            .collect()
    }
}

/// The first turn pays for the whole step.
fn cost_of_turn(ghost: usize) -> u32 {
    u32::from(ghost == 0)
}

impl SearchProblem for Decomposed<'_> {
    type State = IntermediateState;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> IntermediateState {
        IntermediateState::between_steps(self.trips.iter().map(|trip| trip.start))
    }

    fn is_goal(&self, state: &IntermediateState) -> bool {
        state.turn == 0
            && state.places.iter().zip(self.trips).all(|(&place, trip)| place == trip.goal)
    }

    fn successors(
        &self,
        state: &IntermediateState,
        mut emit: impl FnMut((), IntermediateState, u32),
    ) {
        let ghost = state.turn;
        let from = state.places[ghost];
        for &to in self.graph.moves(from) {
            if !state.places[..ghost].contains(&to) && state.barred_from(ghost) != Some(to) {
                let bar = state.later_on(ghost, to).map(|later| (later, from));
                emit(
                    (),
                    state.with((ghost + 1) % self.trips.len(), (ghost, to), Some(ghost), bar),
                    cost_of_turn(ghost),
                );
            }
        }
    }

    fn heap_bytes(&self, state: &IntermediateState) -> usize {
        // The allocator's own header is a good share of so small a block.
        const HEADER_BYTES: usize = 16;
        let blocks = [size_of_val(&*state.places), size_of_val(&*state.barred)];
        blocks.iter().filter(|&&it| it > 0).map(|it| HEADER_BYTES + it.next_multiple_of(16)).sum()
    }
}

impl Reversible for Decomposed<'_> {
    fn goals(&self) -> impl IntoIterator<Item = IntermediateState> {
        [IntermediateState::between_steps(self.trips.iter().map(|trip| trip.goal))]
    }

    fn predecessors(
        &self,
        state: &IntermediateState,
        mut emit: impl FnMut(IntermediateState, u32),
    ) {
        let ghost = state.turn.checked_sub(1).unwrap_or(self.trips.len() - 1);
        let to = state.places[ghost];
        let intruded = state.later_on(ghost, to);
        let known_origin = intruded.and_then(|later| state.barred_from(later));
        for &from in self.graph.moves(to) {
            if known_origin.is_some_and(|origin| origin != from)
                || state.later_on(ghost, from).is_some()
            {
                continue;
            }
            let mut undo =
                |bar| emit(state.with(ghost, (ghost, from), intruded, bar), cost_of_turn(ghost));
            if state.places[..ghost].contains(&from) {
                // An earlier ghost had entered its cell, by any way but the one it left by.
                self.graph
                    .neighbours(from)
                    .filter(|&way| way != to)
                    .for_each(|way| undo(Some((ghost, way))));
            } else {
                undo(None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use search_core::{Checker, Search};

    use super::*;
    use crate::graph::samples::sample;
    use crate::problem::Puzzle;

    #[test]
    fn turns_keep_the_contract_and_add_up_to_whole_steps() {
        for seed in 0..40 {
            let (graph, trips) = sample(seed, 3, 2 + seed as u32 % 2, 2 + seed as usize % 3);
            let turns = Decomposed { graph: &graph, trips: &trips };
            Checker::new(&turns).max_states(1500).reversible().run().unwrap();
            let whole = Search::new(Puzzle::on(&graph, &trips).unwrap()).bfs();
            let split = Search::new(&turns).bidirectional_bfs();
            assert_eq!(split.path().map(|it| it.cost()), whole.path().map(|it| it.cost()));
        }
    }
}
