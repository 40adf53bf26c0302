//! Bidirectional breadth-first search (Pohl, 1971): a tree grows from each end until they touch.
//!
//! The trees take turns by whole layers. Turns of one state could meet on a longer path first.

use super::batch::OneThread;
use super::tree::{Expander, Tree, TreeOf};
use crate::engine::context::Context;
use crate::engine::{Engine, PathSearch, Step};
use crate::problem::direction::{Backward, Forward};
use crate::problem::traits::{Reversible, SearchProblem};
use crate::report::stop_reason::StopReason;
use crate::store::meter::Meter;

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

pub(crate) struct BidirectionalBfs<S, C> {
    trees: [Tree<S, C>; 2],
    /// Which tree is growing.
    side: usize,
    /// Its states below this id are known not to be in the other.
    tested: usize,
}

impl<P: Reversible> Engine<P, ()> for BidirectionalBfs<P::State, P::Cost> {
    /// The id, in each tree, of a state that both have.
    type Goal = [usize; 2];

    #[inline]
    fn step(
        &mut self,
        context: &mut Context<'_, P>,
        (): &mut (),
    ) -> Result<Step<[usize; 2]>, StopReason> {
        let [forward, backward] = &mut self.trees;
        let (own, other) =
            if self.side == FORWARD { (forward, backward) } else { (backward, forward) };
        if own.is_test_due(context) {
            if let Some([here, there]) = first_in_both(context, own, self.tested, other)? {
                return Ok(Step::Goal(if self.side == FORWARD {
                    [here, there]
                } else {
                    [there, here]
                }));
            }
            self.tested = own.stored();
        }
        if own.unexpanded.is_empty() {
            self.trees[self.side].next_layer();
            let [forward, backward] = &self.trees;
            if forward.unexpanded.is_empty() || backward.unexpanded.is_empty() {
                return Ok(Step::Exhausted);
            }
            let radius = forward.radius.join(backward.radius).unwrap_or(forward.radius);
            context.prove_within_limit(radius)?;
            self.side =
                if width::<P>(forward) <= width::<P>(backward) { FORWARD } else { BACKWARD };
            self.tested = self.trees[self.side].stored();
        }
        let tree = &mut self.trees[self.side];
        match self.side {
            FORWARD => OneThread(Forward).expand_batch(tree, context)?,
            _ => OneThread(Backward).expand_batch(tree, context)?,
        }
        Ok(Step::Continue)
    }

    fn stored(&self) -> usize {
        self.trees.iter().map(Tree::stored).sum()
    }
}

/// The size of the frontier. Past work counts a little, so that an endless thin side gives way.
fn width<P: SearchProblem>(tree: &TreeOf<P>) -> usize {
    tree.unexpanded.len() + tree.expanded() / 64
}

/// The first state of `own`, from id `first` on, that `other` has too: its id in each.
fn first_in_both<P: SearchProblem>(
    context: &Context<'_, P>,
    own: &mut TreeOf<P>,
    first: usize,
    other: &mut TreeOf<P>,
) -> Result<Option<[usize; 2]>, StopReason> {
    let (domain, other) = (context.domain, &mut other.registry);
    let is_in_other = |it: &_| Ok(other.vacancy(domain.packing, domain.key(it)?, it).is_none());
    let Some(id) = own.registry.first_from(domain.packing, first, is_in_other)? else {
        return Ok(None);
    };
    // A bitmap keeps no ids. This scan runs once, and ends in the newest layer.
    let state = own.registry.state(id)?;
    for other_id in (0..other.len()).rev() {
        if *other.focus(domain.packing, other_id)? == *state {
            return Ok(Some([id, other_id]));
        }
    }
    Err(StopReason::MissingMove)
}

impl<P: Reversible> PathSearch<P, ()> for BidirectionalBfs<P::State, P::Cost> {
    fn new(meter: &Meter) -> Self {
        Self { trees: [Tree::new(meter, true), Tree::new(meter, true)], side: FORWARD, tested: 0 }
    }

    fn start(&mut self, context: &mut Context<'_, P>, (): &mut ()) -> Result<(), StopReason> {
        (self.side, self.tested) = (FORWARD, 0);
        self.trees[FORWARD].start(context, context.starts())?;
        self.trees[BACKWARD].start(context, context.domain.problem.goals())?;
        // The first step does this for the forward tree, once it has tested its roots.
        self.trees[BACKWARD].next_layer();
        Ok(())
    }

    fn path(&self, context: &Context<'_, P>, ids: [usize; 2]) -> Result<Vec<P::State>, StopReason> {
        let half = |side: usize| self.trees[side].ancestry(ids[side]);
        context.copy_path(half(FORWARD), half(BACKWARD).skip(1))
    }

    fn clear_marks(&mut self, context: &Context<'_, P>) {
        self.trees.iter_mut().for_each(|tree| tree.registry.unmark(context.domain));
    }
}
