//! One thread's piece of a batch: the successors of a few states, less those already known.

use std::ops::Range;

use crate::breadth_first::batch::list;
use crate::breadth_first::tree::{TreeOf, add_all};
use crate::engine::context::{Context, Work};
use crate::problem::cost::lower;
use crate::problem::direction::Forward;
use crate::problem::traits::SearchProblem;
use crate::report::stop_reason::StopReason;
use crate::store::bitmap::Bitmap;
use crate::store::buffer::Buffer;
use crate::store::domain::Domain;
use crate::store::registry::Registry;
use crate::store::shared::Shared;
use crate::store::successor::Successor;

/// How many look-ups are in flight.
pub(super) const AHEAD: usize = 24;

pub(super) struct Chunk<P: SearchProblem> {
    /// In the order that one thread would have met them.
    pub successors: Buffer<Successor<P::State, usize>>,
    pub work: Work,
    cheapest_move: Option<P::Cost>,
}

impl<P: SearchProblem> Chunk<P> {
    /// Expands `parents` into an empty buffer. `came_from` gives the id of a state's parent.
    #[inline(never)]
    pub fn expand(
        mut context: Context<'_, P>,
        registry: &Shared<'_, P::State>,
        parents: Range<usize>,
        came_from: impl Fn(usize) -> usize,
        mut successors: Buffer<Successor<P::State, usize>>,
    ) -> Result<Self, StopReason> {
        debug_assert!(successors.is_empty());
        let (states, mut cheapest_move) = (registry.states, None);
        for parent in parents {
            let ids = [parent, came_from(parent)];
            list::<P, Forward>(&mut context, states, ids, &mut cheapest_move, &mut successors)?;
        }
        let kept = if registry.is_dense() {
            move_unknown_to_front::<P, true>(context.domain, registry, &mut successors)?
        } else {
            move_unknown_to_front::<P, false>(context.domain, registry, &mut successors)?
        };
        successors.truncate_states(context.domain.problem, kept);
        Ok(Self { successors, work: context.work(), cheapest_move })
    }

    /// [`expand`](Self::expand) for packed states. They are looked up at once, while nobody adds any.
    pub fn expand_packed(
        mut context: Context<'_, P>,
        registry: &Registry<P::State, Bitmap>,
        parents: Range<usize>,
    ) -> Result<Self, StopReason> {
        let (domain, mut cheapest_move) = (context.domain, None);
        let mut successors = Buffer::new(context.meter);
        for parent in parents {
            context.expand_or_discard::<Forward>(&*registry.state(parent)?, |_, state, cost| {
                lower(&mut cheapest_move, cost);
                let key = domain.key(&state)?;
                let is_new = registry.vacancy(domain.packing, key, &state).is_some();
                successors.push_state_if(
                    is_new,
                    domain.problem,
                    Successor { state, key, edge: parent },
                )
            })?;
        }
        Ok(Self { successors, work: context.work(), cheapest_move })
    }

    /// Adds the successors to `tree`, whose next states to expand are the chunk's.
    pub fn add_to(
        mut self,
        tree: &mut TreeOf<P>,
        context: &mut Context<'_, P>,
    ) -> Result<(), StopReason> {
        self.note_cheapest_move(&mut tree.cheapest_move);
        let added =
            add_all(context.domain, &mut tree.registry, &mut tree.parents, &mut self.successors);
        if let Err((unfinished, reason)) = added {
            tree.unexpanded.start = unfinished;
            return Err(reason);
        }
        tree.unexpanded.start += self.work.expanded as usize;
        context.add_work(self.work);
        Ok(())
    }

    pub fn note_cheapest_move(&self, least: &mut Option<P::Cost>) {
        self.cheapest_move.into_iter().for_each(|cost| lower(least, cost));
    }
}

/// Gives the successors their keys, and returns how many of them the registry does not know.
#[inline]
fn move_unknown_to_front<P: SearchProblem, const DENSE: bool>(
    domain: Domain<'_, P>,
    registry: &Shared<'_, P::State>,
    successors: &mut [Successor<P::State, usize>],
) -> Result<usize, StopReason> {
    for successor in &mut *successors {
        successor.key = domain.key(&successor.state)?;
        // Ranking is slow enough to spread the prefetches out by itself.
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
        // No branch, since none could predict this.
        successors.swap(kept, next);
        kept += usize::from(!is_known);
    }
    Ok(kept)
}
