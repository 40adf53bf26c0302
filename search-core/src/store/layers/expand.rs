//! The inner loops of [`Layers`], on the caller's thread.
//!
//! All add the same states in the same order. Only the first knows symmetry. Which of the others is fastest
//! depends on the storage, and on whether that fits in the cache.

use std::mem::needs_drop;

use super::Layers;
use crate::context::Context;
use crate::prelude::*;
use crate::tables::{Ranking, Records, Successor, TreeTable, hash_of, may_pack};

/// Enough that the wait for the first successors' slots is a small part of a batch.
const BATCH_PARENTS: usize = 256;
const BATCH_SUCCESSORS: usize = 512;
/// How far ahead of its look-up the match of a packed successor is fetched.
const AHEAD: usize = 12;

impl<P: SearchProblem> Layers<P> {
    /// [`expand`](Self::expand) in direction `D`.
    pub(crate) fn expand_in<D: Direction<P>>(&mut self, context: &mut Context<P>) -> Result<()> {
        let (first, registry) = (self.unexpanded.start, &self.table.registry);
        if first >= self.batch_end {
            // Batches stay a small share of the work done, so that little is done past the goal.
            let size = (self.expanded() / 16).clamp(4, BATCH_PARENTS);
            self.batch_end = self.unexpanded.end.min(first + size);
        }
        // A batch ends at the limit on expansions, so that its successors are tested before the stop.
        let allowed = context.monitor.expansions_left().clamp(1, BATCH_PARENTS as u64);
        let (end, before) = (self.batch_end.min(first + allowed as usize), registry.len());
        // Only `list_then_add` skips the move back to the parent, which pays where moves are few.
        let Stats { expanded, generated, .. } = context.monitor.progress.stats;
        let has_few_moves = expanded > 256 && generated < 4 * expanded;
        // The last two loops copy each parent, which is slow for a state that owns memory.
        let done = if context.settings.is_symmetric() {
            self.add_canonical::<D>(context, end)
        } else if const { may_pack::<P::State>() } && registry.packed().is_some() {
            self.pack_then_add::<D>(context, end)
        } else if const { needs_drop::<P::State>() } || !registry.fits_in_cache() || has_few_moves {
            self.list_then_add::<D>(context, end)
        } else if let Some(ranking) = &context.settings.ranking {
            self.mark_in_bitmap::<D>(context, ranking, end)
        } else {
            self.add_at_once::<D>(context, end)
        };
        *context.stored() += (self.table.registry.len() - before) as u64;
        done
    }

