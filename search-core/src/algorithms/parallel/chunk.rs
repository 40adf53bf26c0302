//! One thread's piece of a batch: the children of a few parents, less those already known.

use std::ops::Range;

use crate::algorithms::tree::{Candidate, Tally};
use crate::contract::direction::Forward;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::shared::Shared;
use crate::storage::space::Space;

/// How many look-ups are in flight.
pub(super) const AHEAD: usize = 24;

pub(super) struct Chunk<P: SearchProblem> {
    /// Held, and in the order that one thread would have met them.
    pub children: Vec<Candidate<P::State>>,
    pub tally: Tally<P::Cost>,
}

impl<P: SearchProblem> Chunk<P> {
    /// Fills an empty chunk. `came_from` gives the id of a parent's own parent, or else its own.
    #[inline(never)]
    pub fn expand(
        &mut self,
        space: Space<'_, P>,
        visited: &Shared<'_, P::State>,
        parents: Range<usize>,
        came_from: impl Fn(usize) -> usize,
    ) -> Result<(), StopReason> {
        let Self { children, tally } = self;
        for parent in parents {
            let came_from = &visited.states[came_from(parent)];
            tally.list::<P, Forward>(
                space,
                &visited.states[parent],
                #[inline(always)]
                |state| {
                    let is_onward = state != *came_from;
                    let child = Candidate { state, key: 0, parent };
                    space.keep_if(is_onward, children, child, |child| &child.state)
                },
            )?;
        }
        if visited.is_dense() {
            self.drop_known::<true>(space, visited)
        } else {
            self.drop_known::<false>(space, visited)
        }
    }

    #[inline(always)]
    fn drop_known<const DENSE: bool>(
        &mut self,
        space: Space<'_, P>,
        visited: &Shared<'_, P::State>,
    ) -> Result<(), StopReason> {
        let children = &mut self.children[..];
        for child in &mut *children {
            child.key = space.key(&child.state)?;
            // Ranking is slow enough to spread the prefetches out by itself.
            if DENSE {
                visited.prefetch(child.key);
            }
        }
        let mut kept = 0;
        for next in 0..children.len() {
            if !DENSE && let Some(later) = children[next..].get(..AHEAD) {
                visited.prefetch(later[AHEAD - 1].key);
                visited.prefetch_twin(later[AHEAD / 3].key, visited.states, 0);
            }
            let is_known = visited.knows(children[next].key, &children[next].state);
            // No branch, since none could predict this.
            children.swap(kept, next);
            kept += usize::from(!is_known);
        }
        self.children.drain(kept..).for_each(|known| space.let_go(&known.state));
        Ok(())
    }

    /// Empties the chunk, and gives back its buffer.
    pub fn clear(mut self, space: Space<'_, P>) -> Vec<Candidate<P::State>> {
        self.children.drain(..).for_each(|child| space.let_go(&child.state));
        self.children
    }
}
