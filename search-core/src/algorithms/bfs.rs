//! Breadth-first search.

use super::run::{Finding, Run};
use super::tree::{Grower, TreeOf, prove_radius};
use crate::contract::problem::SearchProblem;

pub(crate) fn search<P: SearchProblem>(
    run: &mut Run<'_, P>,
    tree: &mut TreeOf<P>,
    grower: &impl Grower<P>,
) -> Finding<P::State> {
    let problem = run.space.problem;
    let starts = run.take_starts();
    tree.plant(run, starts)?;
    let mut added = tree.unexpanded.clone();
    loop {
        // Testing states as they are added, not as they are expanded, saves the largest layer.
        if let Some(goal) = added.find(|&id| problem.is_goal(&tree.visited.states[id])) {
            return run.space.path(tree.ancestry(goal), std::iter::empty()).map(Some);
        }
        if tree.unexpanded.is_empty() {
            tree.next_layer();
            if tree.unexpanded.is_empty() {
                return Ok(None);
            }
            prove_radius(run, tree.radius)?;
        }
        added = tree.advance(run, grower)?;
    }
}
