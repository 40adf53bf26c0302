//! One thread's piece of a batch: the successors of a few states, without those already known.

use std::ops::Range;

use crate::context::Context;
use crate::prelude::*;
use crate::store::{Layers, list_successors};
use crate::tables::{Bitmap, Buffer, Registry, Shared, Successor, hash_of};

/// How many successors ahead of the current one to prefetch.
pub(super) const AHEAD: usize = 24;

pub(super) struct Chunk<P: SearchProblem> {
    /// In the order that one thread would have generated them.
    pub successors: Buffer<Successor<P::State, usize>>,
    pub work: Stats,
    pub cheapest_move: Option<P::Cost>,
}

impl<P: SearchProblem> Chunk<P> {
    /// Expands `parents` into an empty buffer. `parent_of` gives the id of a state's parent.
    #[inline(never)]
    pub fn expand(
        context: &mut Context<P>,
        registry: &Shared<'_, P::State>,
        parents: Range<usize>,
        parent_of: impl Fn(usize) -> usize,
        mut successors: Buffer<Successor<P::State, usize>>,
    ) -> Result<Self> {
        debug_assert!(successors.is_empty());
        let (states, mut cheapest) = (registry.states, None);
        for parent in parents {
            let ids = [parent, parent_of(parent)];
            list_successors::<P, Forward>(context, states, ids, &mut cheapest, &mut successors)?;
        }
        let kept = if registry.is_dense() {
            move_unknown_to_front::<P, true>(context, registry, &mut successors)?
        } else {
            move_unknown_to_front::<P, false>(context, registry, &mut successors)?
        };
        successors.truncate_states(context.problem, kept);
        Ok(Self { successors, work: context.monitor.progress.stats, cheapest_move: cheapest })
    }

    /// [`expand`](Self::expand) for packed states. Each successor is looked up as it is generated. No
    /// thread adds states meanwhile.
    pub fn expand_packed(
        mut context: Context<'_, P>,
        registry: &Registry<P::State, Bitmap>,
        parents: Range<usize>,
    ) -> Result<Self> {
        let (mut successors, mut cheapest_move) = (context.buffer(), None);
        for parent in parents {
            context.list::<Forward>(&*registry.state(parent)?, |context, _, state, cost| {
                lower(&mut cheapest_move, cost);
                let successor = Successor { key: hash_of(&state), state, edge: parent };
                let is_new = registry.vacancy(successor.key, &successor.state).is_some();
                successors.push_state_if(is_new, context.problem, successor)
            })?;
        }
        Ok(Self { successors, work: context.monitor.progress.stats, cheapest_move })
    }

    /// Adds the successors to `layers`. The chunk's parents must be the next states due for expansion.
    pub fn add_to(self, layers: &mut Layers<P>, context: &mut Context<P>) -> Result<()> {
        layers.radius.note_move(self.cheapest_move);
        layers.table.waiting = self.successors;
        if let Err((unfinished, reason)) = layers.table.add_waiting(context.problem) {
            layers.unexpanded.start = unfinished;
            return Err(reason);
        }
        layers.unexpanded.start += self.work.expanded as usize;
        context.monitor.count(self.work.expanded, self.work.generated);
        Ok(())
    }
}

/// Computes the successors' keys, moves those that the registry does not know to the front, and returns
/// how many they are.
fn move_unknown_to_front<P: SearchProblem, const DENSE: bool>(
    context: &Context<P>,
    registry: &Shared<'_, P::State>,
    successors: &mut [Successor<P::State, usize>],
) -> Result<usize> {
    for successor in &mut *successors {
        successor.key = context.key(&successor.state)?;
        // Ranking is slow, so prefetches issued here are already spaced far enough apart.
        if DENSE {
            registry.prefetch(successor.key);
        }
    }
    let mut kept = 0;
    for next in 0..successors.len() {
        if !DENSE && let Some(later) = successors[next..].get(..AHEAD) {
            registry.prefetch(later[AHEAD - 1].key);
            registry.prefetch_match(later[AHEAD / 3].key, registry.states, 0);
        }
        let is_known = registry.knows(successors[next].key, &successors[next].state);
        // Branchless, because `is_known` is unpredictable.
        successors.swap(kept, next);
        kept += usize::from(!is_known);
    }
    Ok(kept)
}