    /// Serves a symmetric search, in any storage. It needs no batches: like parts give the same successor again and
    /// again, so most look-ups hit the cache.
    #[inline(never)]
    fn add_canonical<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        end: usize,
    ) -> Result<()> {
        for parent in self.unexpanded.start..end {
            let state = self.table.registry.state(parent)?.into_owned();
            context.list_moves::<D, true>(&state, |context, _, state, cost| {
                lower(&mut self.radius.cheapest_move, cost);
                let state = context.settings.canonical(context.problem, state);
                self.table.add(
                    context.problem,
                    Successor { key: context.key(&state)?, state, edge: parent },
                )
            })?;
            self.unexpanded.start = parent + 1;
        }
        Ok(())
    }

    /// Looks each successor up as it is generated.
    #[inline(never)]
    fn add_at_once<D: Direction<P>>(&mut self, context: &mut Context<P>, end: usize) -> Result<()> {
        let problem = context.problem;
        for parent in self.unexpanded.start..end {
            context.list_moves::<D, true>(
                &self.table.registry.states()[parent].clone(),
                #[inline(always)]
                |_, _, state, cost| {
                    lower(&mut self.radius.cheapest_move, cost);
                    self.table.add(problem, Successor { key: hash_of(&state), state, edge: parent })
                },
            )?;
            self.unexpanded.start = parent + 1;
        }
        Ok(())
    }

    /// Lists all of a state's successors, then ranks and marks them in one call.
    #[inline(never)]
    fn mark_in_bitmap<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        ranking: &Ranking<P>,
        end: usize,
    ) -> Result<()> {
        let (problem, TreeTable { registry, parents, .. }) = (context.problem, &mut *self.table);
        for parent in self.unexpanded.start..end {
            let (state, first) = (registry.states()[parent].clone(), registry.len());
            ranking.append_new(problem, registry, |states| {
                // A local variable can stay in a register.
                let mut cheapest_move = None;
                context.list_moves::<D, false>(
                    &state,
                    #[inline(always)]
                    |_, _, state, cost| {
                        lower(&mut cheapest_move, cost);
                        states.push_state(problem, state)
                    },
                )?;
                self.radius.note_move(cheapest_move);
                parents.iter_mut().try_for_each(|it| it.reserve(parent, states.len() - first))
            })?;
            if let Some(parents) = parents {
                (first..registry.len()).for_each(|_| parents.push(parent));
            }
            self.unexpanded.start = parent + 1;
        }
        Ok(())
    }

    /// Lists the successors of many states, then looks them up while the next ones' slots are fetched.
    #[inline(never)]
    fn list_then_add<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        end: usize,
    ) -> Result<()> {
        let (problem, mut parent) = (context.problem, self.unexpanded.start);
        let (mut listed, mut cheapest_move) = (Ok(()), None);
        while parent < end && self.table.waiting.len() < BATCH_SUCCESSORS {
            let grandparent = self.parent_or_self(parent);
            let TreeTable { registry, waiting, .. } = &mut *self.table;
            let (grandparent, len) = (&registry.states()[grandparent], waiting.len());
            listed = context.list_moves::<D, false>(
                &registry.states()[parent],
                #[inline(always)]
                |_, _, state, cost| {
                    lower(&mut cheapest_move, cost);
                    let successor = Successor { state, key: 0, edge: parent };
                    waiting.push_state_if(successor.state != *grandparent, problem, successor)
                },
            );
            if listed.is_err() {
                waiting.truncate_states(problem, len);
                break;
            }
            parent += 1;
        }
        self.radius.note_move(cheapest_move);
        let settings = context.settings;
        for successor in &mut *self.table.waiting {
            successor.key = settings.key(problem, &successor.state)?;
        }
        self.add_waiting(context, parent).and(listed)
    }

    /// Adds the waiting successors, which are those of the unexpanded states up to `end`. If memory is
    /// refused, the states whose successors were not all added stay unexpanded.
    pub(crate) fn add_waiting(&mut self, context: &Context<P>, end: usize) -> Result<()> {
        let added = self.table.add_waiting(context.problem);
        self.unexpanded.start = added.err().map_or(end, |(unfinished, _)| unfinished);
        added.map_err(|(_, reason)| reason)
    }

    /// [`list_then_add`](Self::list_then_add) for packed states. Each successor is packed and dropped
    /// at once, so that the allocator hands the same memory to the next.
    #[inline(never)]
    fn pack_then_add<D: Direction<P>>(
        &mut self,
        context: &mut Context<P>,
        end: usize,
    ) -> Result<()> {
        let TreeTable { registry, parents, packed_waiting, .. } = &mut *self.table;
        let states = registry.packed_mut().expect("the storage is packed");
        let empty = || Box::new((Records::new(context.meter), context.buffer()));
        let (records, edges) = &mut **packed_waiting.get_or_insert_with(empty);
        records.clear();
        edges.clear();
        let (mut parent, mut listed) = (self.unexpanded.start, Ok(()));
        // Testing successors while they are at hand spares unpacking the new ones for that.
        let mut has_no_goal = self.seeks_goal && self.tested == states.records.len();
        while parent < end && edges.len() < BATCH_SUCCESSORS {
            let links = parents.as_mut().zip(parent.checked_sub(self.roots));
            let grandparent = links.map_or(parent, |(links, child)| links.parent_of(child));
            states.load(parent)?;
            let (grandparent, len) = (states.records.get(grandparent), edges.len());
            listed = context.list_moves::<D, false>(
                &*states.state(parent)?,
                #[inline(always)]
                |context, _, state, cost| {
                    lower(&mut self.radius.cheapest_move, cost);
                    let hash = hash_of(&state);
                    if grandparent.is_of(&states.packing, hash, &state) {
                        return Ok(());
                    }
                    states.table.prefetch(hash);
                    has_no_goal = has_no_goal && !context.problem.is_goal(&state);
                    records.draft(hash, |room| (states.packing.pack)(&state, room))?;
                    edges.push((hash, parent)).map(|()| records.keep_draft())
                },
            );
            if listed.is_err() {
                edges.truncate(len);
                break;
            }
            parent += 1;
        }
        for (index, &(_, parent)) in edges.iter().enumerate() {
            if let Some(&(later, _)) = edges.get(index + AHEAD) {
                states.records.prefetch(states.table.guess(later));
            }
            // If memory is refused, this parent is expanded again.
            self.unexpanded.start = parent;
            parents.iter_mut().try_for_each(|parents| parents.reserve(parent, 1))?;
            if states.add(records.get(index))? {
                parents.iter_mut().for_each(|parents| parents.push(parent));
            }
        }
        if has_no_goal {
            self.tested = states.records.len();
        }
        self.unexpanded.start = parent;
        listed
    }
}
