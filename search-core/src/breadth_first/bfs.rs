//! Breadth-first search (Moore, 1959): a path with the fewest moves.

use std::iter;

use super::tree::{Expander, Tree};
use crate::engine::context::Context;
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;

pub(crate) struct Bfs<S, C> {
    tree: Tree<S, C>,
}

impl<P: SearchProblem, X: Expander<P>> Engine<P, X> for Bfs<P::State, P::Cost> {
    type Goal = usize;

    #[inline]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        expander: &mut X,
    ) -> Result<Step<usize>, StopReason> {
        let tree = &mut self.tree;
        // Testing states as they are added, not as they are expanded, saves the largest layer.
        if tree.is_test_due(context) {
            let is_goal = |state: &_| Ok(context.is_goal(state));
            if let Some(id) = tree.registry.first_from(
                context.domain.packing,
                tree.goal_free.unwrap_or(0),
                is_goal,
            )? {
                return Ok(Step::Goal(id));
            }
            tree.goal_free = Some(tree.stored());
        }
        if tree.unexpanded.is_empty() {
            tree.next_layer();
            if tree.unexpanded.is_empty() {
                return Ok(Step::Exhausted);
            }
            context.prove_within_limit(tree.radius)?;
        }
        expander.expand_batch(tree, context)?;
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.tree.stored()
    }
}

impl<P: SearchProblem, X: Expander<P>> PathSearch<P, X> for Bfs<P::State, P::Cost> {
    fn new(meter: &Meter) -> Self {
        Self { tree: Tree::new(meter, true) }
    }

    fn start(&mut self, context: &mut Context<'_, P>, _: &mut X) -> Result<(), StopReason> {
        self.tree.goal_free = Some(0);
        self.tree.start(context, context.starts())
    }

    fn path(&self, context: &Context<'_, P>, goal: usize) -> Result<Vec<P::State>, StopReason> {
        context.copy_path(self.tree.ancestry(goal), iter::empty())
    }

    fn clear_marks(&mut self, context: &Context<'_, P>) {
        self.tree.registry.unmark(context.domain);
    }
}
