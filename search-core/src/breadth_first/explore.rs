//! Breadth-first search with no goal: visits a whole space, and counts its layers.

use std::convert::Infallible;

use super::tree::{Expander, Tree};
use crate::engine::context::Context;
use crate::engine::driver::Driver;
use crate::engine::{Engine, Step};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::buffer::Buffer;

struct Explore<S, C> {
    tree: Tree<S, C>,
    layers: Buffer<u64>,
    /// The states below this id have been visited.
    visited: usize,
}

/// Returns the sizes of the complete layers, and why it stopped before the last.
pub(crate) fn explore<P: SearchProblem>(
    driver: &mut Driver<'_, '_, P>,
    expander: impl Expander<P>,
    visit: impl FnMut(&P::State, usize),
) -> (Vec<u64>, Option<StopReason>) {
    let context = &driver.context;
    let (tree, layers) = (Tree::new(context.meter, false), Buffer::new(context.meter));
    let mut explore = Explore { tree, layers, visited: 0 };
    let started = explore.tree.start(context, context.starts());
    let stopped = started.and_then(|()| driver.run(&mut explore, &mut (expander, visit))).err();
    (explore.layers.into_vec(), stopped)
}

impl<P, X, V> Engine<P, (X, V)> for Explore<P::State, P::Cost>
where
    P: SearchProblem,
    X: Expander<P>,
    V: FnMut(&P::State, usize),
{
    type Goal = Infallible;

    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (expander, visit): &mut (X, V),
    ) -> Result<Step<Infallible>, StopReason> {
        let tree = &mut self.tree;
        for id in self.visited..tree.registry.len() {
            visit(tree.registry.focus(context.domain.packing, id)?, self.layers.len());
        }
        if tree.unexpanded.is_empty() {
            tree.next_layer();
            if tree.unexpanded.is_empty() {
                return Ok(Step::Exhausted);
            }
            if context.domain.ranking.is_some() {
                tree.forget_finished(context.domain.problem);
            }
            self.layers.push(tree.unexpanded.len() as u64)?;
            context.prove_within_limit(tree.radius)?;
        }
        self.visited = tree.registry.len();
        expander.expand_batch(tree, context)?;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.tree.stored()
    }
}
