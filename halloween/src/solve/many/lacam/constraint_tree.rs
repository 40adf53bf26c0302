//! LaCAM's low level: the constraints that are tried from one configuration, breadth first.

use smallvec::SmallVec;

use crate::graph::cell_graph::{CellGraph, Node};

/// Some ghosts, each with the node that it must move to.
pub(super) type Constraint = SmallVec<[(usize, Node); 8]>;

/// The root constrains nobody. A node at depth d has a child for each move of ghost d of the order,
/// so the leaves are all the joint steps. The tree is not stored, since the number of a node spells
/// out its moves, as digits in bijective numeration.
pub(super) struct ConstraintTree {
    /// The number of the next node, in breadth-first order.
    next: u64,
    /// Turns each ghost's list of moves. It differs among trees, so that no direction is favoured.
    rotation: u64,
}

impl ConstraintTree {
    pub fn new(rotation: u32) -> Self {
        Self { next: 0, rotation: rotation.into() }
    }

    /// The next constraint on the ghosts at `places`, or `None` after the last leaf.
    pub fn pop(&mut self, graph: &CellGraph, places: &[Node], order: &[u16]) -> Option<Constraint> {
        let (mut constraint, mut rest) = (Constraint::new(), self.next);
        while rest > 0 {
            let ghost = usize::from(*order.get(constraint.len())?);
            let moves = graph.moves(places[ghost]);
            let count = moves.len() as u64;
            constraint.push((ghost, moves[((rest + self.rotation) % count) as usize]));
            rest = (rest - 1) / count;
        }
        self.next += 1;
        Some(constraint)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use search_core::{Checker, Search, SearchProblem};

    use super::*;
    use crate::graph::samples::sample;
    use crate::solve::job::Job;
    use crate::solve::many::instance::Instance;
    use crate::solve::many::lacam::configurations::Configurations;
    use crate::solve::many::lacam::pibt::Pibt;

    #[test]
    fn the_constraints_come_to_every_joint_step() {
        let (budget, bounds) = Default::default();
        let (job, (graph, trips)) = (Job::unlimited(&budget, &bounds), sample(1, 3, 3, 3));
        let instance = Instance::new(&job, &graph, &trips).unwrap();
        let (problem, mut pibt) = (Configurations(&instance), Pibt::new(&instance, 0).unwrap());
        assert!(Checker::new(&problem).run().unwrap().is_complete);
        let (mut count, mut order) = (0, [0, 1, 2]);
        let exploration = Search::new(&problem).explore(|places, _| {
            let (mut tree, mut made) = (ConstraintTree::new(count), BTreeSet::new());
            while let Some(constraint) = tree.pop(&graph, places, &order) {
                made.extend(pibt.step(places, &order, &constraint).map(Box::from));
            }
            let mut steps = BTreeSet::new();
            problem.successors(places, |(), next, _| assert!(steps.insert(next)));
            assert_eq!(made, steps);
            order.rotate_left(1);
            count += 1;
        });
        assert!(exploration.stopped.is_none() && count > 20);
    }
}
